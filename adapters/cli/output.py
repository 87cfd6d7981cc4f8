"""How commands print. Colour needs a terminal, and no NO_COLOR."""

import codecs
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence

import click

from ...core.json_codec import dumps
from ...core.printable import one_line
from ...core.version import NAME
from ..dsh.logs.problems import Problem
from .group import BAD_INPUT

FINDING = 1

_C1_CONTROLS = re.compile(r"[\x80-\x9f]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def say(lines: Iterable[str]) -> None:
    """Print styled lines. Outside text in them must have gone through `one_line`."""
    text = "".join(f"{line}\n" for line in lines)
    click.echo(text, sys.stdout, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def say_json(value: object) -> None:
    """Where the output is in a code page it is ASCII, which any reader decodes alike."""
    # JSON may hold C1 controls as they are, and some terminals obey them.
    to_escape = _C1_CONTROLS if codecs.lookup(sys.stdout.encoding).name == "utf-8" else _NOT_ASCII
    text = dumps(value, indent=True).decode()
    click.echo(to_escape.sub(lambda match: json.dumps(match[0])[1:-1], text).encode(), nl=False)


def warn(message: str, level: str = "warning") -> None:
    click.echo(f"{NAME}: {level}: {one_line(message)}", err=True)


def print_problems(problems: Sequence[Problem]) -> None:
    for problem in problems:
        warn(str(problem), "error" if problem.is_error else "warning")


def problems_json(problems: Sequence[Problem]) -> list[dict[str, object]]:
    return [
        {
            "level": "error" if problem.is_error else "warning",
            "file": problem.file,
            "line": problem.line,
            "message": problem.message,
        }
        for problem in problems
    ]


def exit_code(problems: Sequence[Problem], any_read: bool) -> int:
    """2 when nothing could be read, 1 when only some of it could."""
    if not any_read:
        return BAD_INPUT
    return FINDING if any(problem.is_error for problem in problems) else 0


def terminal_columns() -> int | None:
    """None for a pipe or a file, whose reader wants whole lines."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None
