"""A Kubernetes Secret, whose members are secret whatever their names."""

import re

from .containers import read_members
from .finding import Finding
from .keywords import Rule
from .names import Kind
from .syntax import NEWLINE, QUOTE, pattern

_REACH = 4096
_KIND = pattern(r'kind\\*"?: ?\\*"?\Z')
_OPENS = rf"{QUOTE}?:(?: ?\{{|(?={NEWLINE}))"
_DATA = pattern(rf"data(?:(?<![\w.-]data)|(?<=\\ndata)|(?<=\n-data)){_OPENS}")
_OTHER_DOCUMENT = pattern(r"(?:\n|\\n)[-+]?---|kind\\*\"?:|diff --git")
_UP_TO_DOCUMENT = pattern(f"(?s).*(?:{_OTHER_DOCUMENT.pattern.decode()})")
_MEMBER = pattern(
    rf"(?<![\w.-])([\w.-]{{1,64}}+){QUOTE}?: ?{QUOTE}?+((?:[^\s\"'\\]|\\+/){{4,}}+)(?![ ]\w)"
)


def _read(data: bytes, start: int, _: re.Match[bytes], found: list[Finding]) -> int:
    kind = _KIND.search(data, max(0, start - 24), start)
    if kind is None:
        return 0
    earliest = max(0, kind.start() - _REACH)
    if earlier := _UP_TO_DOCUMENT.match(data, earliest, kind.start()):
        earliest = earlier.end()
    later = _OTHER_DOCUMENT.search(data, start, start + _REACH)
    for block in _DATA.finditer(data, earliest, later.start() if later else start + _REACH):
        _read_data(data, block.start(), block, found)
    return 0


def _read_data(data: bytes, start: int, block: re.Match[bytes], found: list[Finding]) -> int:
    return read_members(data, start, block.end(), _MEMBER, Kind.CREDENTIAL, found)


RULES = (
    Rule(("Secret",), rf"{NEWLINE}|\\*\"", _read),
    Rule(("ngData",), rf"(?<=stringData){_OPENS}", _read_data),
)
