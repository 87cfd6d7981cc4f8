"""Long runs of base64 characters, which is what keys without a keyword have in common."""

from collections.abc import Iterator

from .syntax import ALPHANUMERIC, ESCAPE_LENGTHS, LINE_BREAK, pattern

Span = tuple[int, int]

_MASK = bytes(ord("A") if byte in ALPHANUMERIC + b"+/" else ord(" ") for byte in range(256))
_LONG = b" " + b"A" * 32
_SHORT = b" " + b"A" * 14
WIDE = 56
_LINE_WIDTHS = (60, 64, 70, 76)
_BETWEEN_LINES = pattern(rf"{LINE_BREAK}\Z")


class RunMask:
    """A text with each character replaced by whether it is base64, so that `find` finds runs."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        # A blank at each end, so a match's start is that of its run. bytearray translates faster.
        self._mask = bytearray(b" ").join((b"", data, b"")).translate(_MASK)

    def long_runs(self) -> list[Span]:
        data, mask = self._data, self._mask
        runs, start = [], len(mask)
        # Backwards, and with the blank before the run, `bytes` skips the most.
        while (start := mask.rfind(_LONG, 0, start)) >= 0:
            end = mask.find(b" ", start + 1) - 1
            escape = ESCAPE_LENGTHS.get(data[start], 0) if data[start - 1 : start] == b"\\" else 0
            runs.append((start + escape, end))
        return runs[::-1]

    def short_runs(self, stretches: list[Span]) -> Iterator[Span]:
        """The runs of at least 14 characters that start in `stretches`."""
        find = self._mask.find
        for start, stop in stretches:
            while (start := find(_SHORT, start, stop + len(_SHORT))) >= 0:
                yield start, (start := find(b" ", start + 1) - 1)


def group_lines(data: bytes, runs: list[Span]) -> list[list[Span]]:
    """The runs that are as wide as a line of base64, grouped when they follow one another."""
    blocks: list[list[Span]] = []
    previous = 0
    for start, end in runs:
        if end - start < WIDE:
            continue
        end += 2 if data.startswith(b"==", end) else data.startswith(b"=", end)
        if data[start] == ord("+") and end - start - 1 in _LINE_WIDTHS:
            start += 1  # an added line of a diff
        if blocks and start - previous < 96 and _BETWEEN_LINES.match(data, previous, start):
            blocks[-1].append((start, end))
        else:
            blocks.append([(start, end)])
        previous = end
    return blocks
