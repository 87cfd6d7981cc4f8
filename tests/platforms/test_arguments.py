"""A path may be a pattern on Windows. Any other argument arrives as typed, everywhere."""

import json
import os
import subprocess
import sys

import click
import pytest

from dsh_lifeline.adapters.cli import paths
from dsh_lifeline.adapters.cli.group import COMMANDS, cli
from support.command_line import refusal, run, run_json


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "SHELL_EXPANDS", False)


@pytest.mark.parametrize(
    "secret", ["blue$$horse", "blue%%horse", "$HOME-1", "%HOME%-1", "~/horse", "h[o]m?", "it's$'x'"]
)
def test_a_secret_arrives_as_typed(secret):
    command = [sys.executable, "-m", "dsh_lifeline", "redact", "--secret", secret]
    cleaned = subprocess.check_output(command, input=f"one {secret} two", text=True)
    assert cleaned.startswith("one [REDACTED")
    assert cleaned.endswith("] two")


def test_a_pattern_stands_for_each_file_that_matches(windows, folder):
    (folder / "logs [1]").mkdir()
    for name in ("a", "b"):
        header = {"type": "session", "version": 4, "id": name, "cwd": str(folder)}
        (folder / "logs [1]" / f"{name}.jsonl").write_text(json.dumps(header) + "\n")
    logs = run_json("pack", "logs [1]/*.jsonl")["logs"]
    assert [os.path.basename(log) for log in logs] == ["a.jsonl", "b.jsonl"]


def test_where_one_file_is_wanted_a_pattern_must_match_one(windows, folder):
    (folder / "a.txt").write_text("first")
    assert run("redact", "*.txt").stdout == "first"
    (folder / "b.txt").write_text("second")
    assert refusal("redact", "*.txt").endswith("*.txt matches 2 files; name one of them")
    assert "*.log" in refusal("redact", "*.log")


def test_only_a_leading_tilde_of_its_own_is_the_home_folder(windows, folder):
    (folder / "~$draft %HOME%.txt").write_text("text")
    run("redact", "~$draft %HOME%.txt", "--out", "~/clean.txt")
    assert (folder / "home/clean.txt").read_text() == "text"
    assert run("redact", "~/c*.txt").stdout == "text"
    assert run("redact", "-", stdin="piped").stdout == "piped"


@pytest.mark.skipif(sys.platform == "win32", reason="its shells expand nothing")
def test_what_a_shell_has_left_is_a_name(folder):
    (folder / "a.txt").write_text("first")
    assert "*.txt: No such file" in refusal("redact", "*.txt")


def test_a_parameters_own_check_gets_the_expanded_path(windows, folder):
    seen = []
    check = {"type": click.Path(), "callback": lambda *given: seen.append(given[-1])}
    command = click.Command("c", params=[click.Option(["--out"], **check)])
    paths.expand_paths_of(command)
    command.main(["--out", "~"], standalone_mode=False)
    assert seen == [str(folder / "home")]


def test_no_path_is_looked_for_before_it_is_filled_in():
    commands = [cli.get_command(click.Context(cli), name) for name in COMMANDS]
    types = [parameter.type for command in commands for parameter in command.params]
    assert not any(each.exists for each in types if isinstance(each, click.Path))
