"""What became of a failure that was to be packed."""

from enum import StrEnum
from pathlib import Path

from attrs import frozen

from .folder_budget import is_budgeted
from .triggers import Trigger


class Status(StrEnum):
    WRITTEN = "written"
    EXISTED = "existed"
    SKIPPED = "skipped"
    FAILED = "failed"


@frozen
class Outcome:
    """`summary` is redacted; `trigger` is not. A written capsule can have a `problem` too.

    `cause` is why a write has failed, without a path.
    """

    trigger: Trigger
    status: Status
    path: Path | None = None
    summary: str = ""
    problem: str | None = None
    folder: str | None = None
    cause: str = ""


class WarningDeduplicator:
    """Lets a folder's problem through once, and again only after a capsule there had none."""

    def __init__(self) -> None:
        self._warned_of: dict[str | None, set[Status]] = {}

    def warning_for(self, outcome: Outcome) -> str | None:
        warned_of = self._warned_of.pop(outcome.folder, set())
        is_new = outcome.status not in warned_of
        if outcome.problem is not None:
            warned_of.add(outcome.status)
        elif outcome.status is Status.WRITTEN:
            # Other kinds are still written to a full folder, so they prove nothing about it.
            warned_of &= set() if is_budgeted(outcome.trigger.kind) else {Status.SKIPPED}
        if warned_of:
            self._warned_of[outcome.folder] = warned_of
        return outcome.problem if is_new else None
