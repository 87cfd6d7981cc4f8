"""Long runs of base64 characters, which is what keys without a keyword have in common."""

from .syntax import ALPHANUMERIC, BACKSLASH, LINE_BREAK, pattern

Span = tuple[int, int]

_MASK = bytes(ord("A") if byte in ALPHANUMERIC + b"+/" else ord(" ") for byte in range(256))
_SHORTEST = b"A" * 32
_ESCAPE_LENGTHS = {**dict.fromkeys(b"nrtbf", 1), ord("u"): 5}
_WIDE = 56
_LINE_WIDTHS = (60, 64, 70, 76)
_BETWEEN_LINES = pattern(rf"{LINE_BREAK}\Z")


def find_runs(data: bytes) -> list[Span]:
    mask = bytearray(data).translate(_MASK)  # twice as fast as bytes.translate
    runs, end = [], 0
    while (start := mask.find(_SHORTEST, end)) >= 0:
        end = mask.find(b" ", start)
        end = len(data) if end < 0 else end
        if start and data[start - 1] == BACKSLASH:
            start += _ESCAPE_LENGTHS.get(data[start], 0)
        runs.append((start, end))
    return runs


def group_lines(data: bytes, runs: list[Span]) -> list[list[Span]]:
    """The runs that are as wide as a line of base64, grouped when they follow one another."""
    blocks: list[list[Span]] = []
    previous = 0
    for start, end in runs:
        if end - start < _WIDE:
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
