"""Finds values that are known to be secret wherever they appear, with no hint around them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from attrs import frozen

from .finding import KNOWN_VALUE, PRIVATE_KEY, REPEATED, USER_PATTERN, Finding
from .memo import remembered
from .multi_search import Hit, Search, searchers
from .runs import Span
from .spelling_index import HEAD, Spelling, SpellingIndex
from .spellings import readings
from .syntax import ALPHANUMERIC, LINE_BREAK, character_start, pattern, starts_word
from .words import is_everyday_word

_MIN_LEARNED = 6
_MIN_DISTINCT = 12
"""A named value of this length is no part of another word by chance."""
_WORD = pattern(r"(?:[A-Z]?[a-z]{2,14}+(?:[A-Z_-][a-z]{1,14}+){0,3}+|[0-9]{1,11}|.{1,7})\Z")
_ENDS_KEY = pattern(r'\\*" ?:')
_COUNTER = pattern(r'(?:[tT]okens|seq|Seq|time|turn|step|Count|Ms|total|[vV]ersion)\\*": ?\Z')
_CUT = pattern(r"\Z|\.\.\.|…|\\+u2026|(?:\s|\\+n){0,2}[\[(<][^\n]{0,24}?(?i:cut|trunc|omit)")
_BASE64_TAIL = pattern(r"(?:[A-Za-z0-9+/_-]={1,2}|={1,2}|[A-Za-z0-9+/](?![A-Za-z0-9+/]))?")
_LINE_AFTER = pattern(rf"{LINE_BREAK}([A-Za-z0-9+/]{{1,76}}+={{0,2}})")


@frozen(cache_hash=True)
class _Heads:
    """A cache key that is hashed once, however many texts are searched."""

    values: tuple[bytes, ...]


class KnownValues:
    """Collects secrets, then searches texts for all their spellings at once."""

    def __init__(
        self, named: Iterable[bytes], recognised: Iterable[tuple[bytes, Iterable[Finding]]]
    ) -> None:
        self._index = SpellingIndex()
        self._seen = {b""}
        for value in named:
            self._add(value.strip(), KNOWN_VALUE)
            for line in value.splitlines():
                if len(line) >= 24 and not line.startswith(b"-----"):
                    self._add(line.strip(), KNOWN_VALUE)
        for data, findings in recognised:
            for start, end, rule, secret in findings:
                if rule == PRIVATE_KEY and end - start != len(secret):
                    if end - start >= 24:
                        self._index.add_as_it_is(data[start:end], rule, secret)
                elif secret not in self._seen and _is_worth_learning(secret, rule):
                    self._add(secret, REPEATED)
        self._heads = _Heads(tuple(self._index.by_head))
        self._head_lengths = sorted(set(map(len, self._heads.values)), reverse=True)

    def _add(self, written: bytes, rule: str) -> None:
        if written not in self._seen:
            self._seen.add(written)
            for value in readings(written):
                self._index.add(value, rule, written)

    def find(
        self, data: bytes, wrapped_base64: Iterable[Sequence[Span]], recognised: Iterable[Finding]
    ) -> list[Finding]:
        """The copies in `data`, other than those that are `recognised` already."""
        if not self._heads.values:
            return []
        originals = {start: secret for start, _, _, secret in recognised}
        found = self._copies(data, _hits(data, self._heads), originals)
        for block in wrapped_base64:
            if block[0][0] not in originals:
                found += self._in_wrapped_base64(data, block)
        return found

    def _copies(self, data: bytes, hits: list[Hit], originals: dict[int, bytes]) -> list[Finding]:
        found = []
        by_head = self._index.by_head
        for _, start, end in hits:
            head = data[start:end]
            entries = by_head[head]
            if len(entries) == 1 and entries[0][2] == originals.get(start):
                continue
            if copy := self._copy_at(data, start, head):
                found.append(copy)
            else:
                found += self._behind_false_hit(data, start, end)
        return found

    def _behind_false_hit(self, data: bytes, start: int, end: int) -> list[Finding]:
        """The search reports no head that overlaps another, so those are looked up here."""
        return [
            copy
            for at in range(start, end)
            for length in self._head_lengths
            if (head := data[at : at + length]) in self._index.by_head
            and (at, at + length) != (start, end)
            and (copy := self._copy_at(data, at, head))
        ]

    def _copy_at(self, data: bytes, start: int, head: bytes) -> Finding | None:
        best = None
        for length, spelling in self._index.spellings(head).starting(data, start):
            end = _end_of_copy(data, start, start + length, spelling)
            if end and (best is None or end > best[1]):
                best = (character_start(data, start), end, spelling.rule, spelling.secret)
        return best

    def _in_wrapped_base64(self, data: bytes, block: Sequence[Span]) -> list[Finding]:
        """The lines of `block` over which an encoded secret is spread."""
        lines = list(block)
        if last := _LINE_AFTER.match(data, lines[-1][1]):
            lines.append(last.span(1))
        ends = list(accumulate(end - start for start, end in lines))
        joined = b"".join([data[start:end] for start, end in lines])
        return [
            (*line, rule, secret)
            for start, end, rule, secret in self._copies(joined, _hits(joined, self._heads), {})
            for line in lines[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
        ]


@remembered
def _hits(data: bytes, heads: _Heads) -> list[Hit]:
    return [hit for search in _searchers(heads) for hit in search(data)]


@lru_cache(maxsize=2)
def _searchers(heads: _Heads) -> list[Search]:
    return searchers(heads.values)


def _end_of_copy(data: bytes, start: int, end: int, spelling: Spelling) -> int:
    """`data[start:end]` begins `spelling`. Where the copy ends, or 0 if this is chance."""
    if end - start < len(spelling.text):
        if end - start < HEAD or not _CUT.match(data, end):
            return 0
    elif spelling.is_base64:
        tail = _BASE64_TAIL.match(data, end)
        return tail.end() if tail else end
    elif _must_stand_alone(spelling) and not _stands_alone(data, start, end):
        return 0
    for _ in range(3):
        end += end < len(data) and data[end] & 0xC0 == 0x80
    return end


def _must_stand_alone(spelling: Spelling) -> bool:
    is_distinct = spelling.rule == KNOWN_VALUE and len(spelling.value) >= _MIN_DISTINCT
    return not is_distinct and _WORD.match(spelling.value) is not None


def _is_worth_learning(secret: bytes, rule: str) -> bool:
    shortest = 4 if rule == USER_PATTERN else _MIN_LEARNED
    return len(secret) >= shortest and not is_everyday_word(secret)


def _stands_alone(data: bytes, start: int, end: int) -> bool:
    """Not a part of a longer word, not a JSON key and not a count."""
    joined_after = data[end - 1] in ALPHANUMERIC and data[end : end + 1].isalnum()
    if joined_after or (data[start] in ALPHANUMERIC and not starts_word(data, start)):
        return False
    if data[start:end].isdigit():
        return _COUNTER.search(data, max(0, start - 24), start) is None
    is_key = data[start - 1 : start] == b'"' and _ENDS_KEY.match(data, end) is not None
    return not (is_key and data[start:end].replace(b"_", b"").isalpha())
