"""Runs session logs through the same capsule service as the live plugin."""

import os
from collections.abc import Callable, Iterable, Sequence

from attrs import define, evolve

from ....core.capsule.evidence import Capture
from ....core.capsule.facts import Host, RawEvent
from ....core.capsule.outcomes import Outcome
from ....core.json_codec import as_text
from ....core.settings import CapsuleSettings
from ....ports.inbound.capsules import NewWriter, Writer
from ...manual_clock import ManualClock
from ...runtime.folders import output_folder
from ...wiring import capsule_service
from .problems import Problem, Report
from .reader import SessionLog
from .source import LogSource

# Reading is far quicker than writing, so it waits this often for the captures in the queue.
FACTS_BETWEEN_WAITS = 128


def pack_logs(
    logs: Iterable[SessionLog],
    new_writer: NewWriter,
    settings: CapsuleSettings,
    on_outcome: Callable[[Outcome], None],
    report: Report,
) -> None:
    shared = _OneReadingPerWorkspace(new_writer)
    for log in logs:
        _pack_log(log, shared, settings, on_outcome, report)


def _pack_log(
    log: SessionLog,
    writer: Writer,
    settings: CapsuleSettings,
    on_outcome: Callable[[Outcome], None],
    report: Report,
) -> None:
    cwd, folder = as_text(log.header.get("cwd")) or "", output_folder(settings)
    is_moved = not folder.is_absolute() and not (os.path.isabs(cwd) and os.path.isdir(cwd))
    if is_moved:
        settings = evolve(settings, output_dir=str(folder.absolute()))
    clock = ManualClock(wall_ms=0, auto_advance=False)
    failures = 0

    def done(outcome: Outcome) -> None:
        nonlocal failures
        failures += 1
        on_outcome(outcome)

    service = capsule_service(clock, lambda: writer, settings, done)
    service.host = Host("DeepSeek Harness")

    def learn(events: Sequence[RawEvent], thorough: bool) -> None:
        service.settled().result()  # so that only one batch waits in memory
        service.learn_from(log.session_id, events, thorough)

    source = LogSource(log, clock, settings, report, learn)
    try:
        for count, fact in enumerate(source.facts(), 1):
            service.handle(fact)
            if count % FACTS_BETWEEN_WAITS == 0:
                service.settled().result()
    finally:
        service.close().result()
    if is_moved and failures:
        message = f"the session's folder is not here, so its capsules are in {folder}, without git"
        report(Problem(log.name, message, is_error=False))


@define
class _OneReadingPerWorkspace:
    """The failures are all in the past, so reading git again for each would add nothing."""

    new_writer: NewWriter
    writer: Writer | None = None
    workspace: object = None

    def write(self, capture: Capture) -> Outcome:
        if self.writer is None or capture.header.get("cwd") != self.workspace:
            self.writer, self.workspace = self.new_writer(), capture.header.get("cwd")
        return self.writer.write(capture)
