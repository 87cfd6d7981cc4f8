"""Runs `dsh-lifeline` in this process, or in one of its own with a terminal."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import click
from click.testing import CliRunner

from dsh_lifeline.adapters.cli.group import main


def run(*arguments, stdin=None):
    with patch.object(sys, "argv", ["dsh-lifeline", *map(str, arguments)]):
        command = click.Command("main", callback=main)
        return CliRunner().invoke(command, input=stdin, catch_exceptions=False)


def run_json(*arguments, exit_code=0):
    result = run(*arguments, "--json")
    assert result.exit_code == exit_code, result.output
    return json.loads(result.stdout)


def refusal(*arguments, **options):
    """The one line that bad input gets."""
    result = run(*arguments, **options)
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


def packed(*arguments):
    """The paths of the capsules for the failures that `pack` finds."""
    return [Path(each["path"]) for each in run_json("pack", *arguments)["capsules"]]


def capped(*arguments, memory=2 * 10**9):
    """A process of its own, with `memory` bytes of address space. It must print no traceback."""
    program = (
        f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({memory}, {memory}));"
        "from dsh_lifeline.adapters.cli.group import main; main()"
    )
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def in_terminal(*arguments, setup="pass", **environment):
    """What a terminal receives. `setup` is Python that runs first."""
    program = f"{setup}; from dsh_lifeline.adapters.cli.group import main; main()"
    env = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", program, *map(str, arguments)]
    env |= {"TERM": "xterm", **environment}
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        received = b""
        with suppress(OSError):  # Linux's way to say that the other end has closed
            while piece := os.read(ours, 65536):
                received += piece
    os.close(ours)
    return received.decode()
