"""Remembers work on large texts: in a burst of failures, every capsule holds the same patch."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

from attrs import frozen

_SIZES = range(16 << 10, 17 << 20)
_TEXTS_KEPT = 6

_Result = TypeVar("_Result")
_Setting = TypeVar("_Setting", bound=Hashable)


@frozen
class _Text:
    data: bytes

    def __hash__(self) -> int:
        """Hashing every byte would cost a tenth of the scan. Equality still compares them all."""
        return len(self.data)


def remembered(
    work: Callable[[bytes, _Setting], _Result],
) -> Callable[[bytes, _Setting], _Result]:
    @lru_cache(maxsize=_TEXTS_KEPT)
    def cached(text: _Text, setting: _Setting) -> _Result:
        return work(text.data, setting)

    def run(data: bytes, setting: _Setting) -> _Result:
        return cached(_Text(data), setting) if len(data) in _SIZES else work(data, setting)

    return run
