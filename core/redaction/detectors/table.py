"""Columns with a secret's name: in CSV, in printed tables and in SQL's INSERT."""

import re
from collections.abc import Iterable, Iterator

from ..model import Finding, Span, Strength
from ..names import strength_of
from ..rules.names import CHINESE_NAMES
from ..rules.words import is_everyday_word
from ..text.bounds import JUDGED_LENGTH
from ..text.patterns import pattern
from ..text.randomness import is_random
from ..text.shapes import has_mixed_characters, is_uuid, shape_of
from .indexed import IndexedText

_WIDEST = 512
_QUOTED_CELL = r'(?P<quoted>(?<![^,; ])"[^"\n]{0,256}+")'
_DELIMITERS = tuple(
    map(pattern, (r"[|│┃]", r"\t", f"{_QUOTED_CELL}|,", f"{_QUOTED_CELL}|;", "  ++"))
)
_ENDS_HEADING = pattern(r"""[\w ]{0,16}?(?:[|;\t"*\r\n│┃]|,\S|,\r?\n|, \w+(?:, \w|\r?\n)|  )""")
_HEADER = pattern(r"""(?:[\w #/().*`"|,;+\t-]|[^\x00-\x7f]){1,1024}+(?=[\r\n])""")
_CODE_OR_PROSE = pattern(r"""\((?:[^()]*, |["')])| [a-z]++ [a-z]++ [a-z]++ [a-z]|\| ?e?grep """)
_LINE = pattern(r"(?:\r*\n|\r)(?!\f)([^\r\n]{0,4096}+)")
"""A table ends with the string that it is in."""
_RULER = pattern(r"[-+=|: \u2500-\u257f]++\Z")
_CELL = pattern(r"""[ *]*+["'`]?+(.*?)(?:["'`]|\*\*)? *+\Z""")
_MOST_MISFITS = 2
"""An empty row, or one with a line break in a cell, does not end the table."""
_CODE = pattern(r"\w[(\[=]\w|[(\[,)]\Z|\w\.\w+_|\]\(")
_ACCOUNT = pattern(r"(?i)user|login|account|mail|账号|用户")

_VALUES = ("VALUES", "values (", "values(")
_COLUMNS = pattern(r"\(([^()]{1,512})\)\s*+\Z")
_NEXT_ROW = pattern(r"\s*+,?\s*+\(")
_LITERAL = pattern(
    r"\s*+(?:(?:\w+\()?N?'((?:[^'\n]|''){0,4096}+)'(?:[^()\n]{0,64}\)(?= *[,)]))??"
    r"|(?:[^,()'\n]|\([^()\n]{0,64}\)){1,64}+)\s*+(?:(?P<more>,)|\))"
)

KEYWORDS = (_VALUES,)


def detect(indexed: IndexedText) -> Iterator[Finding]:
    text, resume = indexed.text, 0
    for name in indexed.names:
        if name.start < resume or name.strength < Strength.TOKEN:
            continue
        if not _ENDS_HEADING.match(text, name.end):
            continue
        earliest = max(0, name.start - _WIDEST)
        start = max(text.rfind("\n", earliest, name.start), text.rfind("\r", earliest, name.start))
        header = _HEADER.match(text, start + 1) if start >= 0 else None
        resume = header.end() if header else name.end
        if header and resume >= name.end and not _CODE_OR_PROSE.search(header[0]):
            headings, rows = _table(text, *header.span())
            resume = rows[-1][-1][1] if rows else resume
            yield from _secret_cells(text, headings, rows)


def detect_inserts(indexed: IndexedText) -> Iterator[Finding]:
    text = indexed.text
    for _, start, _ in indexed.hits[_VALUES]:
        if text.endswith((") ", ")", ")\n", "  "), 0, start) and (
            columns := _COLUMNS.search(text, max(0, start - _WIDEST), start)
        ):
            rows = _tuples(text, start + len("values"))
            yield from _secret_cells(text, columns[1].split(","), rows)


def _table(text: str, start: int, end: int) -> tuple[list[str], list[list[Span]]]:
    """The headings on the line from `start` to `end`, and the cells of the rows below it."""
    header = text[start:end].strip(" ")
    delimiter = next((each for each in _DELIMITERS if _cuts(header, each)), None)
    if delimiter is None:
        return [], []
    headings = [text[slice(*cell)] for cell in _cells(text, start, end, delimiter)]
    has_gaps = headings[1:-1].count("") > 1 or any(heading[:1].isdigit() for heading in headings)
    if has_gaps or sum(map(bool, headings)) < 2 or not any(map(_strength, headings)):
        return [], []
    return headings, list(_rows(text, end, delimiter, len(headings)))


def _rows(text: str, position: int, delimiter: re.Pattern[str], width: int) -> Iterator[list[Span]]:
    misfits, is_first = 0, True
    while misfits <= _MOST_MISFITS and (line := _LINE.match(text, position)):
        start, position = line.span(1)
        if _RULER.match(text, start, position) or start == position:
            is_first, misfits = False, misfits + (start == position)
            continue
        cells = _cells(text, start, position, delimiter)
        if len(cells) == width - 1 and delimiter in _DELIMITERS[:2]:
            cells.insert(0, (start, start))  # a first column of numbers passes for line numbers
        if is_first and len(cells) < 2 and not line[1].lstrip().startswith('"'):
            return
        misfits, is_first = 0 if len(cells) == width else misfits + 1, False
        if not misfits:
            yield cells


def _cuts(line: str, delimiter: re.Pattern[str]) -> list[int]:
    """Where each delimiter starts and ends, other than in a quoted cell."""
    return [at for cut in delimiter.finditer(line) if not cut.lastgroup for at in cut.span()]


def _cells(text: str, start: int, end: int, delimiter: re.Pattern[str]) -> list[Span]:
    line = text[start:end]
    start, end = end - len(line.lstrip(" ")), start + len(line.rstrip(" "))
    edges = [start, *(start + at for at in _cuts(text[start:end], delimiter)), end]
    cells = (_CELL.match(text, *span) for span in zip(edges[::2], edges[1::2], strict=True))
    return [cell.span(1) for cell in cells if cell]


def _tuples(text: str, position: int) -> Iterator[list[Span]]:
    while opening := _NEXT_ROW.match(text, position):
        row, position = [], opening.end()
        while literal := _LITERAL.match(text, position):
            position = literal.end()
            row.append(literal.span(1))
            if not literal["more"]:
                break
        yield row


def _strength(heading: str) -> Strength:
    strength = strength_of(heading.strip()) if len(heading.split()) <= 3 else Strength.NONE
    for name, chinese_strength in CHINESE_NAMES.items():
        if heading.endswith(name):
            return chinese_strength
    return strength if strength >= Strength.TOKEN else Strength.NONE


def _secret_cells(text: str, headings: list[str], rows: Iterable[list[Span]]) -> Iterator[Finding]:
    strengths = list(map(_strength, headings))
    lists_accounts = any(map(_ACCOUNT.search, headings))
    for row in rows if any(strengths) else ():
        for strength, (start, end) in zip(strengths, row, strict=False):
            value = text[start : min(end, start + JUDGED_LENGTH)]
            if strength and " " not in value and _fits(value, strength, lists_accounts):
                reason = "in a column with a secret's name"
                yield Finding(start, end, strength.name.lower(), reason, strength)


def _fits(value: str, strength: Strength, lists_accounts: bool) -> bool:
    if strength is Strength.TOKEN:
        return is_random(value) and not is_uuid(value)
    if lists_accounts and strength is Strength.PASSWORD and value.isalnum():
        return not is_everyday_word(value)
    return bool(shape_of(value)) or (has_mixed_characters(value) and not _CODE.search(value))
