import sys
import tempfile
from pathlib import Path

import click

from ..demo.run import run_demo
from ..filesystem import new_folder


@click.command("demo")
@click.option(
    "--dir",
    "parent",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the scratch home and workspace.  [default: the temporary folder]",
)
def command(parent: Path | None) -> None:
    """It needs no key and no network. Each run gets a new folder, which is kept."""
    parent = parent or Path(tempfile.gettempdir())
    parent.mkdir(parents=True, exist_ok=True)
    folder = new_folder(parent.resolve(), "lifeline-demo-")
    sys.exit(0 if run_demo(folder) else 1)
