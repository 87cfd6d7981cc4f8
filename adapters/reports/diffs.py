"""A capsule's patches, file by file, as a page lists them."""

import re
from collections.abc import Iterator

from attrs import frozen

from ...core.capsule.entries import GIT_INDEX, GIT_WORKING_TREE
from ...core.capsule.git_patch import FilePatch
from ...core.capsule.report import CapsuleReport
from .text import decoded, with_line_endings

PATCH_TITLES = {GIT_INDEX: "Staged", GIT_WORKING_TREE: "Not staged"}

_MOST_COLOURED_LINES = 200_000
_RUN = re.compile(r"(?:\+.*\n?)++|(?:-.*\n?)++|@.*\n?|(?:[^-+@\n].*\n?|\n)++")
_KINDS = {"+": "added", "-": "removed", "@": "hunk"}


@frozen
class FileDiff:
    """`number` counts from 1, through both patches."""

    number: int
    title: str
    paths: frozenset[str]
    stage: str
    header: str
    hunks: str
    is_coloured: bool

    @property
    def added(self) -> int:
        return self.hunks.count("\n+")

    @property
    def removed(self) -> int:
        return self.hunks.count("\n-")

    @property
    def changes_line_endings(self) -> bool:
        """Whether some lines of the file end in CRLF and others do not."""
        lines = sum(self.hunks.count(f"\n{mark}") for mark in "+- ")
        return 0 < self.hunks.count("\r\n") < lines

    def runs(self) -> Iterator[tuple[str, str]]:
        """Runs of lines, each with its kind."""
        hunks = with_line_endings(self.hunks) if self.changes_line_endings else self.hunks
        yield "meta", self.header
        for run in (each[0] for each in _RUN.finditer(hunks)) if self.is_coloured else [hunks]:
            yield _KINDS.get(run[:1], "") if self.is_coloured else "", run


def file_diffs(report: CapsuleReport) -> list[FileDiff]:
    staged: list[tuple[str, FilePatch]] = [
        (PATCH_TITLES[name], file)
        for name, files in report.file_patches.items()
        for file in files or ()
    ]
    is_coloured = sum(file.hunks.count(b"\n") for _, file in staged) <= _MOST_COLOURED_LINES
    return [
        FileDiff(
            number,
            _title(file),
            frozenset(file.paths),
            stage,
            decoded(file.header),
            decoded(file.hunks),
            is_coloured,
        )
        for number, (stage, file) in enumerate(staged, 1)
    ]


def _title(file: FilePatch) -> str:
    """Of a renamed file, the old name comes first."""
    paths = sorted(file.paths, key=lambda path: f"rename to {path}\n".encode() in file.header)
    return " → ".join(paths)
