"""Pattern fragments that read the same in plain text and at any depth of JSON escaping.

Rules match escapes where they stand. Decoding each level first would cost more than the scan.
"""

import re
from typing import Final

QUOTE = r"""(?:\\{0,31}+["'`])"""
SPACE = r"(?:[ \t]|\\{1,16}+t)"
NEWLINE = r"(?:\r{0,2}\n|(?:\\{1,16}+r){0,2}\\{1,16}+n)"
SLASH = r"(?:\\{0,31}+/)"
COLOUR = r"(?:(?:\x1b|\\{1,16}+(?:u001[bB]|x1[bB]|033))\[[0-9;]{0,24}+[mK])"
BLANK = rf"(?:{SPACE}|{COLOUR})"
INDENT = rf"(?:[-+]{{0,2}}{SPACE}{{0,64}}+)"
"""The start of a line, which may be a line of a diff, with two marks in a merge."""
_MARGIN = r"""(?:[-+ \t"',>#]|\\++[t"]|\d++(?:[:|\t]|→)|\d++(?=\\+t))"""
LINE_BREAK = rf"""(?:["'\\, +]{{0,24}}?{NEWLINE}{_MARGIN}{{0,80}}+)"""
"""From one line of a block to the next, past quotes, diff marks and line numbers."""

BACKSLASH: Final = ord("\\")
ESCAPE_LENGTHS = {**dict.fromkeys(b"nrtbf", 1), ord("u"): 5}
"""How many letters and digits after a backslash belong to its escape."""
ALPHANUMERIC = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"


def pattern(source: str) -> re.Pattern[bytes]:
    return re.compile(source.encode())


def spelled(*texts: str) -> str:
    """A fragment for any of `texts`, each as it is or in `\\uXXXX` escapes."""

    def escaped(character: str) -> str:
        return rf"\\{{1,16}}+u(?i:{ord(character):04x})"

    forms = [*map(re.escape, texts), *("".join(map(escaped, text)) for text in texts)]
    return f"(?:{'|'.join(forms)})"


_ENDS_IN_ESCAPE = pattern(r"(?:\\[nrtbf]|\\u[0-9a-fA-F]{4}|\\x\w\w|%[0-9A-F]{2}|\[[0-9;]*[mK])\Z")
_LINE_BREAK = pattern(r"(?s).*(?:\n|\\n)")


def starts_word(data: bytes, position: int) -> bool:
    """Whether no letter or digit comes before `position`. The `n` of `\\n` is not a letter."""
    if position == 0 or data[position - 1] not in ALPHANUMERIC:
        return True
    return _ENDS_IN_ESCAPE.search(data, max(0, position - 16), position) is not None


def line_before(data: bytes, position: int, reach: int = 80) -> bytes:
    """Up to `reach` bytes of the line that leads to `position`."""
    start = max(0, position - reach)
    earlier = _LINE_BREAK.match(data, start, position)
    return data[earlier.end() if earlier else start : position]


def character_start(data: bytes, position: int) -> int:
    """`position`, or the start of the UTF-8 character that it is inside."""
    for _ in range(3):
        position -= 0 < position < len(data) and data[position] & 0xC0 == 0x80
    return position
