"""Recognising an exception that was seen before, without keeping it and its frames alive."""

import os
from typing import Generic, TypeVar

from ..provider_errors.endings import ending_of

Value = TypeVar("Value")

_NOTE_PREFIX = "dsh-lifeline: "
_TOKEN = "_lifeline_token"  # built-in exceptions take no weak references
_MOST_RELATIVES = 1000


class SeenExceptions(Generic[Value]):
    """A value for each of the latest exceptions."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[str, Value] = {}

    def add(self, error: BaseException, value: Value) -> None:
        token = vars(error).setdefault(_TOKEN, os.urandom(8).hex())
        self._values[token] = value
        for old in list(self._values)[: -self._size]:  # a copy, as other threads may be adding
            self._values.pop(old, None)

    def find(self, error: BaseException) -> Value | None:
        """The value of `error`, of what it was raised from, or of a group that is all marked."""
        pending, found = [error], None
        for _ in range(_MOST_RELATIVES):
            if not pending:
                return found
            current = pending.pop()
            value = self._value_of(current)
            if value is None and (ending := ending_of(current)):
                value = self._value_of(ending.stand_in)
            if value is not None:
                found = value
            elif isinstance(current, BaseExceptionGroup):
                pending += current.exceptions
            elif current.__cause__ is not None:
                pending.append(current.__cause__)
            else:
                break
        return None

    def _value_of(self, error: BaseException) -> Value | None:
        return self._values.get(vars(error).get(_TOKEN, ""))


def set_note(error: BaseException, text: str) -> None:
    """Replace our note on `error`. Unlike `add_note`, this works on frozen exceptions too."""
    notes = vars(error).get("__notes__", [])
    if isinstance(notes, list):
        others = [note for note in notes if not str(note).startswith(_NOTE_PREFIX)]
        vars(error)["__notes__"] = [*others, _NOTE_PREFIX + text]
