"""Kinds of setting: what each allows, and how a bad value is reported."""

import reprlib
from collections.abc import Callable
from typing import Any, Literal

from attrs import Attribute, Converter, field, fields, frozen


class SettingsError(ValueError):
    """A setting that is unknown or out of range. The message names key, value and range."""


@frozen
class Setting:
    """What users are told about a setting, and which values it takes."""

    kind: Literal["switch", "integer", "path", "address", "list", "models", "rules"]
    label: str
    help: str
    allowed: str
    accepts: Callable[[Any], bool]
    minimum: int | None = None
    maximum: int | None = None
    may_be_secret: bool = False

    def check(self, key: str, value: object) -> None:
        try:
            if self.accepts(value):
                return
            detail = ""
        except ValueError as cause:
            detail = f" ({cause})"
        got = "" if self.may_be_secret else f", got {reprlib.repr(value)}"
        raise SettingsError(f"{key} must be {self.allowed}{got}{detail}")


def described(settings: type) -> list[tuple[str, object, Setting]]:
    """The name, default and description of each field of a settings class."""
    return [(each.name, each.default, each.metadata[Setting]) for each in fields(settings)]


def switch(default: bool, label: str, help: str) -> Any:
    return _field(
        default, Setting("switch", label, help, "true or false", lambda v: isinstance(v, bool))
    )


def integer(default: int | None, minimum: int, maximum: int, label: str, help: str) -> Any:
    """A whole number in a range. One whose default is None may be left unset."""

    def accepts(value: object) -> bool:
        if value is None:
            return default is None
        return type(value) is int and minimum <= value <= maximum

    allowed = f"an integer from {minimum} to {maximum}" + (", or unset" if default is None else "")
    return _field(default, Setting("integer", label, help, allowed, accepts, minimum, maximum))


def path(default: str, label: str, help: str) -> Any:
    def accepts(value: object) -> bool:
        return isinstance(value, str) and bool(value.strip()) and "\0" not in value

    return _field(default, Setting("path", label, help, "a path that is not empty", accepts))


def address(label: str, help: str, allowed: str, accepts: Callable[[str], bool]) -> Any:
    """Unset by default. A URL may hold a password, so no message shows the value."""

    def is_allowed(value: object) -> bool:
        return value is None or (isinstance(value, str) and "\0" not in value and accepts(value))

    return _field(None, Setting("address", label, help, allowed, is_allowed, may_be_secret=True))


def strings(
    label: str, help: str, of: str = "strings", check: Callable[[str], None] | None = None
) -> Any:
    """A list, empty by default. `check` raises `ValueError` for a bad item."""

    def accepts(value: Any) -> bool:
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) and v for v in value):
            return False
        if check:
            _read_each(check, value)
        return True

    return _field((), Setting("list", label, help, f"a list of {of}", accepts))


def entries(
    label: str, help: str, kind: Literal["models", "rules"], read: Callable[[object], object]
) -> Any:
    """A list, empty by default, of what `read` makes of each item or refuses with `ValueError`.

    Models may come with keys, so no message shows those.
    """

    def accepts(value: object) -> bool:
        return isinstance(value, list | tuple) and len(_read_each(read, value)) == len(value)

    allowed = f"a list of {kind}"
    setting = Setting(kind, label, help, allowed, accepts, may_be_secret=kind == "models")

    def convert(value: object, attribute: "Attribute[object]") -> tuple[object, ...]:
        setting.check(attribute.name, value)
        return _read_each(read, value)

    return field(
        default=(), converter=Converter(convert, takes_field=True), metadata={Setting: setting}
    )


def _read_each(read: Callable[[Any], object], items: Any) -> tuple[object, ...]:
    values = []
    for number, item in enumerate(items, 1):
        try:
            values.append(read(item))
        except ValueError as cause:
            raise ValueError(f"number {number}: {cause}") from None
    return tuple(values)


def _field(default: object, setting: Setting) -> Any:
    def validate(_: object, attribute: "Attribute[object]", value: object) -> None:
        setting.check(attribute.name, value)

    return field(
        default=default,
        repr=not setting.may_be_secret,
        validator=validate,
        converter=_frozen_list if setting.kind == "list" else None,
        metadata={Setting: setting},
    )


def _frozen_list(value: object) -> object:
    return tuple(value) if isinstance(value, list | set | frozenset) else value
