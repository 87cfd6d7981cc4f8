"""Layout that the views share."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from ...core.capsule.file_name import iso_time
from ...core.printable import many_lines, one_line

_WIDEST_COLUMN = 48
_WORD_OR_WIDE = re.compile(r"[\0-\x1f!-\u10ff]+ *|. *", re.DOTALL)


def date_time(ms: int | None) -> str:
    return "unknown" if ms is None else iso_time(ms)[:19].replace("T", " ")


def clock_time(ms: int | None) -> str:
    return "" if ms is None else iso_time(ms)[11:23]


def time_span(first: int | None, last: int | None) -> str:
    """The second date is left out where it is the first."""
    start, end = date_time(first), date_time(last)
    if start == end:
        return start
    return f"{start} to {end[11:] if start[:10] == end[:10] else end}"


def start_and_rest(text: str, lines: int, chars: int) -> tuple[str, str]:
    """`text` in two parts. A rest that is hardly worth opening stays with the start."""
    text = text.removesuffix("\n")
    if len(text) <= chars * 1.25 and text.count("\n") <= lines:
        return text, ""
    start = "\n".join(text[:chars].split("\n")[:lines])
    if len(start) == chars:
        breaks = (start.rfind(each, chars // 2) for each in "\n ")
        start = start[: next((place for place in breaks if place > 0), chars)]
    return start, text[len(start) :].removeprefix("\n")


def decoded(content: bytes) -> str:
    """Bytes that are not UTF-8 are spelt out, since another reader could make sense of them."""
    return content.decode("utf-8-sig", errors="backslashreplace")


def with_line_endings(patch: str) -> str:
    return patch.replace("\r\n", "␍\n")


def indented(text: str, margin: str) -> str:
    """Printable, for a terminal."""
    lines = many_lines(text).removesuffix("\n").expandtabs(4)
    return margin + lines.replace("\n", f"\n{margin}")


def table(rows: Iterable[Sequence[str]]) -> list[str]:
    """Printable lines with aligned columns."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    padded = list(zip(*cells, strict=True))[:-1]  # the last column may be long, and needs no width
    widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in padded]
    return ["  ".join([*map(_padded, row, widths), row[-1]]).rstrip() for row in cells]


def _padded(cell: str, width: int) -> str:
    return cell + " " * (width - _width(cell))


def clipped(line: str, columns: int | None) -> str:
    """`line`, with an ellipsis if it takes more than `columns` in a terminal."""
    if columns is None or _width(line[: columns + 1]) <= columns:
        return line
    kept = line[: max(columns - 1, 0)]
    while kept and _width(kept) >= columns:
        kept = kept[:-1]
    return f"{kept}…"


def wrapped(line: str, columns: int | None) -> Iterator[str]:
    """Unlike `textwrap`, it knows that Chinese is twice as wide and has no spaces."""
    row = ""
    for word in _WORD_OR_WIDE.findall(line) if columns else [line]:
        if row and columns and _width(row + word.rstrip()) > columns:
            yield row.rstrip()
            row = ""
        row += word
    yield row.rstrip()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
