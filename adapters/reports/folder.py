"""The capsules in a folder, and which of them are repeats of one failure."""

import re
from collections import defaultdict
from pathlib import Path

from attrs import evolve, frozen

from ...core.capsule.stored import known_time
from ...core.capsule.triggers import Trigger
from ...core.stack.error_info import ErrorInfo
from .reader import CapsuleError, read_failure, zip_files

_SUMMARY_CHARS = 2000

# Ids, placeholders' numbers, times and counts. A number of three digits may be an HTTP status.
_INCIDENTAL = re.compile(
    r"\b(?=[\w-]{0,64}\d)[0-9a-fA-F-]{8,64}\b|\b(?:req|call|msg)_\w+|(?<!\d)(?![1-5]\d\d\b)\d+"
)


@frozen
class Stored:
    path: Path
    failure: Trigger

    @property
    def time(self) -> int | None:
        return known_time(self.failure)

    @property
    def code(self) -> str | None:
        return self.failure.error.code if self.failure.error else None


def capsules_in(folder: Path) -> tuple[list[Stored], list[CapsuleError]]:
    """Newest first, after any that give no time; and why each other ZIP file is not among them."""
    found, refused = [], []
    for path in reversed(zip_files(folder)):
        try:
            found.append(Stored(path, _brief(read_failure(path))))
        except CapsuleError as error:
            refused.append(error)
    found.sort(key=lambda each: (each.time is not None, -(each.time or 0)))
    return found, refused


def _brief(failure: Trigger) -> Trigger:
    """A folder may hold thousands of capsules, and a message may have megabytes."""
    error = failure.error and ErrorInfo(code=failure.error.code)
    return evolve(failure, summary=failure.summary[:_SUMMARY_CHARS], error=error)


def grouped(capsules: list[Stored]) -> list[list[Stored]]:
    """Repeats have the same kind and code, and summaries that differ only in numbers and ids."""
    groups = defaultdict(list)
    for capsule in capsules:
        failure = capsule.failure
        groups[failure.kind, capsule.code, _INCIDENTAL.sub("0", failure.summary)].append(capsule)
    return list(groups.values())
