"""Which secret a text spells at a given place.

A search looks only for the head of each spelling. The spellings are written out in full where a
head turns up, which for most secrets is never.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from .spellings import base64_forms, escaped_forms
from .syntax import character_start

HEAD = 12
_HEAD_SOURCE = HEAD + 3
"""The head may end inside a character."""
_PIECE = 256
"""A longer value is looked for piece by piece, which bounds the work at each hit."""
_OVERLAP = 3 * HEAD

_Entry = tuple[bytes, str, bytes, bool]
"""A value or a piece of it, its rule, its secret, and whether it has only this one spelling."""


class Spelling(NamedTuple):
    text: bytes
    value: bytes
    rule: str
    secret: bytes
    is_base64: bool


class SpellingIndex:
    def __init__(self) -> None:
        self.by_head: dict[bytes, list[_Entry]] = defaultdict(list)
        self._written_out: dict[bytes, _Spellings] = {}

    def add(self, value: bytes, rule: str, secret: bytes) -> None:
        by_head = self.by_head
        for piece in _pieces(value):
            entry, start = (piece, rule, secret, False), piece[:_HEAD_SOURCE]
            for head in {form[:HEAD] for form in (*escaped_forms(start), *base64_forms(start))}:
                by_head[head].append(entry)

    def add_as_it_is(self, value: bytes, rule: str, secret: bytes) -> None:
        for piece in _pieces(value):
            self.by_head[piece[:HEAD]].append((piece, rule, secret, True))

    def spellings(self, head: bytes) -> "_Spellings":
        if head not in self._written_out:
            self._written_out[head] = _Spellings(head, self.by_head[head])
        return self._written_out[head]


class _Spellings:
    """All that share one head. They are sorted, because thousands of tokens can start alike."""

    def __init__(self, head: bytes, entries: list[_Entry]) -> None:
        self._by_text: dict[bytes, Spelling] = {}
        for value, rule, secret, is_literal in entries:
            encoded = () if is_literal else base64_forms(value)
            for text in (value,) if is_literal else (*escaped_forms(value), *encoded):
                if text.startswith(head) and text not in self._by_text:
                    self._by_text[text] = Spelling(text, value, rule, secret, text in encoded)
        self._texts = sorted(self._by_text)
        self._reach = max(map(len, self._texts), default=0)

    def starting(self, data: bytes, start: int) -> Iterator[tuple[int, Spelling]]:
        """Spellings, and how much of each is at `start`: the closest, then the whole ones."""
        here = data[start : start + self._reach]
        index = bisect_right(self._texts, here)
        if index < len(self._texts):
            yield _common_length(self._texts[index], here), self._by_text[self._texts[index]]
        while index:
            text = self._texts[index - 1]
            length = _common_length(text, here)
            yield length, self._by_text[text]
            index = bisect_right(self._texts, here[:length], hi=index - 1)


def _pieces(value: bytes) -> list[bytes]:
    if len(value) <= _PIECE:
        return [value]
    starts = range(0, len(value) - _OVERLAP, _PIECE - _OVERLAP)
    return [value[character_start(value, s) : character_start(value, s + _PIECE)] for s in starts]


def _common_length(first: bytes, second: bytes) -> int:
    size = min(len(first), len(second))
    difference = int.from_bytes(first[:size]) ^ int.from_bytes(second[:size])
    return size - (difference.bit_length() + 7) // 8
