"""Columns with a secret's name: in CSV, in printed tables and in SQL's INSERT."""

import re
from collections.abc import Iterable, Iterator

from .cues import CHINESE_KEYS, CHINESE_PASSWORDS, cue_at, first_escapes
from .extents import JUDGED_LENGTH
from .finding import Finding
from .keywords import Rule
from .looks import look_of
from .names import RULE_NAMES, Kind, classify
from .runs import Span
from .syntax import NEWLINE, QUOTE, SPACE, line_before, pattern, spelled
from .values import could_be_secret, has_mixed_characters, is_random, is_uuid
from .words import is_everyday_word

_WIDEST = 512
_BAR = rf"(?:\||{spelled('│', '┃')})"
_TAB = r"(?:\t|\\++t)"
_QUOTED_CELL = r'(?P<quoted>(?<![^,; \n\rn+-])\\*+"[^"\n]{0,256}+")'
_DELIMITERS = tuple(
    pattern(source) for source in (_BAR, _TAB, f"{_QUOTED_CELL}|,", f"{_QUOTED_CELL}|;", "  ++")
)
_LINE_END = rf"(?:{NEWLINE}|\r)"
_MOST_MISFITS = 2
"""An empty row, or one with a line break in a cell, does not end the table."""
_HEADING = r"""(?:[\w #/().*`\x80-\xff-]|\\*+"|\\++u[0-9a-f]{4})"""
_HEADINGS = pattern(rf"(?!.*\w\(.*, )(?:{_HEADING}|[|,;+]|{_TAB})*+\Z")
_HEADER_GOES_ON = (
    rf"(?=[\w ]{{0,16}}?(?:[|;\t\\\"*\r\n\x80-\xff]|,\r?\n?\S|, \w+(?:, \w|{_LINE_END})|  ))"
    rf"(?:{_HEADING}{{0,64}}+(?:[|,;]|{_TAB})){{0,32}}+{_HEADING}{{0,128}}+"
    rf"(?:(?<![,;(])|(?={_LINE_END}[-+]?(?:[^\s\\]|\\+\")))"  # not a list in code
    rf"(?={_LINE_END}{{1,2}}+(?:[-+=|: ]{{8}}|\xe2|\\+u25|[-+]?\\*\"\w"
    r"|[-+ \t]*+(?:[^\r\n\\,;|\t ]|\\++[^nt]| (?! ))*+(?:[\t,;][^\s]|, \S|\||\\+t|  ++[^#])))"
)
"""The rest of the header line, before a line that could be a ruler or a row."""
_ROW = pattern(rf"{_LINE_END}((?:[^\r\n\\]++|\\++(?![nr])){{0,256}}+)")
_STRING_START = pattern(r'(?s).*": ?\\*"')
_STRING_END = pattern(r'(?<!\\)\\*"(?:[}\]]|, ?\\*"\w+\\*":)')
_RULER = pattern(r"(?:[-+=|: ]|\xe2[\x94\x95].|\\+u25\w\w)++\Z")
_CELL = pattern(rf"[ *]*+{QUOTE}?+(.*?)(?:{QUOTE}|\*\*)? *+\Z")
_CODE = pattern(r"\w[(\[=]\w|[(\[,)]\Z|\w\.\w+_")
_CHINESE = (*CHINESE_PASSWORDS, *CHINESE_KEYS, *first_escapes(CHINESE_PASSWORDS + CHINESE_KEYS))
_CHINESE_NAME = pattern("|".join(_CHINESE))
_ACCOUNT = pattern(rf"(?i:user|login|account|mail)|{spelled('账号', '用户')}")

_BLANK = rf"(?:{SPACE}|{NEWLINE}[-+]?)*+"
_COLUMNS = pattern(rf"\(([^()]{{1,{_WIDEST}}})\){_BLANK}(?:va)?\Z")
_NEXT_ROW = pattern(rf"{_BLANK},?{_BLANK}\(")
_LITERAL = pattern(
    rf"{_BLANK}(?:(?:\w+\()?N?\\*'((?:[^'\n]|''){{0,4096}}?)\\*'(?!')"
    rf"(?:[^()\n]{{0,64}}\)(?= *[,)]))??"
    rf"|(?:[^,()'\n]|\([^()\n]{{0,64}}\)){{1,64}}+){_BLANK}(?:(?P<more>,)|\))"
)


def _kind_of_heading(heading: bytes) -> Kind:
    if (chinese := _CHINESE_NAME.search(heading)) and (cue := cue_at(heading, chinese.start())):
        return cue.kind if cue.end == len(heading) else Kind.HARMLESS
    kind = classify(heading.strip()) if len(heading.split()) <= 3 else Kind.HARMLESS
    return kind if kind >= Kind.TOKEN else Kind.HARMLESS


def _add_cells(
    data: bytes, headings: list[bytes], rows: Iterable[list[Span]], found: list[Finding]
) -> None:
    kinds = list(map(_kind_of_heading, headings))
    lists_accounts = any(map(_ACCOUNT.search, headings))
    for row in rows if any(kinds) else ():
        for kind, (start, end) in zip(kinds, row, strict=False):
            value = data[start : min(end, start + JUDGED_LENGTH)]
            if not kind or b" " in value or not could_be_secret(value, kind):
                continue
            is_plain = lists_accounts and kind is Kind.PASSWORD and value.isalnum()
            if (is_plain and not is_everyday_word(value)) or _looks_the_part(value, kind):
                found.append((start, end, RULE_NAMES[kind], data[start:end]))


def _looks_the_part(value: bytes, kind: Kind) -> bool:
    if kind is Kind.TOKEN:
        return is_random(value) and not is_uuid(value)
    return bool(look_of(value)) or (has_mixed_characters(value) and not _CODE.search(value))


def _read_table(data: bytes, start: int, rest: re.Match[bytes], found: list[Finding]) -> int:
    lead = line_before(data, start, _WIDEST).rpartition(b"\r")[2]
    if string := _STRING_START.match(lead):
        lead = lead[string.end() :]
    header = lead + rest[0]
    if not _HEADINGS.match(header):
        return rest.end()
    delimiter = next((d for d in _DELIMITERS if _cuts(header.strip(b" +-"), d)), None)
    if delimiter is None:
        return rest.end()
    headings = [header[slice(*cell)] for cell in _cells(header, 0, len(header), delimiter)]
    if sum(map(bool, headings)) < 2 or not any(map(_kind_of_heading, headings)):
        return rest.end()
    rows = list(_rows(data, rest.end(), delimiter, len(headings)))
    _add_cells(data, headings, rows, found)
    return rows[-1][-1][1] if rows else rest.end()


def _rows(
    data: bytes, position: int, delimiter: re.Pattern[bytes], width: int
) -> Iterator[list[Span]]:
    misfits = 0
    while misfits <= _MOST_MISFITS and (line := _ROW.match(data, position)):
        start, position = line.span(1)
        if _RULER.match(data, start, position):
            continue
        last = _STRING_END.search(data, start, position)
        cells = _cells(data, start, last.start() if last else position, delimiter)
        misfits = 0 if len(cells) == width else misfits + 1
        if not misfits:
            yield cells
        if last:
            return


def _cuts(line: bytes, delimiter: re.Pattern[bytes]) -> list[int]:
    """Where each delimiter starts and ends, other than in a quoted cell."""
    return [at for cut in delimiter.finditer(line) if not cut.lastgroup for at in cut.span()]


def _cells(data: bytes, start: int, end: int, delimiter: re.Pattern[bytes]) -> list[Span]:
    text = data[start:end]
    start, end = end - len(text.lstrip(b"+- ")), start + len(text.rstrip(b" "))
    edges = [start, *(start + at for at in _cuts(data[start:end], delimiter)), end]
    cells = (_CELL.match(data, *span) for span in zip(edges[::2], edges[1::2], strict=True))
    return [cell.span(1) for cell in cells if cell]


def _read_insert(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    columns = _COLUMNS.search(data, max(0, start - _WIDEST), start)
    if columns:
        headings = [name.rpartition(b"\\n")[2] for name in columns[1].split(b",")]
        _add_cells(data, headings, _tuples(data, match.end()), found)
    return 0


def _tuples(data: bytes, position: int) -> Iterator[list[Span]]:
    while opening := _NEXT_ROW.match(data, position):
        row, position = [], opening.end()
        while literal := _LITERAL.match(data, position):
            position = literal.end()
            row.append(literal.span(1))
            if not literal["more"]:
                break
        yield row


RULES = (
    Rule(
        (
            *("assword", "ASSWORD", "asswd", "ecret", "ECRET", "oken", "OKEN"),
            *("i_key", "I_KEY", "iKey", "I Key", "I key", "I KEY", "s_key", "s key", "sKey"),
            *_CHINESE,
        ),
        _HEADER_GOES_ON,
        _read_table,
        gate_reads_keyword=True,
    ),
    Rule(
        ("VALUES", "lues (", "lues("),
        rf"(?i:(?:va)?lues)(?={_BLANK}\((?!\)))",
        _read_insert,
        gate_reads_keyword=True,
    ),
)
