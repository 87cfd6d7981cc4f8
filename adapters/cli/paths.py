"""Fills in `~`, `*` and `?` in paths on Windows, whose shells leave that to the program."""

import glob
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import click

SHELL_EXPANDS = sys.platform != "win32"


@cache  # once for each command
def expand_paths_of(command: click.Command) -> None:
    """Only its parameters of type `click.Path`: any other value, such as a secret, is as typed."""
    for parameter in command.params:
        if isinstance(parameter.type, click.Path):
            parameter.callback = _expanding_before(parameter.callback)


def _expanding_before(own: Callable[..., Any] | None) -> Callable[..., Any]:
    def callback(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
        value = _expanded(parameter, value)
        return own(context, parameter, value) if own else value

    return callback


def _expanded(parameter: click.Parameter, value: Any) -> Any:
    if SHELL_EXPANDS or not value:
        return value
    if isinstance(value, tuple):
        return tuple(path for each in value for path in _meant_by(each, parameter))
    path, *others = _meant_by(value, parameter)
    if others:
        raise ValueError(f"{value} matches {len(others) + 1} files; name one of them")
    return path


def _meant_by(value: Any, parameter: click.Parameter) -> list[Any]:
    """An option may name a file to write, so only an argument is a pattern."""
    text = os.fspath(value)
    if re.match(r"~(?:[\\/]|\Z)", text):
        text = os.path.expanduser(text)
    matches = []
    if isinstance(parameter, click.Argument):
        # No name on Windows holds `*` or `?`, but many hold `[`.
        matches = sorted(glob.glob(text.replace("[", "[[]"), recursive=True))
    return [type(value)(path) for path in matches or [text]]
