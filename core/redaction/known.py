"""Finds values that are known to be secret wherever they appear, with no hint around them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from attrs import frozen

from .finding import KNOWN_VALUE, PRIVATE_KEY, REPEATED, USER_PATTERN, Finding
from .keywords import SIMD_KEYWORDS
from .memo import remembered
from .runs import Span
from .spellings import base64_forms, escaped_forms, readings
from .syntax import ALPHANUMERIC, LINE_BREAK, pattern, starts_word
from .words import is_everyday_word

_HEAD = 12
"""The search looks for this much of a value. That is cheaper to set up, and finds cut copies."""
_PIECE = 256
"""A longer value is looked for piece by piece, which bounds the work at each hit."""
_MIN_LEARNED = 6
_MIN_DISTINCT = 12
"""A named value of this length is no part of another word by chance."""
_WORD = pattern(r"(?:[A-Z]?[a-z]{2,14}+(?:[A-Z_-][a-z]{1,14}+){0,3}+|[0-9]{1,11}|.{1,7})\Z")
_ENDS_KEY = pattern(r'\\*" ?:')
_COUNTER = pattern(r'(?:[tT]okens|seq|Seq|time|turn|step|Count|Ms|total|[vV]ersion)\\*": ?\Z')
_CUT = pattern(r"\Z|\.\.\.|…|\\+u2026|(?:\s|\\+n){0,2}[\[(<][^\n]{0,24}?(?i:cut|trunc|omit)")
_BASE64_TAIL = pattern(r"(?:[A-Za-z0-9+/_-]={1,2}|={1,2}|[A-Za-z0-9+/](?![A-Za-z0-9+/]))?")
_LINE_AFTER = pattern(rf"{LINE_BREAK}([A-Za-z0-9+/]{{1,76}}+={{0,2}})")


class _Match(Enum):
    ANYWHERE = auto()
    WHOLE_WORD = auto()
    BASE64 = auto()


_Meaning = tuple[str, bytes, _Match]


@frozen(cache_hash=True)
class _Needles:
    """A cache key that is hashed once, however many texts are searched."""

    values: tuple[bytes, ...]


class KnownValues:
    """Collects secrets, then searches texts for all their spellings at once."""

    def __init__(self, named: Iterable[bytes], findings: Iterable[tuple[bytes, Finding]]) -> None:
        self._meanings: dict[bytes, _Meaning] = {}
        self._seen: set[bytes] = set()
        for value in named:
            self._add(value.strip(), KNOWN_VALUE)
            for line in value.splitlines():
                if len(line) >= 24 and not line.startswith(b"-----"):
                    self._add(line.strip(), KNOWN_VALUE)
        for data, (start, end, rule, secret) in findings:
            if rule == PRIVATE_KEY and end - start != len(secret):
                if end - start >= 24:
                    self._add_forms([data[start:end]], (rule, secret, _Match.ANYWHERE))
            elif secret not in self._seen and _is_worth_learning(secret, rule):
                self._add(secret, REPEATED)
        by_needle: dict[bytes, bytes] = {}
        for form in sorted(self._meanings, key=len):
            rival = by_needle.setdefault(form[:_HEAD], form)
            if rival != form:  # the same head, so both are looked for whole
                by_needle[rival], by_needle[form] = rival, form
        self._needles, self._forms = _Needles(tuple(by_needle)), list(by_needle.values())

    def _add(self, written: bytes, rule: str) -> None:
        if not written or written in self._seen:
            return
        self._seen.add(written)
        for value in readings(written):
            is_distinct = rule == KNOWN_VALUE and len(value) >= _MIN_DISTINCT
            mode = _Match.WHOLE_WORD if _WORD.match(value) and not is_distinct else _Match.ANYWHERE
            self._add_forms(escaped_forms(value), (rule, written, mode))
            self._add_forms(base64_forms(value), (rule, written, _Match.BASE64))

    def _add_forms(self, forms: Iterable[bytes], meaning: _Meaning) -> None:
        for form in forms:
            last = max(0, len(form) // _PIECE - 1) * _PIECE  # the last piece takes the remainder
            for start in range(0, last, _PIECE):
                self._meanings.setdefault(form[start : start + _PIECE], meaning)
            self._meanings.setdefault(form[last:], meaning)

    def find(
        self, data: bytes, wrapped_base64: Iterable[Sequence[Span]], recognised: Iterable[Finding]
    ) -> list[Finding]:
        """The copies in `data`, other than those that are `recognised` already."""
        if not self._forms:
            return []
        ends = {start: end for start, end, _, _ in recognised}
        hits = _hits(data, self._needles)
        new_hits = [(i, at) for i, at in hits if at + len(self._forms[i]) > ends.get(at, 0)]
        found = self._confirmed(data, new_hits)
        for block in wrapped_base64:
            if block[0][0] not in ends:
                found += self._in_wrapped_base64(data, block)
        return found

    def _confirmed(self, data: bytes, hits: Iterable[tuple[int, int]]) -> list[Finding]:
        found = []
        for index, start in hits:
            form = self._forms[index]
            rule, secret, mode = self._meanings[form]
            end = start + len(form)
            if not data.startswith(form, start):
                end = start + _common_length(form, data[start:end])
                if not _CUT.match(data, end):
                    continue
            elif mode is _Match.WHOLE_WORD and not _stands_alone(data, start, end):
                continue
            elif mode is _Match.BASE64 and (tail := _BASE64_TAIL.match(data, end)):
                end = tail.end()
            if not form.isascii():
                start, end = _whole_characters(data, start, end)
            found.append((start, end, rule, secret))
        return found

    def _in_wrapped_base64(self, data: bytes, block: Sequence[Span]) -> list[Finding]:
        """The lines of `block` over which an encoded secret is spread."""
        lines = list(block)
        if last := _LINE_AFTER.match(data, lines[-1][1]):
            lines.append(last.span(1))
        ends = list(accumulate(end - start for start, end in lines))
        joined = b"".join([data[start:end] for start, end in lines])
        return [
            (*line, rule, secret)
            for start, end, rule, secret in self._confirmed(joined, _hits(joined, self._needles))
            for line in lines[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
        ]


@remembered
def _hits(data: bytes, needles: _Needles) -> list[tuple[int, int]]:
    """The index and the position of each needle in `data`."""
    return [
        (first + index, start)
        for first, automaton in _automata(needles)
        for index, start, _ in automaton.find_matches_as_indexes(data)
    ]


@lru_cache(maxsize=2)
def _automata(needles: _Needles) -> list[tuple[int, BytesAhoCorasick]]:
    """One pass without SIMD takes as long as some thirty with it."""
    values = needles.values
    size = SIMD_KEYWORDS if len(values) <= 30 * SIMD_KEYWORDS else len(values)
    kinds = (MatchKind.LeftmostLongest, Implementation.ContiguousNFA)
    return [
        (first, BytesAhoCorasick(values[first : first + size], *kinds))
        for first in range(0, len(values), size)
    ]


def _is_worth_learning(secret: bytes, rule: str) -> bool:
    shortest = 4 if rule == USER_PATTERN else _MIN_LEARNED
    return len(secret) >= shortest and not is_everyday_word(secret)


def _common_length(first: bytes, second: bytes) -> int:
    difference = int.from_bytes(first[: len(second)]) ^ int.from_bytes(second)
    return len(second) - (difference.bit_length() + 7) // 8


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    """Not a part of a longer word, not a JSON key and not a count."""
    joined_after = data[end - 1] in ALPHANUMERIC and data[end : end + 1].isalnum()
    if joined_after or (data[start] in ALPHANUMERIC and not starts_word(data, start)):
        return False
    if data[start:end].isdigit():
        return _COUNTER.search(data, max(0, start - 24), start) is None
    is_key = data[start - 1 : start] == b'"' and _ENDS_KEY.match(data, end) is not None
    return not (is_key and data[start:end].replace(b"_", b"").isalpha())


def _whole_characters(data: bytes, start: int, end: int) -> Span:
    for _ in range(3):
        start -= start > 0 and data[start] & 0xC0 == 0x80
        end += end < len(data) and data[end] & 0xC0 == 0x80
    return start, end
