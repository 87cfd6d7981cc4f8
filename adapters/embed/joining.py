"""The session for a failure that the host has not told us of itself."""

from collections.abc import Sequence
from typing import Any

from ...core.events import EventType, is_request
from .defaults import CAPSULES
from .registry import SessionRegistry
from .scopes import Scope, current_turn
from .seen_exceptions import SeenExceptions

PACKED: SeenExceptions[bool] = SeenExceptions(1024)
"""These have a capsule, though the sessions that would remember it are gone."""

_FRAMING_EVENTS = 6  # the turn's start, its request and the system prompt; the failure's own


class FailureSession:
    """That of the innermost block, or else one of its own, with one turn.

    The only open session will not do, as it may be another agent's. The default capsules give way
    to any of the host's.
    """

    def __init__(self, capsules: SessionRegistry, scopes: Sequence[Scope]) -> None:
        any_will_do = capsules is CAPSULES._sessions
        around = (scope.recorder for scope in scopes if scope.recorder.is_open)
        joined = next((r for r in around if any_will_do or r.context is capsules.context), None)
        self.is_joined = joined is not None
        self.recorder = joined or capsules.open_unlisted()
        self.turn = current_turn(joined, scopes) if joined else self.recorder.start_turn()
        self._recorded: set[int] = set()

    def record_conversation(self, events: Sequence[dict[str, Any]]) -> None:
        """Its opening, its request and its end. A host's own events keep half of the timeline."""
        size = self.recorder.context.service.settings.max_events
        room = size // 2 if self.is_joined else size - _FRAMING_EVENTS
        places = range(len(events))
        opening = [place for place in places[:1] if events[0]["type"] == EventType.SYSTEM_MESSAGE]
        requests = [place for place in places if is_request(events[place])]
        kept = {*opening, *requests[-1:], *places[-max(room, 1) :]}
        self._recorded |= self.recorder.record_history(events, kept)

    def close(self) -> None:
        """Hold the recorder's lock from the conversation to here, and no other capsule has it."""
        with self.recorder.lock:
            if not self.is_joined:
                self.recorder.close()
            elif self._recorded and self.recorder.is_open:
                self.recorder.context.service.withdraw(self.recorder.id, self._recorded)
