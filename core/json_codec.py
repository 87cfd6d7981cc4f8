"""JSON as Node writes it: orjson's speed, plus the lone surrogates and depth that it refuses."""

import json
import re
from collections.abc import Mapping
from typing import Any

import orjson

MAX_DEPTH = 100
TOO_DEEP = "[cut: nested too deeply]"
MAX_VALUES = 4_000_000  # of one text from a file; parsed, they take up to 400 MB

# orjson reserves twelve times a text's size, and crashes the process when memory runs out.
_MAX_ORJSON_BYTES = 4 * 2**20
_STRING_OR_BRACKET = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)
# Up to the next bracket, comma or colon outside a string: one for each key and each value.
_VALUE = rb'(?:[^"\[{,:]++|"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"?)*+[\[{,:]'
_NOTHING: Mapping[str, Any] = {}


def loads(content: bytes) -> Any:
    """Parse JSON, or raise `ValueError`. Nesting that Python cannot hold becomes `TOO_DEEP`."""
    try:
        return _parsed(content)
    except RecursionError:
        return _parsed(_without_deep_nesting(content))


def loads_whole(content: bytes) -> Any:
    """Like `loads`, for files: deep nesting and too many values are refused, at once."""
    _check_values(content)
    try:
        return _parsed(content)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def loads_embedded(text: str) -> Any:
    """Like `loads`, for JSON inside a string, which no limit on the outer JSON has looked into."""
    content = text.encode(errors="replace")
    _check_values(content)
    return loads(content)


def holds_more_values(content: bytes, most: int) -> bool:
    """Counts keys and values without parsing them, so in no memory."""
    return len(content) > most and re.match(b"(?:%b){%d}+" % (_VALUE, most), content) is not None


def loads_or_none(content: bytes) -> Any:
    try:
        return loads_whole(content)
    except ValueError:
        return None


def dumps(value: object, *, indent: bool = False) -> bytes:
    """UTF-8 JSON for any value; what JSON cannot hold is written as text."""
    option = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE if indent else 0
    try:
        return orjson.dumps(value, option=option)
    except TypeError:
        return orjson.dumps(_plain(value, MAX_DEPTH, set()), option=option)


def dumps_to_keep(value: object) -> bytes:
    """`dumps` as a copy, since orjson's own result holds a buffer of 4 KiB however short it is."""
    return bytes(memoryview(dumps(value)))


def as_object(value: object) -> Mapping[str, Any]:
    """`value` if it is a JSON object, else an empty one: logs may hold any shape."""
    return value if isinstance(value, dict) else _NOTHING


def as_array(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def as_integer(value: object) -> int | None:
    return value if type(value) is int else None


def plain_text(value: object) -> str:
    """A text as it is, null as nothing, and any other value as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return dumps(value).decode()


def _parsed(content: bytes) -> Any:
    if len(content) <= _MAX_ORJSON_BYTES:
        try:
            return orjson.loads(content)
        except orjson.JSONDecodeError:
            pass
    return json.loads(content.decode("utf-8-sig", errors="replace"))


def _check_values(content: bytes) -> None:
    if holds_more_values(content, MAX_VALUES):
        raise ValueError(f"it holds over {MAX_VALUES:,} JSON values")


def _without_deep_nesting(content: bytes) -> bytes:
    pieces, kept_from, depth = [], 0, 0
    for token in _STRING_OR_BRACKET.finditer(content):
        first = content[token.start()]
        if first in b"[{":
            depth += 1
            if depth == MAX_DEPTH + 1:
                pieces += [content[kept_from : token.start()], orjson.dumps(TOO_DEEP)]
                kept_from = len(content)
        elif first in b"]}":
            depth -= 1
            if depth == MAX_DEPTH:
                kept_from = token.end()
    return b"".join([*pieces, content[kept_from:]])


def _plain(value: object, depth_left: int, parents: set[int]) -> object:
    if isinstance(value, str | bytes | bytearray):
        return _text(value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, int) and -(2**63) <= value < 2**64:
        return value
    if depth_left == 0 or id(value) in parents:
        return TOO_DEEP
    inside = parents | {id(value)}
    if isinstance(value, Mapping):
        return {_text(key): _plain(item, depth_left - 1, inside) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item, depth_left - 1, inside) for item in value]
    return _text(value)


def _text(value: object) -> str:
    """Bytes are decoded: as `b'password'`, a name would mean nothing to the redactor."""
    if not isinstance(value, bytes | bytearray):
        value = str(value).encode(errors="replace")
    return value.decode(errors="replace")
