"""Finds values that are known to be secret wherever they appear, with no hint around them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import accumulate

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from .finding import KNOWN_VALUE, PRIVATE_KEY, REPEATED, USER_PATTERN, Finding
from .spellings import base64_forms, escaped_forms, readings
from .syntax import ALPHANUMERIC, pattern, starts_word
from .words import is_everyday_word

_PIECE = 96
"""Longer values are looked for piece by piece, which bounds the search and finds cut copies."""
_MIN_LEARNED = 6
_WORD = pattern(r"(?:[A-Z]?[a-z]{2,14}+(?:[A-Z_-][a-z]{1,14}+){0,3}+|[0-9]{1,11}|.{1,7})\Z")
_ENDS_KEY = pattern(r'\\*" ?:')
_COUNTER = pattern(r'(?:[tT]okens|seq|Seq|time|turn|step|Count|Ms|total|[vV]ersion)\\*": ?\Z')
_BASE64_TAIL = pattern(r"(?:[A-Za-z0-9+/_-]={1,2}|[A-Za-z0-9+/](?![A-Za-z0-9+/]))?")
_LINE_AFTER = pattern(r"(?:\r?\n|(?:\\+r)?\\+n)[-+ ]?([A-Za-z0-9+/]{1,76}+={0,2})")


class _Match(Enum):
    ANYWHERE = auto()
    WHOLE_WORD = auto()
    BASE64 = auto()


class KnownValues:
    """Collects secrets, then searches texts for all their spellings at once."""

    def __init__(self, named: Iterable[bytes], findings: Iterable[tuple[bytes, Finding]]) -> None:
        self._needles: dict[bytes, tuple[str, bytes, _Match]] = {}
        self._seen: set[bytes] = set()
        for value in named:
            self._add(value.strip(), KNOWN_VALUE)
            if b"\n" in value:
                for line in value.splitlines():
                    if len(line) >= 24 and not line.startswith(b"-----"):
                        self._add(line.strip(), KNOWN_VALUE)
        for data, (start, end, rule, secret) in findings:
            if rule == PRIVATE_KEY and end - start != len(secret):
                if end - start >= 24:
                    self._needles.setdefault(data[start:end], (rule, secret, _Match.ANYWHERE))
            elif secret not in self._seen and _is_worth_learning(secret, rule):
                self._add(secret, REPEATED)
        self._meanings = list(self._needles.values())
        self.needles = tuple(self._needles)

    def _add(self, written: bytes, rule: str) -> None:
        self._seen.add(written)
        for value in readings(written) if written else ():
            mode = _Match.WHOLE_WORD if _WORD.match(value) else _Match.ANYWHERE
            self._add_forms(escaped_forms(value), (rule, written, mode))
            self._add_forms(base64_forms(value), (rule, written, _Match.BASE64))

    def _add_forms(self, forms: Iterable[bytes], meaning: tuple[str, bytes, _Match]) -> None:
        for form in forms:
            while len(form) >= 2 * _PIECE:
                self._needles.setdefault(form[:_PIECE], meaning)
                form = form[_PIECE:]
            self._needles.setdefault(form, meaning)

    def findings(self, data: bytes, hits: Iterable[tuple[int, int, int]]) -> list[Finding]:
        """Turn the hits of a search for `needles` into findings."""
        found = []
        for index, start, end in hits:
            rule, secret, mode = self._meanings[index]
            if mode is _Match.WHOLE_WORD and not _stands_alone(data, start, end):
                continue
            if mode is _Match.BASE64:
                tail = _BASE64_TAIL.match(data, end)
                end = tail.end() if tail else end
            elif end - start >= _PIECE:
                start, end = _whole_characters(data, start, end)
            found.append((start, end, rule, secret))
        return found

    def in_wrapped_base64(
        self, data: bytes, block: Sequence[tuple[int, int]], search: BytesAhoCorasick
    ) -> list[Finding]:
        """The lines of `block` over which an encoded secret is spread."""
        lines = list(block)
        if last := _LINE_AFTER.match(data, lines[-1][1]):
            lines.append(last.span(1))
        ends = list(accumulate(end - start for start, end in lines))
        found = []
        joined = b"".join([data[start:end] for start, end in lines])
        for index, start, end in search.find_matches_as_indexes(joined):
            rule, secret, _ = self._meanings[index]
            touched = lines[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
            found += [(*line, rule, secret) for line in touched]
        return found


def build_search(needles: Sequence[bytes]) -> BytesAhoCorasick:
    # This automaton is the cheapest to build, and for a few needles SIMD does the searching.
    return BytesAhoCorasick(needles, MatchKind.LeftmostLongest, Implementation.NoncontiguousNFA)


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


def _whole_characters(data: bytes, start: int, end: int) -> tuple[int, int]:
    for _ in range(3):
        start -= start > 0 and data[start] & 0xC0 == 0x80
        end += end < len(data) and data[end] & 0xC0 == 0x80
    return start, end
