"""Wording and layout that the views share."""

import unicodedata
from collections.abc import Iterable, Sequence

from ...core.capsule.file_name import iso_time
from ...core.printable import one_line

MAX_SHOWN_LINES = 20_000

_WIDEST_COLUMN = 48


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def duration(ms: float) -> str:
    for unit, size, start in (("h", 3_600_000, 2), ("min", 60_000, 2), ("s", 1000, 1)):
        if ms >= start * size:
            return f"{round(ms / size, 1):g} {unit}"
    return f"{round(ms)} ms"


def date_time(ms: int | None) -> str:
    return "unknown" if ms is None else iso_time(ms)[:19].replace("T", " ")


def clock_time(ms: int | None) -> str:
    return "" if ms is None else iso_time(ms)[11:23]


def printable_lines(text: str) -> list[str]:
    """Each line with its escape codes and invisible characters spelt out. Very many are cut."""
    lines = text.removesuffix("\n").split("\n", MAX_SHOWN_LINES)
    if len(lines) > MAX_SHOWN_LINES:
        more = counted(lines[-1].count("\n") + 1, "more line")
        lines[-1] = f"[{more} in the capsule]"
    return [one_line(line.removesuffix("\r").expandtabs(4)) for line in lines]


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
    if columns is None or _width(line) <= columns:
        return line
    kept = line[: max(columns - 1, 0)]
    while kept and _width(kept) >= columns:
        kept = kept[:-1]
    return f"{kept}…"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in text)
