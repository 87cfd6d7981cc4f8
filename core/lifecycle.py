"""A table of legal moves, evaluated by `transitions`, with no state of its own."""

import logging
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Generic, TypeVar

from attrs import define, frozen
from transitions import Machine

Phase = TypeVar("Phase", bound=StrEnum)
Facts = TypeVar("Facts")

_MACHINE_NAME = "dsh-lifeline"


@frozen
class Move(Generic[Phase, Facts]):
    """One row of a table. The first row whose trigger, source and guard fit is taken."""

    trigger: str
    sources: tuple[Phase, ...]
    target: Phase
    guard: Callable[[Facts], bool] | None = None


@define
class _Cursor:
    state: str


class Lifecycle(Generic[Phase, Facts]):
    """One machine for every request or failure: each move runs on a throwaway cursor."""

    def __init__(self, initial: Phase, moves: Sequence[Move[Phase, Facts]]) -> None:
        self.initial = initial
        self.phases: tuple[Phase, ...] = tuple(type(initial))
        self.moves = tuple(moves)
        self._machine = Machine(
            model=None,
            name=_MACHINE_NAME,
            states=[phase.value for phase in self.phases],
            initial=initial.value,
            auto_transitions=False,
        )
        for move in moves:
            for source in move.sources:
                self._machine.add_transition(
                    move.trigger, source.value, move.target.value, conditions=move.guard
                )

    def move(self, phase: Phase, trigger: str, facts: Facts) -> Phase | None:
        """The phase after `trigger`, or None when the table has no such move."""
        event, cursor = self._machine.events[trigger], _Cursor(phase.value)
        if cursor.state in event.transitions and event.trigger(cursor, facts):
            return type(phase)(cursor.state)
        return None


def _is_not_ours(record: logging.LogRecord) -> bool:
    return not (isinstance(record.args, tuple) and record.args[:1] == (f"{_MACHINE_NAME}: ",))


# transitions logs every move. Drop ours, and leave the host's own machines audible.
logging.getLogger("transitions.core").addFilter(_is_not_ours)
