"""Settings as files and the wire spell them: camelCase keys, structured by cattrs."""

import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from cattrs import ClassValidationError, Converter
from cattrs.errors import ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, override

from ..naming import camel_case
from .fields import Setting, SettingsError, described
from .rows import ROWS, Settings


def parse_settings(kind: type[Settings], config: object) -> Settings:
    """Settings from a camelCase mapping. Raises `SettingsError` naming every bad key."""
    if config is None:
        return kind()
    if not isinstance(config, Mapping):
        raise SettingsError(f"settings must be a mapping of keys, got {reprlib.repr(config)}")
    structure: Callable[[object, type], Settings] = _STRUCTURE[kind]
    try:
        return structure(config, kind)
    except ClassValidationError as errors:
        raise SettingsError("; ".join(_explain(kind, each) for each in errors.exceptions)) from None


def _structure(kind: type) -> Any:
    overrides: dict[str, Any] = {
        name: override(rename=camel_case(name), struct_hook=_checked(camel_case(name), setting))
        for name, _, setting in described(kind)
    }
    return make_dict_structure_fn(kind, Converter(forbid_extra_keys=True), **overrides)


def _checked(key: str, setting: Setting) -> Callable[[object, object], object]:
    def structure(value: object, _: object) -> object:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        setting.check(key, value)
        return value

    return structure


def _explain(kind: type, error: Exception) -> str:
    if not isinstance(error, ForbiddenExtraKeysError):
        return str(error)
    unknown = ", ".join(sorted(map(reprlib.repr, error.extra_fields)))
    known = ", ".join(camel_case(name) for name, _, _ in described(kind))
    return f"unknown setting {unknown}; the settings are {known}"


_STRUCTURE = {kind: _structure(kind) for kind in ROWS.values()}
