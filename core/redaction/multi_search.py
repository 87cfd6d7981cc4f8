"""Finds many short texts at once."""

from collections.abc import Callable, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

Hit = tuple[int, int, int]
"""Which text, its start and its end."""

Search = Callable[[bytes], list[Hit]]

SIMD_TEXTS = 64
"""A search for more texts than this runs without SIMD, and takes some thirty times as long."""


def searcher(texts: Sequence[bytes]) -> Search:
    """Of two overlapping texts, the search reports the first, and then the longer."""
    kinds = (MatchKind.LeftmostLongest, Implementation.ContiguousNFA)
    return BytesAhoCorasick(texts, *kinds).find_matches_as_indexes


def searchers(texts: Sequence[bytes]) -> list[Search]:
    """The passes that find all of `texts` soonest."""
    size = SIMD_TEXTS if len(texts) <= 30 * SIMD_TEXTS else len(texts)
    return [searcher(texts[first : first + size]) for first in range(0, len(texts), size)]
