"""Second readings of the parts of a text that are encoded: URLs, base64 and hex dumps.

They are read beside the text and not in its place, because `%26` may as well be part of a password.
"""

import binascii
import html
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Protocol
from urllib.parse import unquote

from ..model import Span
from .patterns import pattern
from .rewriting import Rewritten, rewrite
from .search import Hit, one_byte_each

ESCAPE_SIGNS = (
    *("%22", "%3D", "%3d", "%3A", "%3a", "%20", "%40", "%5D=", "%0A"),
    *("&quot;", "&#", "\\n", '\\"', "\\t"),
)
DUMP_SIGNS = ("\n0", *(f"\n {byte:02x} " for byte in range(128)))

_ESCAPE = pattern(r"""(%[0-7][0-9A-Fa-f]|&(?:quot|amp|#\d\d|#x\w\w?);|\\++[nrt"])""")
_BACKSLASHED = {"n": "\n", "r": "\r", "t": "\t", '"': '"'}
_LAST_LINE = pattern(r"\r?\n[ \t]*+([A-Za-z0-9+/]{2,76}+={0,2})(?![^\s\"'])")
_DUMP_LINE = pattern(
    r"\n(?:0[0-7]{6}  (?P<characters>(?:[ \\].(?:  )?){1,16}+)(?=\s)"  # od -c
    r"|0[0-9a-f]{7}: (?P<pairs>(?:[0-9a-f]{4} ?){0,8}+(?:[0-9a-f]{2}(?=  ))?)"  # xxd
    r"|(?:0[0-9a-f]{5,7} ?|(?=(?: [0-9a-f]{2})+\r?\n)) (?P<bytes>(?:[0-9a-f]{2}\b {0,2}){1,16}+))"
    r"[^\r\n]*+"
)
_HEXADECIMAL = pattern(r"(?:[0-9a-fA-F]{2})++\Z")
_APART = "\n" * 8


class Decoded(Protocol):
    text: str

    def source_spans(self, start: int, end: int) -> list[Span]: ...


class _Unescaped:
    """The lines that hold escapes of URLs or HTML, or backslashes outside any string."""

    def __init__(self, text: str, lines: list[Span]) -> None:
        edges = [0, *(edge for line in lines for edge in line), len(text)]
        before = ["", *(text[start:end] for start, end in pairwise(edges))]
        after = [_APART if index % 2 else piece for index, piece in enumerate(before)]
        self._lines = Rewritten(before, after)
        self._escapes = rewrite(self._lines.text, _ESCAPE, _character)
        self.text = self._escapes.text

    def source_spans(self, start: int, end: int) -> list[Span]:
        if _APART in self.text[start:end]:
            return []
        return [self._lines.source_span(*self._escapes.source_span(start, end))]


def _character(escape: str) -> str:
    return _BACKSLASHED[escape[-1]] if escape[0] == "\\" else html.unescape(unquote(escape))


class _Blocks:
    """Decoded blocks. A secret anywhere in one takes all of its lines."""

    def __init__(self, blocks: list[tuple[bytes, list[Span]]]) -> None:
        texts = [_APART + content.decode(errors="replace") for content, _ in blocks]
        self.text = "".join(texts)
        self._ends = list(accumulate(map(len, texts)))
        self._lines = [lines for _, lines in blocks]

    def source_spans(self, start: int, end: int) -> list[Span]:
        return self._lines[bisect_right(self._ends, end - 1)]


def escaped_lines(text: str, signs: list[Hit]) -> list[Decoded]:
    """`signs` are the hits of `ESCAPE_SIGNS`."""
    lines, end = [], 0
    for _, position, _ in signs:
        if position >= end:
            start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
            end = len(text) if end < 0 else end
            lines.append((start, end))
    return [_Unescaped(text, lines)] if lines else []


def encoded_blocks(text: str, runs: list[list[Span]], dump_signs: list[Hit]) -> list[Decoded]:
    """`runs` are blocks of lines that may be base64."""
    blocks = [*filter(None, (_base64(text, lines) for lines in runs)), *_dumps(text, dump_signs)]
    return [_Blocks(blocks)] if blocks else []


def _base64(text: str, lines: list[Span]) -> tuple[bytes, list[Span]] | None:
    """What the lines hold, in base64 or in plain hexadecimal, if it is text."""
    start, end = lines[-1]
    if end - start in (60, 64, 76) and (last := _LAST_LINE.match(text, end)):
        lines = [*lines, last.span(1)]
    encoded = "".join(text[start:end] for start, end in lines).replace("=", "")
    if _HEXADECIMAL.match(encoded):
        content = bytes.fromhex(encoded)
    else:
        content = binascii.a2b_base64(encoded[: len(encoded) - (len(encoded) % 4 == 1)] + "==")
    is_text = content.decode(errors="replace").count("\ufffd") <= len(content) // 16
    return (content, lines) if is_text else None


def _dumps(text: str, signs: list[Hit]) -> Iterator[tuple[bytes, list[Span]]]:
    """The output of `xxd`, `hexdump -C` and `od`. Each line goes with its column of text."""
    content, lines = bytearray(), list[Span]()
    for line in filter(None, (_DUMP_LINE.match(text, start) for _, start, _ in signs)):
        if lines and line.start() > lines[-1][1] + 1:
            yield bytes(content), lines
            content, lines = bytearray(), []
        form = line.lastgroup or ""
        if form == "characters":
            content += one_byte_each(line[form].replace("\\n", "\n").replace(" ", ""))
        else:
            content += bytes.fromhex(line[form])
        lines.append((line.start(form), line.end()))
    if lines:
        yield bytes(content), lines


def decoded_base64(value: str) -> str:
    """The printable text that `value` encodes, or nothing."""
    try:
        decoded = binascii.a2b_base64(value, strict_mode=True).decode().removesuffix("\n")
    except ValueError:
        return ""
    return decoded if decoded.isprintable() else ""
