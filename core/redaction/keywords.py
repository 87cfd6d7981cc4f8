"""Finds the few places in a text where a rule is worth trying."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from .finding import Finding
from .multi_search import SIMD_TEXTS, in_fastest_order, searcher
from .syntax import pattern

Reader = Callable[[bytes, int, re.Match[bytes], list[Finding]], int]
"""Takes the text, the keyword's start and the gate's match, and adds what it finds.

Returns the position up to which it has read, or 0. It is not called for keywords before that
position, which keeps the scan linear when a long value is full of keywords.
"""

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
    """Keywords that share one pass over the text. Of two that overlap, it sees the first."""

    def __init__(
        self, rules: dict[bytes, list[Rule]], cues: Collection[bytes], ignored: Iterable[bytes]
    ) -> None:
        swallowing = [text for text in ignored if any(keyword in text for keyword in rules)]
        keywords = in_fastest_order([*rules, *swallowing])
        assert len(keywords) <= SIMD_TEXTS, "too many keywords for one fast pass: start a family"
        self._search = searcher(keywords)
        self._is_cue = [keyword in cues for keyword in keywords]
        self._attempts = [
            [
                (rule.gate, 0 if rule.gate_reads_keyword else len(keyword), rule.read)
                for rule in rules.get(keyword, ())
            ]
            for keyword in keywords
        ]

    def apply(self, data: bytes, found: list[Finding], cues: list[int]) -> None:
        attempts, is_cue = self._attempts, self._is_cue
        read_to: dict[Reader, int] = {}
        for index, start, end in self._search(data):
            if is_cue[index]:
                cues.append(start)
            for gate, skipped, read in attempts[index]:
                if end > read_to.get(read, 0) and (match := _GATES[gate](data, start + skipped)):
                    read_to[read] = read(data, start, match, found)


class _Gates(dict[str, Callable[[bytes, int], re.Match[bytes] | None]]):
    """Compiles a gate when its keyword first appears: most never do, and start-up time counts."""

    def __missing__(self, source: str) -> Callable[[bytes, int], re.Match[bytes] | None]:
        return self.setdefault(source, pattern(source).match)


_GATES = _Gates()


def rule_sets(
    families: Iterable[Iterable[Rule]], cues: Iterable[str], ignored: Iterable[str]
) -> list[RuleSet]:
    """The passes that apply each family of rules, and note where `cues` are.

    Keywords inside `ignored` texts are not tried. The search filters on as many leading bytes as
    the shortest keyword has, up to four. One short one would slow its family, so they go together.
    """
    groups: list[dict[bytes, list[Rule]]] = []
    short: dict[bytes, list[Rule]] = {}
    for rules in families:
        groups.append({})
        for rule in rules:
            for keyword in map(str.encode, rule.keywords):
                group = groups[-1] if len(keyword) >= _SIMD_PREFIX else short
                group.setdefault(keyword, []).append(rule)
    groups.append(short)
    cue_set = dict.fromkeys(map(str.encode, cues))
    groups.append({cue: [] for cue in cue_set if not any(cue in group for group in groups)})
    return [RuleSet(group, cue_set, map(str.encode, ignored)) for group in groups]
