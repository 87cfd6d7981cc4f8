"""Which git commands give the evidence, and in what order."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from ...core.capsule import git_evidence as names
from ...core.capsule.git_evidence import GitEvidence, GitOutput
from ...core.capsule.git_patch import merged
from . import safety
from .commands import (
    LARGE_FILE_BYTES,
    LOG,
    NO_LARGE_FILES,
    NOT_GENERATED,
    PATCH,
    STAGED_LINE,
    STATUS,
    UNSTAGED_LINE,
    Commands,
)
from .processes import TIMED_OUT, Child, Children

_MAX_FILTER_LIST_BYTES = 1 << 16
_STATUS_SHARE_OF_TIME = 0.7
_GONE = "the folder no longer exists, or is on another machine"
_BY_FOLDER = "there are very many untracked files, so a new folder has one line"
_NARROWED = "generated files may be left out, and files over 1 MiB may count as binary"

_BRANCH = re.compile(rb"## (?:No commits yet on )?(?:HEAD \(no branch\)|(\S+?))(?:\.\.\..*)?\n")


class SubprocessGit:
    """`Git` through the `git` program. One `read` takes at most about `timeout_s`."""

    def __init__(self, timeout_s: float = 10) -> None:
        self._timeout_s = timeout_s

    def read(self, folder: Path, max_bytes: int) -> GitEvidence:
        program = safety.find_git()
        if program is None:
            return GitEvidence(unavailable="git is not installed, or is not on the PATH")
        try:
            with Children() as children:
                prefix = [program, "-C", str(folder), *safety.OPTIONS]
                git = Commands(children, prefix, safety.environment(), max_bytes)
                evidence = _Reading(git, self._timeout_s).evidence()
                timed_out = children.any_hung
        except (OSError, ValueError) as error:
            return GitEvidence(unavailable=f"git could not be started: {error}")
        if "cannot change to" in (evidence.unavailable or "") and not os.path.exists(folder):
            return GitEvidence(unavailable=_GONE)
        return evolve(evidence, timed_out=timed_out)


class _Reading:
    """Starting git costs more than most commands do, so the log also gives the head, and the
    status also gives the branch and tells whether anything is staged."""

    def __init__(self, git: Commands, timeout_s: float) -> None:
        self._git = git
        now = time.monotonic()
        self._deadline = now + timeout_s
        # A status that drowns in untracked files leaves time for the commands that wait for it.
        self._status_deadline = now + timeout_s * _STATUS_SHARE_OF_TIME

    def evidence(self) -> GitEvidence:
        listing = self._git.start(*safety.LIST_FILTERS, max_bytes=_MAX_FILTER_LIST_BYTES)
        logging = self._git.start(*LOG)  # reads no file of the working tree, so it runs no filter
        filters = self._wait(listing)
        if filters.cut or listing.exit_code not in (0, 1):  # 1 means that there are none
            return GitEvidence(unavailable=filters.problem or "git has too many filters to disable")
        blanks = safety.blank_filters(filters.content)
        self._git.prefix += blanks

        files = safety.UNFILTERED_FILES if blanks else ()
        diffing = self._git.start("diff-files", *PATCH, "--", *files)
        status = self._git.children.wait(self._git.start(*STATUS, "-uall"), self._status_deadline)
        log = self._wait(logging)
        if status.problem and log.problem:
            return GitEvidence(unavailable=log.problem)
        branch = self._branch(status)
        index = self._index_patch(status, log)
        patch = self._narrowed(self._wait(diffing), ("diff-files",), files)
        status = self._by_folder(status)
        return GitEvidence(
            {
                names.HEAD: _head(log),
                names.BRANCH: branch,
                names.STATUS: status,
                names.COMMITS: log,
                names.WORKING_TREE: _noting_filtered_files(patch, status) if blanks else patch,
                names.INDEX: index,
            }
        )

    def _by_folder(self, status: GitOutput) -> GitOutput:
        """Where there were too many untracked files to list, git need not enter their folders."""
        if not status.cut and status.problem != TIMED_OUT:
            return status
        brief = self._wait(self._git.start(*STATUS, "-unormal"))
        return status if brief.problem else evolve(brief, cut=status.cut, note=_BY_FOLDER)

    def _narrowed(self, patch: GitOutput, diff: Sequence[str], files: Sequence[str]) -> GitOutput:
        """Where git was ended, the files that it never came to may be those that matter."""
        if not patch.cut or self._git.max_bytes <= LARGE_FILE_BYTES:
            return patch
        pathspecs = (*(files or [":/"]), *NOT_GENERATED)
        narrow = self._wait(self._git.start(*NO_LARGE_FILES, *diff, *PATCH, "--", *pathspecs))
        if narrow.problem:
            return patch
        content = narrow.content if narrow.cut else merged(narrow.content, patch.content)
        return GitOutput(content[: self._git.max_bytes], cut=True, note=_NARROWED)

    def _branch(self, status: GitOutput) -> GitOutput:
        if header := _BRANCH.match(status.content):
            branch = GitOutput(header[1] + b"\n" if header[1] else b"")
        else:
            branch = self._wait(self._git.start("branch", "--show-current"))
        return branch if branch != GitOutput() else GitOutput(note="detached HEAD")

    def _index_patch(self, status: GitOutput, log: GitOutput) -> GitOutput:
        # Untracked files come last, so a status that was cut among them lists all that is staged.
        lists_tracked = not (status.cut or status.problem) or b"\n?? " in status.content
        if lists_tracked and not STAGED_LINE.search(status.content):
            return GitOutput()
        base = "HEAD"
        if log == GitOutput():  # no commits: the empty tree, whose id depends on the hash in use
            empty_tree = self._wait(self._git.start("hash-object", "-t", "tree", "--stdin"))
            if empty_tree.problem:
                return empty_tree
            base = empty_tree.content.decode().strip()
        diff = ("diff-index", "--cached", base)
        return self._narrowed(self._wait(self._git.start(*diff, *PATCH, "--")), diff, ())

    def _wait(self, child: Child) -> GitOutput:
        return self._git.children.wait(child, self._deadline)


def _head(log: GitOutput) -> GitOutput:
    commit, whole, _ = log.content.partition(b" ")
    if whole:
        return GitOutput(commit + b"\n")
    return log if log != GitOutput() else GitOutput(note="no commits yet")


def _noting_filtered_files(patch: GitOutput, status: GitOutput) -> GitOutput:
    shown = (b"\n" + patch.content).count(b"\ndiff --")
    if patch.cut or patch.problem or shown >= len(UNSTAGED_LINE.findall(status.content)):
        return patch
    return evolve(patch, note="files with a filter attribute are left out; status.txt names them")
