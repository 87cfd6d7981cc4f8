"""What all the sessions of one `FailureCapsules` share, and the way back for each outcome."""

import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from contextvars import Context
from functools import partial
from pathlib import Path
from typing import Any

from ...core.capsule.facts import Host, RawEvent, SessionClosed
from ...core.capsule.identity import failure_id
from ...core.capsule.outcomes import Outcome, Status, WarningDeduplicator
from ...core.capsule.triggers import Trigger
from ...core.printable import one_line
from ...core.settings import CapsuleSettings
from ...events import CapsuleWritten
from ...ports.outbound import Clock, FileSystem, Git
from ..runtime.folder_sizes import FolderSizes
from ..runtime.worker import Worker
from ..wiring import capsule_service, capsule_writer, default_clock
from .capsule_future import NO_CAPSULE, CapsuleFuture
from .notifier import LOG, Notifier
from .process_hooks import at_exit
from .waiting import wait, wait_async

Listener = Callable[[CapsuleWritten], object]

STUCK_S = 30.0  # a thread that begins no new job for this long is not waited for


class CapsuleContext:
    def __init__(
        self,
        settings: CapsuleSettings,
        *,
        clock: Clock | None,
        files: FileSystem | None,
        git: Git | None,
        host: Host,
        listener: Listener | None,
        secrets: tuple[str, ...],
    ) -> None:
        self.notifier = Notifier(secrets, lambda: self.service.settings.redact_patterns)
        self._own_clock = clock
        self._new_writer = partial(capsule_writer, files, git, secrets, folder_sizes=FolderSizes())
        self._host = host
        self._listener = listener
        self._warnings = WarningDeduplicator()
        self._faults: set[tuple[str, type]] = set()
        self.start(settings)
        at_exit(self, CapsuleContext.flush)

    def start(self, settings: CapsuleSettings) -> None:
        """Make all that a forked child must not inherit: locks, threads and queued capsules."""
        self.clock = default_clock() if self._own_clock is None else self._own_clock
        new_writer = partial(self._new_writer, clock=self.clock)
        self.service = capsule_service(self.clock, new_writer, settings, self._done)
        self.service.host = self._host
        self.paths: list[Path] = []
        # A slow listener must hold up no capsule, and a stuck one must not hold up the exit.
        self._announcer = Worker("lifeline-listener", daemon=True)
        self._stuck_at: dict[str, int] = {}
        self._pending: dict[Hashable, CapsuleFuture] = {}

    def report(
        self, trigger: Trigger, event: RawEvent | None, *, is_replayable: bool = False
    ) -> CapsuleFuture:
        """The caller holds its session's lock."""
        key, new = (trigger.session_id, failure_id(trigger)), CapsuleFuture()
        future = self._pending.setdefault(key, new)
        if self.service.report(trigger, event, is_replayable=is_replayable) or future is not new:
            return future
        self._pending.pop(key, None)
        return NO_CAPSULE

    def close_session(self, session_id: str) -> None:
        self.service.handle(SessionClosed(session_id))

    def flush(self, timeout_s: float | None = None) -> bool:
        return all(wait(*each) for each in self._unfinished(timeout_s))

    async def flush_async(self, timeout_s: float | None = None) -> bool:
        for each in self._unfinished(timeout_s):
            if not await wait_async(*each):
                return False
        return True

    def warn_once(self, what: str, error: Exception | None = None) -> None:
        """Nothing is raised into the host, and a fault may recur at every event."""
        if (what, type(error)) not in self._faults:
            self._faults.add((what, type(error)))
            if error is None:
                LOG.warning("%s", what)
            else:
                self.notifier.warn_of(what, error)

    def _unfinished(self, timeout_s: float | None) -> Iterator[tuple[Future[Any], Iterator[float]]]:
        """What a flush waits for in turn, and how long. No thread waits for itself."""
        deadline = None if timeout_s is None else time.monotonic() + timeout_s
        self.service.end_graces()
        if not self.service.is_writing_thread():
            timeouts = self._timeouts(deadline, "writer", lambda: self.service.progress)
            yield self.service.settled(), timeouts
        if not self._announcer.is_current_thread():
            timeouts = self._timeouts(deadline, "listener", lambda: self._announcer.started)
            yield self._announcer.caught_up(), timeouts

    def _timeouts(
        self, deadline: float | None, thread: str, progress: Callable[[], int]
    ) -> Iterator[float]:
        """A thread that is still in the job on which it was given up is not waited for again."""
        if deadline is not None:
            yield max(deadline - time.monotonic(), 0)
            return
        before = self._stuck_at.get(thread)
        while (now := progress()) != before:
            before = now
            yield STUCK_S
        self._stuck_at[thread] = now

    def _done(self, outcome: Outcome) -> None:
        trigger, path = outcome.trigger, outcome.path
        if path is not None:
            self.paths.append(path)
        future = self._pending.pop((trigger.session_id, failure_id(trigger)), None)
        context = future.context if future else Context()
        self._announcer.add(partial(context.run, self._announce, outcome))
        if future:
            future.set_result(path)

    def _announce(self, outcome: Outcome) -> None:
        trigger, path = outcome.trigger, outcome.path
        if warning := self._warnings.warning_for(outcome):
            LOG.warning("%s", one_line(warning))
        if path is not None and outcome.status is Status.WRITTEN:
            LOG.info("wrote %s: %s", one_line(str(path)), one_line(outcome.summary))
            written = CapsuleWritten(path, trigger.session_id, trigger.kind.value, outcome.summary)
            self.notifier.emit(self._listener, written)
