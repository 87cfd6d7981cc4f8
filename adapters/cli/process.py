"""Readies the process for a command."""

import io
import os
import sys


def ready_streams() -> None:
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a code page lacks most characters


def _open_closed_streams() -> None:
    """They become the null device. Left closed, their numbers would go to the next open files."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # in this order, each gets its own number: the lowest free
            stream = open(os.devnull, mode, errors="replace")  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
