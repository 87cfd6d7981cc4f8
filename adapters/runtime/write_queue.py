"""Writes capsules on a thread of its own, so that recording never waits for git or the disk."""

import itertools
from collections.abc import Callable
from pathlib import Path

from ...core.capsule.evidence import Capture
from ...core.capsule.outcomes import Outcome, Status
from ...core.json_codec import as_text
from ...ports.inbound.capsules import NewWriter, Writer
from .folders import cause_of, output_folder
from .worker import Worker


class WriteQueue(Worker):
    """The captures that wait when a writer is made are its batch."""

    def __init__(self, new_writer: NewWriter) -> None:
        super().__init__("lifeline-capsules")
        self._new_writer = new_writer
        self._tickets = itertools.count()
        self._writer: Writer | None = None
        self._batch_end = -1

    def write(self, capture: Capture, done: Callable[[Outcome], None]) -> None:
        ticket = next(self._tickets)
        self.add(lambda: done(self._written(capture, ticket)))

    def _written(self, capture: Capture, ticket: int) -> Outcome:
        try:
            if self._writer is None or ticket > self._batch_end:
                self._writer, self._batch_end = self._new_writer(), next(self._tickets)
            return self._writer.write(capture)
        except BaseException as error:  # whatever it is, the host is waiting for an outcome
            cause = str(error) if isinstance(error, OSError) else type(error).__name__
            folder = _meant_folder(capture)
            problem = f"could not write a capsule to {folder}: {cause}"
            return Outcome(
                capture.trigger, Status.FAILED, None, "", problem, folder, cause_of(error)
            )
        finally:
            if ticket + 1 >= self._batch_end:  # it holds unredacted patches
                self._writer = None


def _meant_folder(capture: Capture) -> str:
    """The setting as it stands, if it names a home or a variable that is not there."""
    try:
        return str(output_folder(capture.settings, Path(as_text(capture.header.get("cwd")) or "")))
    except (OSError, ValueError):
        return capture.settings.output_dir
