"""Finds the few places in a text where a rule is worth trying."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from .finding import Finding

Reader = Callable[[bytes, int, re.Match[bytes], list[Finding]], int]
"""Takes the text, the keyword's start and the gate's match, and adds what it finds.

Returns the position up to which it has read, or 0. Keywords before that position are skipped,
which keeps the scan linear when a long value is full of keywords.
"""


class Rule(NamedTuple):
    keywords: tuple[bytes, ...]
    gate: re.Pattern[bytes]
    """Matched right after the keyword. It turns most places down without running any Python."""
    read: Reader


class RuleSet:
    """Rules that share one pass over the text.

    The search uses SIMD for up to 64 keywords and filters on as many bytes as the shortest one has,
    up to four. So short keywords go in a set of their own.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        by_keyword = {keyword: rule for rule in rules for keyword in rule.keywords}
        self._gates = [rule.gate.match for rule in by_keyword.values()]
        self._readers = [rule.read for rule in by_keyword.values()]
        self._search = BytesAhoCorasick(
            list(by_keyword), MatchKind.LeftmostLongest, Implementation.DFA
        ).find_matches_as_indexes

    def apply(self, data: bytes, haystack: bytes, found: list[Finding]) -> None:
        """Look for keywords in `haystack`, which is `data` or its lower-case copy."""
        gates, readers, read_to = self._gates, self._readers, 0
        for index, start, end in self._search(haystack):
            if end > read_to and (match := gates[index](data, end)):
                read_to = readers[index](data, start, match, found)
