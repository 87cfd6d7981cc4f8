"""Each entry of a capsule, whole and fit to read: JSON as an outline, with no escapes."""

from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from ...core.capsule.entries import Entries
from ...core.json_codec import dumps, loads_embedded, loads_whole
from .text import decoded, with_line_endings

_STEP = "  "
_DEEPEST_MARGIN = 12 * len(_STEP)  # so that an outline grows no faster than its JSON


def readable_parts(entries: Entries, name: str) -> Iterator[str]:
    """One for each line of a JSON-lines entry that is not blank, and one for any other entry."""
    if name.endswith(".jsonl"):
        yield from (_readable(line) for line in BytesIO(entries[name]) if not line.isspace())
    elif name.endswith(".json"):
        yield _readable(entries[name])
    else:
        text = decoded(entries[name])
        yield with_line_endings(text) if name.endswith(".patch") else text


def _readable(json: bytes) -> str:
    try:
        return "\n".join(_outline(loads_whole(json)))
    except ValueError:
        return decoded(json)


def _outline(top: object) -> Iterator[str]:
    waiting = [("", label, value) for label, value in _members(top)[::-1]] or [("", "", top)]
    while waiting:
        margin, label, value = waiting.pop()
        inner = (margin + _STEP)[:_DEEPEST_MARGIN]
        if label == "arguments:" and isinstance(value, str):  # a call's JSON, inside a string
            with suppress(ValueError):
                value = parsed if _members(parsed := loads_embedded(value)) else value
        if members := _members(value):
            yield margin + label
            waiting += ((inner, *member) for member in reversed(members))
        elif isinstance(value, str) and "\n" in value:
            yield f"{margin}{label}\n{value}".replace("\n", f"\n{inner}")
        else:
            text = value if isinstance(value, str) and value else dumps(value).decode()
            yield f"{margin}{label} {text}" if label else text


def _members(value: object) -> list[tuple[str, object]]:
    if isinstance(value, dict):
        return [(f"{key}:", member) for key, member in value.items()]
    return [("-", item) for item in value] if isinstance(value, list) else []
