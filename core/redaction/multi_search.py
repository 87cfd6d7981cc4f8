"""Finds many short texts at once."""

from collections.abc import Callable, Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

Hit = tuple[int, int, int]
"""Which text, its start and its end."""

Search = Callable[[bytes], list[Hit]]

SIMD_TEXTS = 64
"""A search for more texts than this runs without SIMD, and takes some thirty times as long."""


def searcher(texts: Sequence[bytes]) -> Search:
    """Of two overlapping texts, the search reports the first, and then the longer."""
    with_simd = len(texts) <= SIMD_TEXTS  # then the automaton is hardly used
    automaton = Implementation.NoncontiguousNFA if with_simd else Implementation.ContiguousNFA
    return BytesAhoCorasick(texts, MatchKind.LeftmostLongest, automaton).find_matches_as_indexes


def searchers(texts: Sequence[bytes]) -> list[Search]:
    """The passes that find all of `texts` soonest."""
    size = SIMD_TEXTS if len(texts) <= 30 * SIMD_TEXTS else len(texts)
    return [searcher(texts[first : first + size]) for first in range(0, len(texts), size)]


def in_fastest_order(texts: Iterable[bytes]) -> list[bytes]:
    """The search deals texts into buckets in turn. Like with like gives it fewer false alarms."""
    ordered = sorted(texts, key=lambda text: (text[:4].isalpha() and text[:4].islower(), text))
    buckets = 16 if len(ordered) > 32 else 8
    places = sorted(range(len(ordered)), key=lambda place: place % buckets)
    return [text for _, text in sorted(zip(places, ordered, strict=True))]
