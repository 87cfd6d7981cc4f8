"""Output where the encoding is not UTF-8, as in a pipe on Windows."""

import json
import os
import subprocess
import sys

import pytest

from support.command_line import in_terminal

NAME = "项目😀"


def output(encoding, *arguments):
    command = [sys.executable, "-m", "dsh_lifeline", *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True
    )
    assert done.stderr == b""
    return done.stdout


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("utf-8", NAME), ("cp936", "项目\\U0001f600"), ("cp1252", "\\u9879\\u76ee\\U0001f600")],
)
@pytest.mark.parametrize(
    "command", [["list"], ["doctor", "--dsh-home"], ["install", "--profile", "sdk", "--dsh-home"]]
)
def test_text_is_in_the_code_page_with_the_rest_spelt_out(tmp_path, command, encoding, shown):
    (tmp_path / NAME).mkdir()
    assert shown in output(encoding, *command, tmp_path / NAME).decode(encoding)


@pytest.mark.parametrize("read_as", ["cp936", "utf-8"])
def test_json_reads_alike_in_the_code_page_and_in_utf8(tmp_path, read_as):
    printed = output("cp936", "doctor", "--json", "--dsh-home", tmp_path / NAME)
    assert NAME in json.loads(printed.decode(read_as))["findings"][0]["detail"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_redacted_text_keeps_its_encoding_except_in_a_terminal(tmp_path):
    (tmp_path / "log").write_bytes("连接失败".encode("gbk"))
    arguments = "redact", "--encoding", "gbk", tmp_path / "log"
    assert output("utf-8", *arguments) == "连接失败".encode("gbk")
    assert in_terminal(*arguments) == "连接失败"
