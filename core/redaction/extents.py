"""Where a value ends."""

import re
from collections.abc import Iterator
from functools import cache

from .syntax import INDENT, NEWLINE, SPACE, pattern

JUDGED_LENGTH = 160
"""How much of a value is read to judge it. Reading more would make rejections quadratic."""

# A quote with a letter or digit behind it closes nothing, and not every backslash is an escape.
_BARE = pattern(
    r"""(?:[^\x00-\x20"'`\\<\x7f-\xff]++|<(?!\\*/[\w:.-]+>|br\b)|[\xc3-\xdf][\x80-\xbf]"""
    r"""|\\*+["'`](?=[A-Za-z0-9])|\\++u0(?:0[2-7c-f]|[1-7][0-9a-f])[0-9a-fA-F](?<!u002[027])"""
    r"""|\\++(?![nrt"'`\s]|u[0-9a-fA-F]{4}|x1b|\Z))*+"""
)
# After a quoted key. Without spaces, what follows would pass for more of the value.
_JSON_LITERAL = pattern(
    r"""(?:(?<=["']:)|(?<=["']: ))"""
    r"(?:[\[{]|(?:null|true|false|None|True|False|-?\d[\d.eE+-]*+)(?=[,\]}]))"
)
NEXT_FIELD = pattern(r"(?:[&;,]|\\+u0026)(?:[A-Z]?[a-z][A-Za-z_.]+|[A-Z_]{3,})[=:]|&&")
NEXT_PARAMETER = pattern(r"&|\\+u0026|%26|;[A-Za-z]+=")
"""For passwords, whose `#` people do not escape."""
NEXT_PARAMETER_OR_FRAGMENT = pattern(f"#|{NEXT_PARAMETER.pattern.decode()}")
_ENDS_NESTED_STRING = r'"(?:, ?\\++"[\w-]++\\++":|\}\\*+")'
_LINE = pattern(r"""(?:[^\r\n"\\]++|\\++(?![nr"]))*+""")
_BLOCK_LINE = pattern(rf"{NEWLINE}({INDENT})")
_INDENT_UNIT = pattern(SPACE)
_CLOSERS = {ord(")"): b"(", ord("]"): b"[", ord("}"): b"{", ord(">"): b"<"}


def bare_end(data: bytes, start: int, stop: int, delimiter: re.Pattern[bytes] = NEXT_FIELD) -> int:
    """The end of an unquoted value, without the punctuation that follows it."""
    run = _BARE.match(data, start, stop)
    assert run is not None
    end = run.end()
    if data[start:end].isalnum():
        return end
    if literal := _JSON_LITERAL.match(data, start, stop):
        return literal.end()
    if following := delimiter.search(data, start + 1, end):
        end = following.start()
    for _ in range(4):
        if end == start:
            break
        last = data[end - 1]
        unopened = last in _CLOSERS and data.find(_CLOSERS[last], start, end) < 0
        if not unopened and last not in b",;":
            break
        end -= 1
    return end


def whole_bare_end(
    data: bytes, start: int, end: int, delimiter: re.Pattern[bytes] = NEXT_FIELD
) -> int:
    """The real end of a value that was judged by its first `JUDGED_LENGTH` bytes."""
    reach = JUDGED_LENGTH
    while end - start > reach - 40 and start + reach < len(data):
        reach *= 4
        end = bare_end(data, start, start + reach, delimiter)
    return end


def quoted_end(data: bytes, start: int, opener: bytes) -> tuple[int, bool]:
    """The end of the value that `opener` opened, and whether its closing quote is there."""
    inside = _quoted_text(opener).match(data, start)
    assert inside is not None
    if data.startswith(opener, inside.end()):
        return inside.end(), True
    return min(inside.end(), line_end(data, start, inside.end())), False


@cache
def _quoted_text(opener: bytes) -> re.Pattern[bytes]:
    mark, depth = opener[-1:].decode(), opener.count(b"\\")
    if mark != '"':
        # The end of a JSON string ends the value too: its closing quote was cut off.
        return pattern(
            rf'(?:[^{mark}"\\\r\n]++|"(?![,:]\s?["{{\[\d]|[}}\]]|,?\r?\n|\Z)|{mark}{mark}(?=\w)'
            rf"|\\++(?!{_ENDS_NESTED_STRING})[^{mark if depth else ''}\r\n])*+"
        )
    # At this depth one backslash of the value's own text is written as `unit` backslashes.
    unit = depth + 1
    return pattern(rf'(?:[^"\\\r\n]++|\\++(?!")|(?:\\{{{2 * unit}}})++|\\{{{unit + depth}}}")*+')


def line_end(data: bytes, start: int, stop: int) -> int:
    """The end of the line, or of the JSON string that holds the line."""
    line = _LINE.match(data, start, stop)
    assert line is not None
    return line.end()


def indented_lines(data: bytes, position: int, deeper_than: int) -> Iterator[tuple[int, int]]:
    """The lines after `position` that are indented further, as in a YAML block scalar."""
    while (line := _BLOCK_LINE.match(data, position)) and indent_width(line[1]) > deeper_than:
        position = line_end(data, line.end(), len(data))
        yield line.end(), position


def indent_width(indent: bytes) -> int:
    return len(_INDENT_UNIT.sub(b" ", indent))
