"""Finds the few places in a text where a rule is worth trying."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from .finding import Finding
from .syntax import pattern

Reader = Callable[[bytes, int, re.Match[bytes], list[Finding]], int]
"""Takes the text, the keyword's start and the gate's match, and adds what it finds.

Returns the position up to which it has read, or 0. It is not called for keywords before that
position, which keeps the scan linear when a long value is full of keywords.
"""

SIMD_KEYWORDS = 64
_SIMD_PREFIX = 4


class Rule(NamedTuple):
    keywords: tuple[str, ...]
    gate: str
    """A pattern that must follow the keyword. It turns most places down without running Python."""
    read: Reader
    gate_reads_keyword: bool = False


def any_case(*words: str) -> tuple[str, ...]:
    """Listing the usual spellings is cheaper than folding the case of the whole text."""
    return tuple(dict.fromkeys(form for w in words for form in (w, w.capitalize(), w.upper())))


class RuleSet:
    """Rules that share one pass over the text. Of two overlapping keywords, it sees the first."""

    def __init__(self, entries: list[tuple[bytes, Rule]], ignored: Iterable[bytes]) -> None:
        keywords = [keyword for keyword, _ in entries]
        readers = list(dict.fromkeys(rule.read for _, rule in entries))
        self._entries = [
            (rule.gate, 0 if rule.gate_reads_keyword else len(keyword), readers.index(rule.read))
            for keyword, rule in entries
        ]
        self._readers = readers
        swallowing = [text for text in ignored if any(keyword in text for keyword in keywords)]
        self._search = BytesAhoCorasick(
            [*keywords, *swallowing][:SIMD_KEYWORDS], MatchKind.LeftmostLongest, Implementation.DFA
        ).find_matches_as_indexes

    def apply(self, data: bytes, found: list[Finding]) -> None:
        entries, readers, count = self._entries, self._readers, len(self._entries)
        read_to = [0] * len(readers)
        for index, start, end in self._search(data):
            if index < count:
                gate, skipped, reader = entries[index]
                if end > read_to[reader] and (match := _GATES[gate](data, start + skipped)):
                    read_to[reader] = readers[reader](data, start, match, found)


class _Gates(dict[str, Callable[[bytes, int], re.Match[bytes] | None]]):
    """Compiles a gate when its keyword first appears: most never do, and start-up time counts."""

    def __missing__(self, source: str) -> Callable[[bytes, int], re.Match[bytes] | None]:
        return self.setdefault(source, pattern(source).match)


_GATES = _Gates()


def rule_sets(families: Iterable[Iterable[Rule]], ignored: Iterable[str]) -> list[RuleSet]:
    """The passes that apply each family of rules. Keywords inside `ignored` texts are not tried.

    The search uses SIMD for up to 64 keywords, and filters on as many leading bytes as the
    shortest has, up to four. One short keyword would slow a whole family, so they go together.
    """
    entries = [[(k.encode(), rule) for rule in rules for k in rule.keywords] for rules in families]
    groups = [[e for e in family if len(e[0]) >= _SIMD_PREFIX] for family in entries]
    groups.append([e for family in entries for e in family if len(e[0]) < _SIMD_PREFIX])
    return [
        RuleSet(group[first : first + SIMD_KEYWORDS], map(str.encode, ignored))
        for group in groups
        for first in range(0, len(group), SIMD_KEYWORDS)
    ]
