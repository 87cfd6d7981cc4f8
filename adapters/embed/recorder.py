"""Numbers and dates the events of one session, and hands them to the capsule service."""

import threading
from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from typing import Any

from attrs import Factory, define, evolve

from ...core.capsule.attempts import FailedAttempt
from ...core.capsule.facts import AgentErrored, RawEvent, SessionOpened, raw_event
from ...core.capsule.identity import unique_time
from ...core.capsule.numbering import Numbering
from ...core.capsule.triggers import Trigger, error_trigger, event_trigger, with_error
from ...core.events import FAILURE_TYPES, EventType, data_of, turn_start
from ...core.failure import Failure
from ...core.json_codec import as_integer
from ...core.snapshot import snapshot
from ...core.stack.error_info import ErrorInfo
from .capsule_context import CapsuleContext
from .capsule_future import NO_CAPSULE, CapsuleFuture
from .log_format import logged
from .seen_exceptions import SeenExceptions

_REMEMBERED_ERRORS = 32


@define
class Counters:
    """They name a session's capsules, so a session that is opened again goes on from them."""

    events: Numbering = Factory(Numbering)
    last_turn: int = 0
    last_error_time: int | None = None

    def reopened(self) -> "Counters":
        return evolve(self, events=self.events.reopened())


class Recorder:
    """Does nothing until `open`, and nothing after `close`."""

    def __init__(
        self,
        context: CapsuleContext,
        session_id: str,
        header: dict[str, object],
        counters: Counters,
        on_close: Callable[[str], None],
    ) -> None:
        self.context = context
        self.id = session_id
        self.open_turn: int | None = None  # from a `turn/start` to its `turn/end`
        self.hosts_turn: int | None = None
        """One that the host records itself: it is open, or its end was the last event."""
        self.given_up: SeenExceptions[Failure] = SeenExceptions(_REMEMBERED_ERRORS)
        """The failed model requests that are among the attempts already."""
        self.captured: SeenExceptions[CapsuleFuture] = SeenExceptions(_REMEMBERED_ERRORS)
        self.captured_in_turn: SeenExceptions[CapsuleFuture] | None = None
        self._header = header
        self._counters = counters
        self._on_close = on_close
        self.is_open = False
        self._holders = 0
        self._reported_turn: int | None = None
        self.lock = threading.RLock()

    def open(self) -> None:
        self.is_open = True
        self.context.service.handle(SessionOpened(self.id, self._header))

    def reopen_after_fork(self) -> None:
        self.lock = threading.RLock()
        self.captured = SeenExceptions(_REMEMBERED_ERRORS)
        self.open()

    def hold(self) -> None:
        with self.lock:
            self._holders += 1

    def release(self) -> None:
        """Tasks that share a session id share its recorder, so the last to leave closes it."""
        with self.lock:
            self._holders -= 1
            if self._holders <= 0:
                self.close()

    def close(self) -> None:
        with self.lock:
            if self.is_open:
                self.is_open = False
                self._on_close(self.id)

    def record(self, event: Any, turn: int | None = None) -> RawEvent | None:
        """A dict, or a typed event of `turn`. It is not looked at for a failure. Never raises."""
        try:
            fields = dict(event) if hasattr(event, "keys") else logged(event, turn)
            fields["type"] = str.__str__(fields["type"])  # takes a `StrEnum`, and only text
            fields = snapshot(fields)
            with self.lock:
                raw = self._numbered(fields) if self.is_open else None
                if raw:
                    self._follow_turns(fields)
                    self.context.service.record(self.id, raw, is_history=True)
                return raw
        except Exception as error:
            self.context.warn_once("an event could not be recorded", error)
            return None

    def record_history(self, events: Sequence[Mapping[str, Any]], kept: Container[int]) -> set[int]:
        """Search all for secrets, and record those at the places `kept`. Gives their `seq`s."""
        with self.lock:
            if not self.is_open:
                return set()
            numbered = list(filter(None, (self._numbered(dict(each)) for each in events)))
            self.context.service.learn_from(self.id, numbered, thorough=True)
            recorded = [raw for place, raw in enumerate(numbered) if place in kept]
            for raw in recorded:
                self.context.service.record(self.id, raw, is_history=True)
            return {raw.seq for raw in recorded}

    def record_for_host(self, event: Any, turn: int | None) -> None:
        """Like `record`, but a failure is packed."""
        try:
            with self.lock:
                raw = self.record(event, turn)
                if raw and raw.type in (EventType.TURN_START, EventType.TURN_END):
                    self.hosts_turn = as_integer(data_of(raw.parsed()).get("turn"))
                if raw and raw.type in FAILURE_TYPES and (trigger := self._trigger(raw)):
                    is_dated = hasattr(event, "keys") and "time" in event
                    self.context.report(trigger, raw, is_replayable=is_dated)
        except Exception as error:
            self.context.warn_once("a failure could not be packed", error)

    def start_turn(self) -> int:
        with self.lock:
            self._counters.last_turn = number = self._counters.last_turn + 1
            self.record(turn_start(number))
            return number

    def record_failure(self, event: Mapping[str, Any], error: ErrorInfo) -> CapsuleFuture:
        """Record a `tool/result` or `turn/end`, and pack it with the exception behind it."""
        with self.lock:
            settings = self.context.service.settings
            if not self.is_open and event_trigger(self.id, event, settings, 0):
                return self._too_late()
            raw = self.record(event)
            trigger = raw and self._trigger(raw)
            if not trigger:
                return NO_CAPSULE
            trigger = with_error(trigger, error)
            capsule = self.context.report(trigger, raw)
            if capsule is NO_CAPSULE:  # a turn that many later ones overtook looks like a replay
                capsule = self.context.report(evolve(trigger, turn=None), raw)
            return capsule

    def report(self, error: ErrorInfo, turn: int | None) -> CapsuleFuture:
        with self.lock:
            if not self.is_open:
                return self._too_late()
            time = unique_time(self.now_ms(), self._counters.last_error_time)
            self._counters.last_error_time = time
            fact = AgentErrored(self.id, time, error, turn)
            if self.context.service.settings.trigger_on_agent_error:
                return self.context.report(error_trigger(fact), None)
            self.context.service.handle(fact)  # the turn's own capsule may still use the stack
            return NO_CAPSULE

    def report_request(self, error: ErrorInfo, turn: int | None) -> CapsuleFuture:
        """The reports that name one turn share a capsule, so only its first request names it."""
        with self.lock:
            is_first, self._reported_turn = turn != self._reported_turn, turn
            capsule = self.report(error, turn if is_first else None)
            self.context.service.end_graces(self.id)
            return capsule

    def attempted(self, request: Hashable, attempt: FailedAttempt) -> None:
        with self.lock:
            if self.is_open:
                self.context.service.attempted(self.id, request, attempt)

    def request_ended(self, request: Hashable) -> None:
        self.context.service.request_ended(self.id, request)

    def now_ms(self) -> int:
        return self.context.clock.wall_ms()

    def _too_late(self) -> CapsuleFuture:
        self.context.warn_once("a failure gets no capsule, because its session is closed")
        return NO_CAPSULE

    def _trigger(self, raw: RawEvent) -> Trigger | None:
        return event_trigger(self.id, raw.parsed(), self.context.service.settings, self.now_ms())

    def _numbered(self, event: dict[str, Any]) -> RawEvent | None:
        numbering, seq = self._counters.events.assign(as_integer(event.get("seq")))
        if seq is None:
            return None
        time = as_integer(event.get("time"))
        raw = raw_event({**event, "seq": seq, "time": self.now_ms() if time is None else time})
        self._counters.events = numbering
        return raw

    def _follow_turns(self, event: dict[str, Any]) -> None:
        number = as_integer(data_of(event).get("turn"))
        if self.hosts_turn != self.open_turn:
            self.hosts_turn = None
        if event["type"] == EventType.TURN_START:
            self.open_turn = number
            self._counters.last_turn = max(self._counters.last_turn, number or 0)
        elif event["type"] == EventType.TURN_END and number == self.open_turn:
            self.open_turn = None
