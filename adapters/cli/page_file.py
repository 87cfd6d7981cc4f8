"""The --html option, and the file that it names."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import click
from click.decorators import FC

from ..archives import ZIP_MAGIC, magic_of
from ..filesystem import replace_atomically
from .output_file import OutputFile


def html_option(help: str) -> Callable[[FC], FC]:
    return click.option("--html", type=OutputFile(), callback=_checked, help=help)


def write_page(path: Path, page: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_atomically(path, page.encode())


def _checked(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """A page never takes the place of a capsule, whatever that is named and even if damaged."""
    if path is None:
        return None
    is_taken = path.exists() and (
        not path.is_file() or magic_of(path) == ZIP_MAGIC or zipfile.is_zipfile(path)
    )
    if is_taken or path.suffix.lower() == ".zip" or str(path) == "-":
        raise ValueError(f"{path}: --html must name a file of its own, and never a ZIP")
    return path
