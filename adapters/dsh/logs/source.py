"""A session log as an `EventSource`, on a clock that follows the log's own times."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import frozen

from ....core.capsule.facts import (
    EventSeen,
    Fact,
    RawEvent,
    SessionClosed,
    SessionOpened,
)
from ....core.capsule.timeline import MAX_EVENT_BYTES, within_budget
from ....core.capsule.triggers import event_trigger
from ....core.capsule.window import EventWindow
from ....core.events import FAILURE_TYPES, REQUEST_END_TYPES, EventType
from ....core.json_codec import as_integer
from ....core.settings import CapsuleSettings
from ...manual_clock import ManualClock
from .lookback import Learn, Lookback
from .problems import Problem, Report
from .reader import SessionLog

_WATCHED = FAILURE_TYPES | {EventType.RETRY, EventType.TURN_START}
_LONGEST_HELD_LINE = 4 * MAX_EVENT_BYTES
_OPEN_TURN = (
    "the last turn has not ended. If the harness crashed, resume the session and pack again: "
    "DSH records the interruption only then"
)


@frozen
class LogSource:
    """Passes on only failures, retries and the events before them that a capsule may need."""

    log: SessionLog
    clock: ManualClock
    settings: CapsuleSettings
    report: Report
    learn: Learn = lambda events, thorough: None

    def facts(self) -> Iterator[Fact]:
        log, is_open = self.log, False
        for events in self._runs():
            if not is_open:
                is_open = True
                history = tuple(event for event in events if event.seq < log.inherited)
                events = events[len(history) :]
                self._move_clock(events[0])
                yield SessionOpened(log.session_id, log.header, history, log.inherited)
            for event in events:
                self._move_clock(event)
                yield EventSeen(log.session_id, event)
        if is_open:
            yield SessionClosed(log.session_id)

    def _runs(self) -> Iterator[list[RawEvent]]:
        """Each event that matters, after those before it that have not been passed on yet."""
        held = EventWindow(self.settings.max_events)
        retrying = in_turn = False
        lookback = Lookback(self.learn)
        for event, fields in self.log.rows:
            if (retrying or event.type in _WATCHED) and event.seq >= self.log.inherited:
                if event.type in (EventType.TURN_START, EventType.TURN_END):
                    in_turn = event.type == EventType.TURN_START
                if retrying or event.type == EventType.RETRY or self._is_failure(fields):
                    lookback.flush()
                    yield [*held.events, event]
                    held = EventWindow(self.settings.max_events)
                    # Any event can be the one before which a retry becomes a stall.
                    retrying = event.type == EventType.RETRY or (
                        retrying and event.type not in REQUEST_END_TYPES
                    )
                    continue
            lookback.add(event)
            if held.is_new(event):
                held.add(within_budget(event) if len(event.json) > _LONGEST_HELD_LINE else event)
        if in_turn:
            self.report(Problem(self.log.name, _OPEN_TURN, is_error=False))

    def _is_failure(self, fields: Mapping[str, Any]) -> bool:
        if fields["type"] not in FAILURE_TYPES:
            return False
        return event_trigger(self.log.session_id, fields, self.settings, 0) is not None

    def _move_clock(self, event: RawEvent) -> None:
        time = as_integer(event.parsed().get("time"))
        if time is not None and 0 <= time < 2**53:
            step_ms = time - self.clock.wall_ms()
            if step_ms < 0:  # the machine's clock was set back
                self.clock.shift_wall(step_ms)
            else:
                self.clock.advance(step_ms)
