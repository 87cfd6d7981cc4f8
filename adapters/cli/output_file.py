"""The type of an option that names a file to write."""

import os
from pathlib import Path
from typing import Any

import click


class OutputFile(click.Path):
    """`Path` drops a final slash, so `reports/` would become a file named `reports`."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, path_type=Path)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if os.path.basename(value) in ("", os.curdir, os.pardir):
            self.fail("it names a folder; add the name of a file", param, ctx)
        return super().convert(value, param, ctx)
