"""`--config`."""

from pathlib import Path

import click

from ...core.settings.rows import Settings
from ..settings_file import read_settings
from .output import warn

config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="YAML settings with camelCase keys: a DSH patch file, or a plain mapping.",
)


def load_settings(kind: type[Settings], path: Path | None) -> Settings:
    return kind() if path is None else read_settings(kind, path, warn)
