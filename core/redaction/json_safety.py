"""Adjusts findings so that replacing them leaves JSON valid, and of the same shape."""

from collections.abc import Iterator

from .. import json_codec
from .finding import USER_PATTERN, Finding
from .syntax import pattern

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_WHOLE_STRINGS = pattern(rf'(?:[^"]*+{_STRING})*+')
_SCALAR = pattern(rf"{_STRING}|[\w.+-]++")
_WHOLE_ESCAPES = pattern(r"(?:[^\\]++|\\u[0-9a-fA-F]{4}|\\[^u])*+")
_NEEDS_A_LOOK = pattern(
    r"(?<=\\)|(?<=\\u)|(?<=\\u.)|(?<=\\u..)|(?<=\\u...)"  # may start inside an escape
    r'|[^"\\]*+["\\]'  # may end inside one, or leave its string
    r"|(?:[\s\d.,:+{}\[\]-]|[eEtrufalsn])*+\Z"  # may be outside any string
)
_STARTS_JSON = pattern(r'\s*+[\[{"]')
_NUMBER_MEMBER = pattern(r'(\\*")\s?:\s?\Z')
_NUMBER_CHARACTERS = b"0123456789+-.eEtrufalsn"

Edit = tuple[int, int, str, bytes, bytes]
"""A finding, and the quote to put around its placeholder when it stands for a number."""


def looks_like_json(data: bytes) -> bool:
    """Whether `data` is a JSON object, array or string, or starts with a line that is one."""
    if not _STARTS_JSON.match(data):
        return False
    return _parses(data.lstrip().partition(b"\n")[0]) or _parses(data)


def _parses(data: bytes) -> bool:
    try:
        json_codec.loads_whole(data)
    except ValueError:
        return False
    return True


def fit(data: bytes, findings: list[Finding], is_json: bool) -> list[Edit]:
    """`findings` are in order and apart. Unless `is_json`, the text or any line may be JSON."""
    edits: list[Edit] = []
    walker = None
    for start, end, rule, secret in findings:
        if _NEEDS_A_LOOK.match(data, start, end):
            walker = walker or _Walker(data, is_json)
            if walker.is_json_at(start):
                edits += walker.fit(start, end, rule, secret)
                continue
            edits.append((start, end, rule, secret, _quote_for_number(data, start, end)))
        else:
            edits.append((start, end, rule, secret, b""))
    return edits


def _quote_for_number(data: bytes, start: int, end: int) -> bytes:
    """In JSON that is nested in a string or quoted in a log, a number takes its key's quotes."""
    if data[start:end].isdigit() and data[end : end + 1] in (b",", b"}", b"\\", b"\n", b"\r"):
        member = _NUMBER_MEMBER.search(data, max(0, start - 36), start)
        return member[1] if member else b""
    return b""


class _Walker:
    """Moves forward through a text, knowing which string it is in."""

    def __init__(self, data: bytes, is_json: bool) -> None:
        self._data = data
        self._all_json = is_json or (_STARTS_JSON.match(data) is not None and _parses(data))
        self._line_end, self._line_is_json = -1, False
        self._scalar = (0, 0)
        self._aligned = 0

    def is_json_at(self, position: int) -> bool:
        if position > self._line_end:
            data = self._data
            start = data.rfind(b"\n", 0, position) + 1
            end = data.find(b"\n", position)
            self._line_end = len(data) if end < 0 else end
            self._line_is_json = self._all_json or (
                _STARTS_JSON.match(data, start, self._line_end) is not None
                and _parses(data[start : self._line_end])
            )
            if start > self._scalar[1]:
                self._scalar = (start, start)  # no string spans lines
        return self._line_is_json

    def fit(self, start: int, end: int, rule: str, secret: bytes) -> Iterator[Edit]:
        """The part of the finding that lies in each string or number that it touches."""
        data = self._data
        for first, last in self._scalars(start, end):
            if data[first] == ord('"'):
                begin = self._escape_start(first + 1, max(start, first + 1))
                stop = self._escape_end(min(end, last - 1))
                quote = _quote_for_number(data, begin, stop)
            else:
                begin, stop, quote = first, last, b'"'
            if begin < stop:
                is_whole = begin <= start and end <= stop
                yield begin, stop, rule, secret if is_whole else data[begin:stop], quote
                if rule == USER_PATTERN and not data.startswith(b":", last):
                    return  # a greedy pattern is not meant to reach the next value

    def _scalars(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        data = self._data
        if self._scalar[1] > start:
            yield self._scalar
        else:
            skipped = _WHOLE_STRINGS.match(data, self._scalar[1], start)
            assert skipped is not None
            position = data.find(b'"', skipped.end(), start)
            if position < 0:
                position = skipped.end() + len(
                    data[skipped.end() : start].rstrip(_NUMBER_CHARACTERS)
                )
            self._scalar = (position, position)
        while self._scalar[1] < end and (scalar := _SCALAR.search(data, self._scalar[1])):
            if scalar.start() > self._line_end and not self._all_json:
                return
            self._scalar = scalar.span()
            if scalar.start() >= end:
                return
            if scalar.end() > start:
                yield self._scalar

    def _escape_start(self, string_start: int, position: int) -> int:
        self._aligned = max(self._aligned, string_start)
        if position > self._aligned:
            whole = _WHOLE_ESCAPES.match(self._data, self._aligned, position)
            assert whole is not None
            self._aligned = whole.end()
        return self._aligned

    def _escape_end(self, position: int) -> int:
        if self._escape_start(0, position) < position:
            self._aligned += 6 if self._data[self._aligned + 1] == ord("u") else 2
        return self._aligned
