"""Long runs of base64 characters, which is what keys without a keyword have in common."""

from collections.abc import Iterator

from .syntax import ALPHANUMERIC, BACKSLASH, ESCAPE_LENGTHS, LINE_BREAK, pattern

Span = tuple[int, int]

_MASK = bytes(ord("A") if byte in ALPHANUMERIC + b"+/" else ord(" ") for byte in range(256))
_LONG = b"A" * 32
_SHORT = b"A" * 16
WIDE = 56
_LINE_WIDTHS = (60, 64, 70, 76)
_BETWEEN_LINES = pattern(rf"{LINE_BREAK}\Z")


class RunMask:
    """A text with each character replaced by whether it is base64, so that `find` finds runs."""

    SHORT = 16

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._mask = bytearray(data).translate(_MASK)  # twice as fast as bytes.translate

    def long_runs(self) -> list[Span]:
        data, mask = self._data, self._mask
        runs, end = [], 0
        while (start := mask.find(_LONG, end)) >= 0:
            end = mask.find(b" ", start)
            end = len(data) if end < 0 else end
            if start and data[start - 1] == BACKSLASH:
                start += ESCAPE_LENGTHS.get(data[start], 0)
            runs.append((start, end))
        return runs

    def short_runs(self, start: int, stop: int) -> Iterator[int]:
        """A position in each run of at least `SHORT` characters between `start` and `stop`."""
        while start >= 0 and (start := self._mask.find(_SHORT, start, stop)) >= 0:
            yield start + self.SHORT - 1
            start = self._mask.find(b" ", start, stop)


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
