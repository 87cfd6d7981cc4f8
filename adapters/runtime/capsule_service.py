"""Carries out the effects of the capsule and stall machines: timers, and captures to write."""

import threading
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial

from attrs import evolve

from ...core.capsule import machine, stall
from ...core.capsule.attempts import FailedAttempt, logged_attempt
from ...core.capsule.evidence import Capture
from ...core.capsule.facts import (
    AgentErrored,
    EventSeen,
    Fact,
    Host,
    RawEvent,
    SessionClosed,
    SessionOpened,
)
from ...core.capsule.outcomes import Outcome, Status
from ...core.capsule.privacy.memory import remember
from ...core.capsule.selection import select
from ...core.capsule.target import Target, target_of
from ...core.capsule.timeline import MAX_EVENT_BYTES, within_budget
from ...core.capsule.triggers import Kind, Trigger, error_trigger, event_trigger, stall_trigger
from ...core.capsule.window import EventWindow
from ...core.events import (
    FAILURE_TYPES,
    FRAGMENT_TYPES,
    REQUEST_END_TYPES,
    EventType,
    new_directory,
    requested_model,
)
from ...core.json_codec import as_text
from ...core.settings import CapsuleSettings
from ...ports.inbound.capsules import NewWriter
from ...ports.outbound.clock import Clock, Timer
from .open_session import OpenSession, RetriedRequest
from .secret_watch import SecretWatch
from .write_queue import WriteQueue

HISTORY_EVENTS = 5000

_MAX_CREDENTIALS = 256
_LOGGED_REQUEST = "logged"  # a session's log has one model request open at a time


class CapsuleService:
    """The `Capsules` port. `on_outcome` is called on the writing thread, which takes no lock.

    `explain` may know better than the log why an attempt was or was not retried.
    """

    def __init__(
        self,
        clock: Clock,
        new_writer: NewWriter,
        settings: CapsuleSettings,
        on_outcome: Callable[[Outcome], None],
        explain: Callable[[str, FailedAttempt], FailedAttempt] | None = None,
    ) -> None:
        self.host = Host()
        self._clock = clock
        self._settings = settings
        self._on_outcome = on_outcome
        self._explain = explain or (lambda session, attempt: attempt)
        self._queue = WriteQueue(new_writer)
        self._sessions: dict[str, OpenSession] = {}
        self._credentials: dict[str, None] = {}  # an ordered set
        self._lock = threading.RLock()

    @property
    def settings(self) -> CapsuleSettings:
        return self._settings

    @property
    def progress(self) -> int:
        return self._queue.started

    @property
    def history_size(self) -> int:
        return max(self._settings.max_events, HISTORY_EVENTS)

    def configure(self, settings: CapsuleSettings) -> None:
        with self._lock:
            before, self._settings = self._settings, settings
            for session in self._sessions.values():
                session.window.max_events = settings.max_events
                if settings.stalled_after_ms != before.stalled_after_ms:
                    for retrying in session.retrying.values():
                        self._step_stall(session, retrying, stall.LimitChanged())

    def handle(self, fact: Fact) -> None:
        with self._lock:
            match fact:
                case EventSeen(session, event):
                    self.record(session, event)
                case SessionOpened():
                    self._open(fact)
                case AgentErrored():
                    self._errored(fact)
                case SessionClosed(session):
                    self._close_session(session)

    def record(self, session_id: str, event: RawEvent, *, is_history: bool = False) -> None:
        if event.type in FRAGMENT_TYPES:
            return
        kept = _within_budget(event)
        with self._lock:
            session = self._session(session_id)
            if session.window.is_new(kept):
                session.secrets.add(event)  # first, in case a signal handler reports a failure
                session.window.add(kept)
                self._follow(session, kept)
            if not is_history and (trigger := self._trigger(session, event)):
                self._step(session, machine.FailureSeen(trigger), kept)

    def learn_from(self, session_id: str, events: Sequence[RawEvent], thorough: bool) -> None:
        with self._lock:
            self._session(session_id).secrets.pass_on(events, thorough=thorough)

    def withdraw(self, session_id: str, seqs: Container[int]) -> None:
        with self._lock:
            self._session(session_id).window.remove(seqs)

    def add_credentials(self, values: Iterable[str]) -> None:
        with self._lock:
            for value in values:
                remember(self._credentials, value, None, _MAX_CREDENTIALS)

    def report(self, trigger: Trigger, event: RawEvent | None, *, is_replayable: bool) -> bool:
        with self._lock:
            session = self._session(trigger.session_id)
            at = event and _within_budget(event)
            return self._step(session, machine.FailureSeen(trigger), at, is_replayable)

    def attempted(self, session_id: str, request: Hashable, attempt: FailedAttempt) -> None:
        with self._lock:
            session = self._session(session_id)
            session.attempts, session.target = session.attempts.including(attempt), attempt.target
            if attempt.retry is None:
                self.request_ended(session_id, request)
                return
            new = RetriedRequest(stall.Watch(attempt, attempt))
            retrying = session.retrying.setdefault(request, new)
            self._step_stall(session, retrying, stall.Retried(attempt))

    def request_ended(self, session_id: str, request: Hashable) -> None:
        with self._lock:
            session = self._sessions.get(session_id)
            if session and (retrying := session.retrying.pop(request, None)):
                self._step_stall(session, retrying, stall.RequestEnded())

    def settled(self) -> Future[bool]:
        done: Future[bool] = Future()
        done.set_running_or_notify_cancel()
        with self._lock:
            whole = not any(session.awaiting for session in self._sessions.values())
            self._queue.add(partial(done.set_result, whole))
        return done

    def end_graces(self, session_id: str | None = None) -> None:
        with self._lock:
            for session in list(self._sessions.values()):
                if session_id in (None, session.id):
                    self._end_graces(session)

    def close(self) -> Future[bool]:
        with self._lock:
            for session_id in list(self._sessions):
                self._close_session(session_id)
            return self.settled()

    def is_writing_thread(self) -> bool:
        return self._queue.is_current_thread()

    def _session(self, session_id: str) -> OpenSession:
        session = self._sessions.get(session_id)
        if session is None:
            window, secrets = EventWindow(self._settings.max_events), SecretWatch(self._queue)
            session = OpenSession(session_id, {"id": session_id}, window, secrets)
            self._sessions[session_id] = session
        return session

    def _open(self, fact: SessionOpened) -> None:
        session = self._session(fact.session)
        session.header = {"id": fact.session, **fact.header}
        # A subagent's report may quote what it has read, and its task what its parent has.
        if parent := self._sessions.get(as_text(fact.header.get("parentSession")) or ""):
            parent.secrets.flush()
            session.secrets.memory.share_values_of(parent.secrets.memory)
        for event in fact.history:
            self.record(fact.session, event, is_history=True)
        # After a crash DSH ends the open turn as it resumes, so this failure never comes live.
        for last in fact.history[-1:]:
            if last.type == EventType.TURN_END and last.seq >= fact.inherited:
                trigger = self._trigger(session, last)
                if trigger and trigger.kind is Kind.TURN_INTERRUPTED:
                    self._step(session, machine.FailureSeen(trigger), last)

    def _close_session(self, session_id: str) -> None:
        if session := self._sessions.get(session_id):
            self._end_graces(session)
            for request in list(session.retrying):
                self.request_ended(session_id, request)
            if "parentSession" in session.header:
                session.secrets.flush()
            self._sessions.pop(session_id, None)

    def _end_graces(self, session: OpenSession) -> None:
        for capture, _ in list(session.awaiting.values()):
            self._end_grace(session, capture.trigger)

    def _trigger(self, session: OpenSession, event: RawEvent) -> Trigger | None:
        if event.type not in FAILURE_TYPES:
            return None
        return event_trigger(session.id, event.parsed(), self._settings, self._clock.wall_ms())

    def _errored(self, fact: AgentErrored) -> None:
        session = self._session(fact.session)
        trigger = error_trigger(evolve(fact, time=session.unique_time(Kind.AGENT_ERROR, fact.time)))
        self._step(session, machine.FailureSeen(trigger, self._settings.trigger_on_agent_error))

    def _follow(self, session: OpenSession, event: RawEvent) -> None:
        """Take from a new event where the session works, and how its model request is doing."""
        if event.type == EventType.DIRECTORY_CHANGE:
            session.working_directory = new_directory(event.parsed())
        if event.type == EventType.REQUEST_HEADER:
            route, model = requested_model(event.parsed())
            told = target_of(route, model, self.host.endpoints.get(str(route)))
            if told != Target(session.target.route, session.target.model):  # which knows more
                session.target = told
        if event.type in (EventType.RETRY, EventType.TURN_END):
            attempt = logged_attempt(event.parsed(), self._clock.wall_ms(), session.target)
            if attempt and not session.attempts.has_given_up_like(attempt):
                self.attempted(session.id, _LOGGED_REQUEST, self._explain(session.id, attempt))
        if event.type in REQUEST_END_TYPES:
            self.request_ended(session.id, _LOGGED_REQUEST)

    def _step_stall(
        self, session: OpenSession, retrying: RetriedRequest, event: stall.Input
    ) -> None:
        with self._lock:
            limit_ms, now_ms = self._settings.stalled_after_ms, self._clock.wall_ms()
            retrying.watch, effects = stall.step(retrying.watch, event, limit_ms, now_ms)
            for effect in effects:
                match effect:
                    case stall.SetDeadline(delay_ms):
                        passed = partial(self._deadline_passed, session, retrying)
                        retrying.deadline = self._call_after(delay_ms, passed)
                    case stall.CancelDeadline() if retrying.deadline:
                        retrying.deadline.cancel()
                    case stall.ReportStall(time, latest, waiting):
                        time = session.unique_time(Kind.RETRY_STALLED, time)
                        trigger = stall_trigger(session.id, time, limit_ms, latest, waiting)
                        self._step(session, machine.FailureSeen(trigger))

    def _deadline_passed(self, session: OpenSession, retrying: RetriedRequest) -> None:
        with self._lock:
            every = (each for s in self._sessions.values() for each in s.retrying.values())
            others = tuple(each.watch for each in every if each is not retrying)
            self._step_stall(session, retrying, stall.DeadlinePassed(others))

    def _step(
        self,
        session: OpenSession,
        event: machine.Input,
        at: RawEvent | None = None,
        is_replayable: bool = True,
    ) -> bool:
        capture_of = partial(self._capture, session, at, is_replayable)
        with self._lock:
            while session.ended_writes:
                session.ledger, _ = machine.step(session.ledger, session.ended_writes.popleft())
            session.ledger, effects = machine.step(session.ledger, event)
            for effect in effects:
                trigger = effect.trigger
                match effect:
                    case machine.StartGrace():
                        end = partial(self._end_grace, session, trigger)
                        timer = self._call_after(machine.TURN_END_GRACE_MS, end)
                        session.awaiting[trigger.turn] = capture_of(trigger), timer
                    case machine.CancelGrace():
                        session.awaiting.pop(trigger.turn)[1].cancel()
                    case machine.Pack() if isinstance(event, machine.GraceEnded):
                        capture, timer = session.awaiting.pop(trigger.turn)
                        timer.cancel()
                        self._pack(session, capture)
                    case machine.Pack():
                        self._pack(session, capture_of(trigger))
            return bool(effects)

    def _call_after(self, delay_ms: int, callback: Callable[[], None]) -> Timer:
        return self._clock.call_at(self._clock.monotonic_ms() + delay_ms, callback)

    def _end_grace(self, session: OpenSession, trigger: Trigger) -> None:
        self._step(session, machine.GraceEnded(trigger))

    def _capture(
        self, session: OpenSession, at: RawEvent | None, is_replayable: bool, trigger: Trigger
    ) -> Capture:
        events = select(session.window.up_to(at), trigger, self._settings.max_events)
        return Capture(
            trigger,
            self._settings,
            session.header,
            events.timeline,
            session.attempts.of(trigger.turn),
            self.host,
            session.moved_to,
            session.secrets.memory,
            quoted=events.quoted,
            target=session.target,
            is_replayable=is_replayable,
            credentials=tuple(self._credentials),
        )

    def _pack(self, session: OpenSession, capture: Capture) -> None:
        for each in list(self._sessions.values()):
            if each.secrets.memory.shares_values_with(session.secrets.memory):
                each.secrets.flush()
        # Not by its id: by the end of the write, that may belong to a reopened session.
        self._queue.write(capture, partial(self._written, session))

    def _written(self, session: OpenSession, outcome: Outcome) -> None:
        written = outcome.status in (Status.WRITTEN, Status.EXISTED)
        session.ended_writes.append(machine.WriteEnded(outcome.trigger, written))
        self._on_outcome(outcome)


def _within_budget(event: RawEvent) -> RawEvent:
    return within_budget(event) if len(event.json) > MAX_EVENT_BYTES else event
