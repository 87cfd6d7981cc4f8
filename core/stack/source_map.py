"""Source maps (ECMA-426), plain and indexed: from a generated position to the original one."""

import re
from base64 import b64decode
from bisect import bisect_right
from itertools import accumulate
from operator import itemgetter
from typing import Any
from urllib.parse import unquote_to_bytes

from attrs import frozen

from ..json_codec import as_text, loads
from .trace import UnresolvedError

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_DIGITS = {character: value for value, character in enumerate(_ALPHABET)}
_LINK = re.compile(rb"/[/*][#@] sourceMappingURL=([^'\"`*]++)(?:\*/)?\s*")
_MAX_NESTING = 8
_INVALID = "the source map is not valid"
_NO_MAPPING = "the source map has nothing for this position"
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError)


@frozen
class Origin:
    """Where generated code came from. The line and the column count from 0."""

    source: str
    line: int
    column: int
    name: str | None
    content: str | None


def map_url(script: bytes) -> str | None:
    """The URL in the script's last `sourceMappingURL` comment, if that ends its line."""
    marker = script.rfind(b"sourceMappingURL=")
    if marker < 0:
        return None
    line = script[max(0, marker - len(b"//# ")) :].partition(b"\n")[0]
    link = _LINK.fullmatch(line)
    return link[1].decode(errors="replace").strip() if link else None


def inline_map(url: str) -> bytes:
    """The content of a `data:` URL."""
    header, _, payload = url.partition(",")
    content = unquote_to_bytes(payload)
    try:
        return b64decode(content + b"==") if header.endswith(";base64") else content
    except ValueError:
        raise UnresolvedError(_INVALID) from None


class SourceMap:
    """A parsed map. Every fault in it is an `UnresolvedError`."""

    def __init__(self, content: bytes) -> None:
        content = content.removeprefix(b"\xef\xbb\xbf")
        if content.startswith(b")]}"):  # the line that stops a browser from running the map
            content = content.partition(b"\n")[2]
        try:
            self._root = _parsed(loads(content), _MAX_NESTING)
        except _MALFORMED:
            raise UnresolvedError(_INVALID) from None

    def origin(self, line: int, column: int) -> Origin:
        """The origin of a generated position, which counts from 0."""
        try:
            return self._root.origin(line, column)
        except _MALFORMED:
            raise UnresolvedError(_INVALID) from None


def _parsed(document: Any, nesting_left: int) -> "_IndexedMap | _PlainMap":
    if document["version"] != 3 or nesting_left == 0:
        raise ValueError
    if "sections" in document:
        return _IndexedMap(document["sections"], nesting_left - 1)
    return _PlainMap(document)


class _IndexedMap:
    def __init__(self, sections: Any, nesting_left: int) -> None:
        self._offsets = [(each["offset"]["line"], each["offset"]["column"]) for each in sections]
        self._maps = [
            _parsed(each["map"], nesting_left) if "map" in each else None for each in sections
        ]

    def origin(self, line: int, column: int) -> Origin:
        index = bisect_right(self._offsets, (line, column)) - 1
        if index < 0 or (section := self._maps[index]) is None:
            raise UnresolvedError(_NO_MAPPING)
        first_line, first_column = self._offsets[index]
        return section.origin(
            line - first_line, column - first_column if line == first_line else column
        )


class _PlainMap:
    """Each field of a segment is a step from the one before, so a position is a running total."""

    def __init__(self, document: Any) -> None:
        self._document = document
        lines = document["mappings"].split(";")
        self._line_starts = [0, *accumulate(line.count(",") + 1 for line in lines)]
        self._steps = list(map(_Segments().__getitem__, ",".join(lines).split(",")))
        self._totals = [list(accumulate(map(itemgetter(field), self._steps))) for field in range(5)]
        self._sorted_lines: dict[int, list[int]] = {}

    def origin(self, line: int, column: int) -> Origin:
        segment = self._segment_at(line, column)
        _, source, source_line, source_column, name = (total[segment] for total in self._totals)
        if min(source, source_line, source_column, name) < 0:
            raise ValueError
        document = self._document
        file = as_text(document["sources"][source])
        if file is None:
            raise UnresolvedError(_NO_MAPPING)
        root = as_text(document.get("sourceRoot"))
        has_name = self._steps[segment][-1] == 5
        return Origin(
            source=f"{root.removesuffix('/')}/{file}" if root else file,
            line=source_line,
            column=source_column,
            name=_text_at(document.get("names"), name) if has_name else None,
            content=_text_at(document.get("sourcesContent"), source),
        )

    def _segment_at(self, line: int, column: int) -> int:
        if not 0 <= line < len(self._line_starts) - 1:
            raise UnresolvedError(_NO_MAPPING)
        start, end = self._line_starts[line : line + 2]
        column_of = self._totals[0].__getitem__
        if line not in self._sorted_lines:
            self._sorted_lines[line] = sorted(range(start, end), key=column_of)
        segments = self._sorted_lines[line]
        line_base = column_of(start - 1) if start else 0
        index = bisect_right(segments, line_base + column, key=column_of) - 1
        if index < 0 or self._steps[segments[index]][-1] < 4:
            raise UnresolvedError(_NO_MAPPING)
        return segments[index]


class _Segments(dict[str, tuple[int, ...]]):
    """A segment's five steps and how many it really has. Most repeat, so each is decoded once."""

    def __missing__(self, segment: str) -> tuple[int, ...]:
        steps, value, shift = [], 0, 0
        for character in segment:
            digit = _DIGITS[character]
            value |= (digit & 31) << shift
            shift += 5
            if shift > 35:
                raise ValueError
            if digit < 32:
                steps.append(-(value >> 1) if value & 1 else value >> 1)
                value = shift = 0
        if shift or len(steps) not in (0, 1, 4, 5):
            raise ValueError
        decoded = self[segment] = (*steps, *[0] * (5 - len(steps)), len(steps))
        return decoded


def _text_at(items: object, index: int) -> str | None:
    return as_text(items[index]) if isinstance(items, list) and index < len(items) else None
