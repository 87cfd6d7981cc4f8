"""A Kubernetes Secret, whose members are secret whatever their names."""

import re

from .containers import member_lines
from .extents import JUDGED_LENGTH
from .finding import Finding
from .keywords import Rule
from .names import RULE_NAMES, Kind, describes
from .syntax import NEWLINE, QUOTE, pattern
from .values import could_be_secret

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
        _read_members(data, block.start(), block, found)
    return 0


def _read_members(data: bytes, start: int, block: re.Match[bytes], found: list[Finding]) -> int:
    end = 0
    for first, end in member_lines(data, start, block.end()):
        for member in _MEMBER.finditer(data, first, end):
            name, value = member.groups()
            if not describes(name) and could_be_secret(value[:JUDGED_LENGTH], Kind.CREDENTIAL):
                found.append((*member.span(2), RULE_NAMES[Kind.CREDENTIAL], value))
    return end


RULES = (
    Rule(("Secret",), rf"{NEWLINE}|\\*\"", _read),
    Rule(("ngData",), rf"(?<=stringData){_OPENS}", _read_members),
)
