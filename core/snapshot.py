"""A host's objects as plain JSON values, at a bounded cost whatever they are or do.

The copy goes level by level, so a huge or tangled part cannot crowd out the fields above it.
"""

import dataclasses
from collections import deque
from collections.abc import Iterable, Mapping
from datetime import date, time
from enum import Enum
from itertools import islice
from types import SimpleNamespace
from typing import Any

from .capsule.excerpt import both_ends, excerpt
from .json_codec import MAX_DEPTH, TOO_DEEP

MAX_VALUES = 100_000
MAX_ITEMS = 10_000  # of one list or mapping
MAX_REPEATED_VALUES = 2_000  # in further copies of lists and mappings that occur several times
MAX_TEXT_BYTES = 16 * 2**20  # of all texts; one takes at most half of what is left

_SHORT_TEXT_BYTES = 256
_COLLECTIONS = (list, tuple, set, frozenset, deque)


def snapshot(value: object) -> Any:
    """What JSON cannot hold becomes text. Each cut has a mark."""
    return _Copier().copy(value)


class _Copier:
    def __init__(self) -> None:
        self._values_left, self._text_left = MAX_VALUES, MAX_TEXT_BYTES
        self._repeats_left = MAX_REPEATED_VALUES
        self._seen: dict[int, object] = {}  # holds each, so that its id is not used again
        # Where each copy goes, what it is a copy of, and the ids of what that is inside.
        self._pending: deque[tuple[Any, Any, object, tuple[int, ...]]] = deque()

    def copy(self, value: object) -> Any:
        root = [None]
        self._pending.append((root, 0, value, ()))
        while self._pending:
            holder, place, item, parents = self._pending.popleft()
            try:
                holder[place] = self._shallow(item, parents)
            except Exception as error:  # its own methods raised, or another thread changed it
                holder[place] = _unreadable(item, error)
        return root[0]

    def _shallow(self, value: Any, parents: tuple[int, ...]) -> object:
        if isinstance(value, Enum):
            value = value.value
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, float):
            return float(value)
        if isinstance(value, int) and -(2**63) <= value < 2**64:
            return int(value)
        if isinstance(value, str) or not _is_container(value):
            return self._text(value)
        if len(parents) == MAX_DEPTH or id(value) in parents:
            return TOO_DEEP
        inside = (*parents, id(value))
        if isinstance(value, _COLLECTIONS):
            kept, marks = self._taken(value, value, len(value))
            items = [*kept, *marks]
            self._pending += ((items, index, item, inside) for index, item in enumerate(kept))
            return items
        members = value if isinstance(value, Mapping) else _fields(value)
        pairs, marks = self._taken(value, members.items(), len(members))
        named = {self._key(key): item for key, item in pairs}
        fields = dict.fromkeys([*named, *marks])
        self._pending += ((fields, key, item, inside) for key, item in named.items())
        return fields

    def _taken(
        self, owner: object, items: Iterable[Any], count: int
    ) -> tuple[list[Any], list[str]]:
        """As many of its items as the budgets allow, and a mark if there are more."""
        is_repeat = id(owner) in self._seen
        self._seen[id(owner)] = owner
        most = min(self._values_left, self._repeats_left if is_repeat else MAX_ITEMS)
        kept = list(islice(items, most))
        self._values_left -= len(kept)
        self._repeats_left -= len(kept) if is_repeat else 0
        return kept, [f"[cut: {count - len(kept)} more items]"] if count > len(kept) else []

    def _key(self, key: object) -> str:
        try:
            return self._text(key.value if isinstance(key, Enum) else key)
        except Exception as error:
            return _unreadable(key, error)

    def _text(self, value: object) -> str:
        limit = max(self._text_left // 2, _SHORT_TEXT_BYTES)
        if isinstance(value, bytes | bytearray):  # as `b'password'`, no rule would know the name
            text = value[: limit + 1].decode(errors="replace")
        else:
            text = value.isoformat() if isinstance(value, date | time) else str(value)
        if len(text) > limit:
            text = (both_ends if limit > MAX_TEXT_BYTES // 64 else excerpt)(text, limit)
        self._text_left -= len(text)
        return text


def _is_container(value: object) -> bool:
    is_record = dataclasses.is_dataclass(value) and not isinstance(value, type)
    return is_record or isinstance(value, (Mapping, *_COLLECTIONS)) or _prints_its_fields(value)


def _prints_its_fields(value: object) -> bool:
    """Its text would print all that it leads to. A class with a text of its own may hide some."""
    kind = type(value)
    printers = {getattr(each, "__module__", None) for each in (kind.__str__, kind.__repr__)}
    return kind is SimpleNamespace or printers == {"pydantic.main"}


def _fields(record: Any) -> dict[str, object]:
    if not dataclasses.is_dataclass(record):
        return vars(record) if type(record) is SimpleNamespace else dict(record.__repr_args__())
    names = (field.name for field in dataclasses.fields(record) if not field.name.startswith("_"))
    return {name: getattr(record, name) for name in names}


def _unreadable(value: object, error: Exception) -> str:
    return f"[unreadable: {type(value).__name__} raised {type(error).__name__}]"
