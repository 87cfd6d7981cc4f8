"""A command that we print reaches its program unchanged, through this platform's shell."""

import json
import subprocess
import sys

import pytest

from dsh_lifeline.adapters.shell import command_line, quoted_for_cmd

WORDS = [
    "C:\\Users\\Ada Lovelace\\a.zip",
    "C:\\My Files\\",
    "R&D",
    "a^b(1),c;d=e",
    "it's",
    "100%",
    "a\\%PATH%\\b",
    "$HOME",
    "@team/plugin",
    "项目 一",
    "",
]


def test_the_shell_passes_each_word_on():
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    line = command_line(sys.executable, "-c", echo, *WORDS)
    assert json.loads(subprocess.check_output(line, shell=True)) == WORDS


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("C:\\work\\a-1.zip", "C:\\work\\a-1.zip"),
        ("C:\\My Files\\", '"C:\\My Files\\\\"'),
        ("R&D", '"R&D"'),
        ("100%", '"100%"'),
        ("a%PATH%b", '"a"%"PATH"%"b"'),
        ('a"&b', '"a""&b"'),
    ],
)
def test_the_spelling_for_cmd(word, quoted):
    assert quoted_for_cmd(word) == quoted
