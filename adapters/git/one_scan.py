"""In a large tree, looking at every file costs most. So the patch's scan also gives the status."""

import os
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from ...core.capsule.git_evidence import GitOutput
from .commands import NO_THREADS, PATCH, STATUS, UNSTAGED_LINE, UNTRACKED, Commands
from .processes import Child
from .short_status import Changes, missing_from, plain_changes, short_status

LARGE_INDEX_BYTES = 1 << 18  # some 2,500 files
SHARE_OF_TIME = 0.1
_MAX_PATHSPECS = 32  # git tries each on every file


def seems_large(folder: Path) -> bool:
    """A wrong guess costs only time."""
    for place in (folder, *folder.parents):
        with suppress(OSError):
            return os.stat(f"{place}/.git/index").st_size >= LARGE_INDEX_BYTES
    return False


@frozen
class Scanned:
    """What is None must be asked for in the ordinary way. `diffing` gives the patch."""

    diffing: Child | None = None
    status: GitOutput | None = None
    index: GitOutput | None = None


@frozen
class OneScan:
    """Gives up on any doubt, and at `deadline`, which leaves `git status` its time."""

    git: Commands
    deadline: float

    def run(self) -> Scanned:
        diffing = self.git.start("diff-files", "--raw", *PATCH, "--")
        # The scan uses every core and the patch only one, so the other commands run beside that.
        self.git.children.read_until(
            lambda: diffing.listing is not None or diffing.output is not None, self.deadline
        )
        # Of a conflict, git gives the listing in place of the patch.
        if diffing.listing is None or diffing.listing.startswith(b"::"):
            self.git.children.drop(diffing)
            return Scanned()
        listed = plain_changes(diffing.listing, b"MD")
        if listed is None:
            return Scanned(diffing)

        staging = self.git.start("diff-index", "--cached", "--raw", *PATCH, "HEAD", "--")
        others, heading = self.git.start(*UNTRACKED), self._status_of([b".git"])  # only the header
        index, untracked, header = self._whole_outputs(staging, others, heading)
        staged = plain_changes(staging.listing, b"MAD")
        if staged is None or not (index and untracked and header):
            return Scanned(diffing)
        unstaged = self._really_changed(listed, diffing)
        if unstaged is None:
            return Scanned(diffing, index=index)
        text = short_status(header.content, staged, unstaged, untracked.content)
        budget = self.git.max_bytes
        return Scanned(diffing, GitOutput(text[:budget], cut=len(text) > budget), index)

    def _really_changed(self, listed: Changes, diffing: Child) -> Changes | None:
        self.git.children.read_until(lambda: diffing.output is not None, self.deadline)
        if diffing.output is None or diffing.output.cut or diffing.output.problem:
            return None
        touched = missing_from(diffing.output.content, listed)
        if len(touched) > _MAX_PATHSPECS:
            return None
        if touched:  # such a file is clean unless, say, its line ends differ
            [verdict] = self._whole_outputs(self._status_of(touched))
            if verdict is None or UNSTAGED_LINE.search(verdict.content):
                return None
        return {path: letter for path, letter in listed.items() if path not in touched}

    def _status_of(self, paths: list[bytes]) -> Child:
        pathspecs = (f":(top,literal){os.fsdecode(path)}" for path in paths)
        return self.git.start(*NO_THREADS, *STATUS, "-uno", "--", *pathspecs)

    def _whole_outputs(self, *started: Child) -> list[GitOutput | None]:
        self.git.children.read_until(lambda: all(c.output for c in started), self.deadline)
        outputs = map(self.git.children.drop, started)
        return [None if output.cut or output.problem else output for output in outputs]
