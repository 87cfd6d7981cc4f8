"""Source around a position, cut so that no secret loses the context that marks it as one."""

import re
from collections.abc import Iterator
from itertools import takewhile

from ..capsule.excerpt import masked
from ..redaction import cut_safely
from .trace import Excerpt, UnresolvedError

_CONTEXT_LINES = 3
_LONG_LINE_BYTES = 300
_REACH_BYTES = 150
_SURROUNDING_BYTES = 4096
_SURROUNDING_LINES = 80
_ELISION = " … ".encode()
_STATEMENT_END = re.compile(rb"[;}]")


def byte_offset(line: bytes, utf16_units: int) -> int:
    """Where in `line` a JavaScript column is."""
    before = line[: 3 * utf16_units].decode(errors="replace").encode("utf-16-le")
    return len(before[: 2 * utf16_units].decode("utf-16-le", errors="ignore").encode())


def line_at(lines: list[bytes], number: int) -> bytes:
    if not 1 <= number <= len(lines):
        raise UnresolvedError("the file has no such line")
    return lines[number - 1]


def source_around(lines: list[bytes], number: int, offset: int) -> Excerpt:
    """A few lines around line `number`; of a long line, the statements around byte `offset`."""
    line = line_at(lines, number)
    offset = min(offset, len(line))
    above = lines[max(0, number - 1 - _SURROUNDING_LINES) : number - 1]
    below = lines[number : number + _SURROUNDING_LINES]
    before = b"\n".join(each[-_SURROUNDING_BYTES:] for each in [*above, line[:offset]])
    after = b"\n".join(each[:_SURROUNDING_BYTES] for each in [line[offset:], *below])
    surroundings = _redacted(before[-_SURROUNDING_BYTES:] + after[:_SURROUNDING_BYTES])

    is_long = len(line) > _LONG_LINE_BYTES
    for first, text in _parts(line, number, offset) if is_long else _blocks(lines, number):
        shown = _ELISION + text + _ELISION if is_long else text
        # The capsule's redactor will see this text alone, and must find as much in it.
        if _redacted(shown).strip(_ELISION.decode()) in surroundings:
            return Excerpt(first, shown.decode(errors="replace"))
    raise UnresolvedError("the source here cannot be cut without the risk of splitting a secret")


def _blocks(lines: list[bytes], number: int) -> Iterator[tuple[int, bytes]]:
    """Whole short lines, fewer each time."""
    above = _short(lines[max(0, number - 1 - _CONTEXT_LINES) : number - 1][::-1])
    below = _short(lines[number : number + _CONTEXT_LINES])
    for lines_below in (below, 0):
        for first in range(number - above, number + 1):
            yield first, b"\n".join(lines[first - 1 : number + lines_below])


def _short(lines: list[bytes]) -> int:
    return len(list(takewhile(lambda line: len(line) <= _LONG_LINE_BYTES, lines)))


def _parts(line: bytes, number: int, offset: int) -> Iterator[tuple[int, bytes]]:
    """Parts of one line, widest first."""
    earlier = _STATEMENT_END.finditer(line, max(0, offset - _REACH_BYTES), offset)
    starts = [match.end() for match in earlier]
    if offset <= _REACH_BYTES:
        starts.insert(0, 0)
    ends = [match.end() for match in _STATEMENT_END.finditer(line, offset, offset + _REACH_BYTES)]
    if not ends:
        # Cut between tokens, or not at all: a known value could be in any longer run.
        rest = cut_safely(line[offset : offset + _REACH_BYTES], _REACH_BYTES)
        ends = [offset + len(rest)] if len(rest) < _REACH_BYTES else []
    for end in dict.fromkeys(ends[-1:] + ends[:1]):
        for start in dict.fromkeys([*starts[:1], *starts[-1:], offset]):
            if start < end:
                yield number, line[start:end]


def _redacted(content: bytes) -> str:
    return masked(content.decode(errors="replace"))
