"""Named values that sit in a list, in a mapping, in a block of lines or in an XML element."""

import re
from itertools import islice

from .extents import JUDGED_LENGTH, indent_width, indented_lines, quoted_end
from .finding import Finding
from .named_values import SCHEME
from .names import RULE_NAMES, Kind, describes
from .runs import Span
from .syntax import INDENT, NEWLINE, QUOTE, SPACE, line_before, pattern
from .values import could_be_secret, is_random, is_uuid

_LEADING_INDENT = pattern(INDENT)
_NEXT_ITEM = pattern(rf",?{SPACE}*+(?:{NEWLINE}{INDENT})?+(?={QUOTE})")
_OPENING_QUOTE = pattern(QUOTE)
_LIST_MARK = pattern(r"- +")
_ELEMENT_TEXT = pattern(
    rf"(?:{NEWLINE}{INDENT})?+(?:<value>)?(?:<!\[CDATA\[(.{{1,512}}?)\]\]>"
    rf"|((?:[^<\r\n\\\"]|\\++[^nr\"]){{1,4096}}+)(?:{NEWLINE}{INDENT})?+(?:<\\*/|\Z))"
)
_UP_TO_BRACE = pattern(r"[^{}]{0,2048}+")
_SECTION = pattern(r"[^\[{}@]{0,2048}+")
_LONG_MEMBER = pattern(
    rf"(?<![\w.-])(?:(?<=\\)n)?([\w.-]{{1,48}}+){QUOTE}?(?:: ?| *= *){QUOTE}?"
    r"([\w+/=.~-]{16,}+)(?![(\[:])"
)
_MOST_LINES = 32


def read_mapping(data: bytes, name_start: int, start: int, found: list[Finding]) -> None:
    """`api_keys: {"openai": "..."}`, or the same in YAML or TOML. Only random values count."""
    read_members(data, name_start, start, _LONG_MEMBER, Kind.KEY, found)


def read_members(
    data: bytes,
    name_start: int,
    start: int,
    members: re.Pattern[bytes],
    kind: Kind,
    found: list[Finding],
) -> int:
    """`members` has a group for the name and one for the value. Returns where they end."""
    end = 0
    for first, end in _member_lines(data, name_start, start):
        for member in members.finditer(data, first, end):
            name, value = member.groups()
            if not describes(name) and could_be_secret(value[:JUDGED_LENGTH], kind):
                found.append((*member.span(2), RULE_NAMES[kind], value))
    return end


def _member_lines(data: bytes, name_start: int, start: int) -> list[Span]:
    """Where the members are of the mapping, the section or the indented block at `start`."""
    if data.endswith((b"{", b"]"), 0, start):
        members = (_UP_TO_BRACE if data[start - 1] == ord("{") else _SECTION).match(data, start)
        assert members is not None
        return [members.span()]
    return list(islice(indented_lines(data, start, _depth(data, name_start)), _MOST_LINES))


def _depth(data: bytes, name_start: int) -> int:
    indent = _LEADING_INDENT.match(line_before(data, name_start))
    assert indent is not None
    return indent_width(indent[0])


def read_list(data: bytes, start: int, kind: Kind, found: list[Finding]) -> int:
    """`api_keys = ["a", "b"]`, `auth=("user", "password")`"""
    end = 0
    for _ in range(64):
        opener = _OPENING_QUOTE.match(data, start)
        if opener is None:
            break
        stop, closed = quoted_end(data, opener.end(), opener[0])
        value = data[opener.end() : stop]
        if scheme := SCHEME.match(value):
            value = value[scheme.end() :]
        if could_be_secret(value[:JUDGED_LENGTH], min(kind, Kind.TOKEN)) and not is_uuid(value):
            found.append((stop - len(value), stop, RULE_NAMES[kind], value))
            end = stop
        following = _NEXT_ITEM.match(data, stop + len(opener[0]))
        if not closed or following is None:
            break
        start = following.end()
    return end


def read_block(
    data: bytes, name_start: int, joint: re.Match[bytes], kind: Kind, found: list[Finding]
) -> int:
    """A value on the lines below its name."""
    is_scalar = joint[0].rstrip(b"-+").endswith((b"|", b">", b'"', b"'"))
    depth = -1 if joint[0].endswith((b'"', b"'")) else _depth(data, name_start)
    end = 0
    for start, stop in indented_lines(data, joint.end(), depth):
        if not is_scalar and (mark := _LIST_MARK.match(data, start)):
            start = mark.end()
        if quoted := _OPENING_QUOTE.match(data, start):
            start = quoted.end()
            stop, _ = quoted_end(data, start, quoted[0])
        line = data[start:stop].rstrip(b" ")
        if line.startswith(b"-----"):
            break  # key material has its own rule, and a certificate is public
        strict = not is_scalar or depth < 0
        if not (is_random(line) if strict else could_be_secret(line[:JUDGED_LENGTH], kind)):
            if strict or not end:
                break
            continue
        end = start + len(line)
        found.append((start, end, RULE_NAMES[kind], line))
    return end


def read_element(data: bytes, name_start: int, start: int, kind: Kind, found: list[Finding]) -> int:
    """`<password>value</password>`, `<entry key="password">value</entry>`"""
    text = _ELEMENT_TEXT.match(data, start)
    if text is None or not data.endswith((b"<", b">", b":", b'"', b"'"), 0, name_start):
        return 0
    start, end = text.span(text.lastindex or 0)
    value = data[start:end]
    is_attribute = data[name_start - 1] in b"\"'"
    if not could_be_secret(value[:JUDGED_LENGTH], kind) or (is_attribute and value.istitle()):
        return 0
    found.append((start, end, RULE_NAMES[kind], value))
    return end
