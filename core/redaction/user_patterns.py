"""The user's own regular expressions."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from .finding import USER_PATTERN, Finding

_ATOM = r"(?:\\.|\[(?:\\.|[^\]\\])+\]|[^()\\\[|])"
_REPEAT = r"(?:[+*]|\{\d*,\})"
_NESTED_REPEAT = rf"(?<!\\)\((?:\?:)?{_ATOM}{_REPEAT}(?:{_ATOM}[?*])*\){_REPEAT}(?!\+)"
_ESCAPE_OR_QUOTE = (
    r'(\\u[dD][89abAB]\w\w\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|")'
)
_SHORT_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_MAX_NESTING = 4

_Span = tuple[int, int]


def check_pattern(pattern: str) -> None:
    """Raise `ValueError`, with the cause, if the redactor cannot use `pattern`."""
    try:
        compiled = re.compile(pattern, re.MULTILINE)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a valid regular expression: {error}") from None
    if compiled.fullmatch(""):
        raise ValueError("matches the empty string; require at least one character")
    if re.search(_NESTED_REPEAT, pattern):
        raise ValueError("repeats a repetition, as (a+)+ does, which can take exponential time")


def find_user_patterns(data: bytes, patterns: Sequence[str], is_json: bool) -> list[Finding]:
    """Matches in `data`. In JSON, a pattern sees each string as the text that it stands for."""
    compiled = [re.compile(pattern, re.MULTILINE) for pattern in patterns]
    text = data.decode(errors="surrogateescape")
    if is_json:
        spans = {*_across_strings(text, compiled), *_inside_strings(text, compiled, _MAX_NESTING)}
    else:
        spans = {_secret_span(match) for pattern in compiled for match in pattern.finditer(text)}
    offset = _byte_offsets(text, sorted({edge for span in spans for edge in span if edge >= 0}))
    return [
        (offset[start], offset[end], USER_PATTERN, data[offset[start] : offset[end]])
        for start, end in sorted(spans)
        if start < end
    ]


def _secret_span(match: re.Match[str]) -> _Span:
    return match.span(1 if match.re.groups and match.start(1) >= 0 else 0)


def _across_strings(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[_Span]:
    """Matches that use JSON's own syntax, such as `"badge": "(\\w+)"`."""
    for pattern in patterns:
        for match in pattern.finditer(text):
            start, end = _secret_span(match)
            if '"' in text[match.start() : start + 1] or '":' in match[0][:64].split(",")[0]:
                yield start, end


def _inside_strings(text: str, patterns: Sequence[re.Pattern[str]], depth: int) -> Iterator[_Span]:
    """Matches after one more level of escapes is undone, as positions in `text`."""
    pieces = re.split(_ESCAPE_OR_QUOTE, text)
    source_starts = [0, *accumulate(map(len, pieces))]
    pieces[1::2] = map(_character, pieces[1::2])
    starts = [0, *accumulate(map(len, pieces))]
    plain = "".join(pieces)

    def in_source(position: int) -> int:
        piece = bisect_right(starts, position) - 1
        return source_starts[piece] + position - starts[piece]

    spans = [_secret_span(match) for pattern in patterns for match in pattern.finditer(plain)]
    if depth > 1 and "\\" in plain:
        spans += _inside_strings(plain, patterns, depth - 1)
    for start, end in spans:
        yield in_source(start), in_source(end)


def _character(escape: str) -> str:
    if escape == '"':
        return "\n"  # a string's edge is a line's edge, so ^, $, . and \S stop there
    if escape[1] != "u":
        return _SHORT_ESCAPES.get(escape[1], escape[1])
    units = escape.encode().decode("unicode_escape").encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "surrogatepass")


def _byte_offsets(text: str, positions: Sequence[int]) -> dict[int, int]:
    offsets, previous, size = {}, 0, 0
    for position in positions:
        size += len(text[previous:position].encode(errors="surrogateescape"))
        offsets[position], previous = size, position
    return offsets
