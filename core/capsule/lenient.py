"""Reads a capsule's JSON into the types that wrote it, whatever shape it has.

A capsule of the original plugin, or a damaged one, may lack any field or give it another type.
Such a field gets its default, or else the empty value of its type. Such an item is left out.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin

from attrs import NOTHING, fields, has, resolve_types

from ..camel_json import camel_converter
from ..json_codec import as_object, as_text
from ..naming import camel_case
from ..stack import ErrorInfo, ResolvedFrame, StackTrace
from .triggers import Kind

Record = TypeVar("Record")

_KINDS = {kind.value: kind for kind in Kind}
_TIME_FIELDS = ("time", "wait_ms")
# The JSON of these types holds the members of one field directly.
_FLATTENED = {StackTrace: "error", ResolvedFrame: "frame"}
# A `StackTrace` reads these for its error.
_OF_THE_TRACE = ("frames", "cause", "context", "members")

_CONVERTER = camel_converter()


def from_json(kind: type[Record], value: object) -> Record:
    return _CONVERTER.structure(as_object(value), kind)


def as_time(value: object) -> int | None:
    """Milliseconds since 1970, from a number or an ISO 8601 text."""
    if isinstance(value, int | float):
        return round(value) if not isinstance(value, bool) and abs(value) < 2**53 else None
    with suppress(ValueError, OverflowError):
        if isinstance(value, str):
            moment = datetime.fromisoformat(value)
            return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
    return None


def _record(stored: object, kind: type) -> object:
    if not isinstance(stored, Mapping):
        raise TypeError("expected an object")
    values = {}
    for field, key, plain_types in _keyed_fields(kind):
        try:
            value = stored[key] if key else stored
            if type(value) not in plain_types or field.name in _TIME_FIELDS:
                value = as_time(value) if field.name in _TIME_FIELDS else value
                value = _CONVERTER.structure(value, field.type)
            values[field.name] = value
        except Exception:  # cattrs has no one class for a value that does not fit
            if field.default is NOTHING:
                values[field.name] = _empty(field.type)
    return kind(**values)


@cache
def _keyed_fields(kind: type) -> list[tuple[Any, str | None, set[type]]]:
    """Each with its key, unless it is flattened, and the types of value that fit as they are."""
    skipped = _OF_THE_TRACE if kind is ErrorInfo else ()
    return [
        (
            field,
            None if _FLATTENED.get(kind) == field.name else camel_case(field.name),
            {str, int, NoneType} & {field.type, *_choices(field.type)},
        )
        for field in fields(resolve_types(kind))
        if field.name not in skipped
    ]


def _choices(kind: object) -> tuple[object, ...]:
    return get_args(kind) if isinstance(kind, UnionType) else ()


def _items(stored: object, kind: Any) -> tuple[object, ...]:
    items = []
    for item in stored if isinstance(stored, list) else ():
        with suppress(Exception):
            items.append(_CONVERTER.structure(item, get_args(kind)[0]))
    return tuple(items)


def _empty(kind: Any) -> object:
    if NoneType in get_args(kind):
        return None
    make: Callable[[], object] = str if kind is Kind else get_origin(kind) or kind
    return make()


def _is_tuple(kind: object) -> bool:
    return get_origin(kind) is tuple


def _kind(stored: object, _: type) -> str:
    """One that only a later version knows stays a plain string, so that it can be shown."""
    text = as_text(stored) or ""
    return _KINDS.get(text, text)


_CONVERTER.register_structure_hook_func(has, _record)
_CONVERTER.register_structure_hook_func(_is_tuple, _items)
_CONVERTER.register_structure_hook(Kind, _kind)
