"""A few lines of source around a position, cut where no secret loses what marks it as one."""

from ..redaction import cut_safely
from .trace import Excerpt, UnresolvedError

_CONTEXT_LINES = 3
_REACH_BYTES = 300


def excerpt(lines: list[bytes], line: int, column: int | None) -> Excerpt:
    if not 1 <= line <= len(lines):
        raise UnresolvedError("the file has no such line")
    first = max(1, line - _CONTEXT_LINES)
    text = cut_safely(b"\n".join(lines[first - 1 : line + _CONTEXT_LINES]), 2 * _REACH_BYTES)
    return Excerpt(first, text.decode(errors="replace"))
