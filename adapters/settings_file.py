"""Reads one row's settings from a DSH patch file or a plain mapping."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..core.naming import camel_case
from ..core.settings import SettingsError
from ..core.settings.fields import described
from ..core.settings.files import parse_settings
from ..core.settings.rows import ROWS, Settings
from ..core.version import NAME
from .dsh.patch_file import Expression, inserted_rows, original_plugin, overrides, read_yaml

Warn = Callable[[str], None]


def read_settings(kind: type[Settings], path: Path, warn: Warn) -> Settings:
    """Raises `OSError`, or `SettingsError` with the file and the cause."""
    row = next(row for row in ROWS if ROWS[row] is kind)
    try:
        document = read_yaml(path)
    except ValueError as error:
        raise SettingsError(str(error)) from None
    if document is None:
        warn(f"{path} is empty, so the defaults apply")
    try:
        if isinstance(document, list):
            config = _from_patch(document, row, path, warn)
        else:
            config = _from_mapping(document, row)
        for key, value in config.items() if isinstance(config, Mapping) else [(row, config)]:
            items = value if isinstance(value, list) else [value]
            if any(isinstance(item, Expression) for item in items):
                raise SettingsError(f"{key} is a !!js expression, which only DSH can evaluate")
        return parse_settings(kind, config)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None


def _from_mapping(document: object, row: str) -> object:
    """The keys may stand under their row's id, or side by side with those of the other row."""
    if not isinstance(document, Mapping):
        return document
    if document and all(key in ROWS for key in document):
        return document.get(row)
    others = (kind for other, kind in ROWS.items() if other != row)
    foreign = {camel_case(name) for kind in others for name, _, _ in described(kind)}
    return {key: value for key, value in document.items() if key not in foreign}


def _from_patch(patch: list[Any], row: str, path: Path, warn: Warn) -> object:
    """As in DSH, the last entry with a `config` replaces the whole of it."""
    config, found = None, False
    for entry in (*inserted_rows(patch), *overrides(patch)):
        name = entry.get("name")
        is_original = original_plugin(name) == f"dsh-{row}"
        if not is_original and entry.get("id") != row:
            continue
        if is_original:
            warn(f"{path}: using the settings of {name}, which DSH does not pass to {NAME}")
        elif name not in (None, NAME, f"{NAME}/{row}"):
            continue
        config, found = entry.get("config", config), True
    if not found:
        warn(f"{path}: no entry for the row {row}, so the defaults apply")
    return config
