"""Which git commands give the evidence, and in what order."""

import os
import re
import time
from pathlib import Path

from attrs import evolve

from ...core.capsule.git_evidence import GitEvidence, GitOutput
from . import safety
from .processes import Child, Children

_LOG = (
    *("log", "-5", "--format=%H %aI %s", "--encoding=UTF-8"),
    *("--no-show-signature", "--no-notes", "--no-decorate", "--no-color"),
    *("--ignore-missing", "HEAD", "--"),
)
_STATUS = ("status", "--porcelain", "--branch", "-uall", safety.SKIP_SUBMODULE_CONTENT)
# The patch takes longest. With few cores, threads for the status would only slow it down.
_STATUS_THREADS = ("-c", "core.preloadIndex=false") if (os.cpu_count() or 1) <= 2 else ()
_PATCH = (
    *("--patch", "--find-renames", "--ita-invisible-in-index", *safety.PATCH_OPTIONS),
    "--full-index",  # to shorten an id, git lists a folder of loose objects for each file
)
_MAX_FILTER_LIST_BYTES = 1 << 16
_STATUS_SHARE_OF_TIME = 0.7

_BRANCH = re.compile(rb"## (?:No commits yet on )?(?:HEAD \(no branch\)|(\S+?))(?:\.\.\..*)?\n")
_STAGED = re.compile(rb"\n[^ ?]")
_UNSTAGED = re.compile(rb"\n.[^ ?]")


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
                command = [program, "-C", str(folder), *safety.OPTIONS]
                evidence = _Reading(children, command, max_bytes, self._timeout_s).evidence()
                return evolve(evidence, timed_out=children.any_hung)
        except (OSError, ValueError) as error:
            return GitEvidence(unavailable=f"git could not be started: {error}")


class _Reading:
    """Starting git costs more than most commands do, so the log also gives the head, and the
    status also gives the branch and tells whether anything is staged."""

    def __init__(
        self, children: Children, command: list[str], max_bytes: int, timeout_s: float
    ) -> None:
        self._children = children
        self._command = command
        self._environment = safety.environment()
        self._max_bytes = max_bytes
        now = time.monotonic()
        self._deadline = now + timeout_s
        # A status that drowns in untracked files leaves time for the commands that wait for it.
        self._status_deadline = now + timeout_s * _STATUS_SHARE_OF_TIME

    def evidence(self) -> GitEvidence:
        listing = self._start(*safety.LIST_FILTERS, max_bytes=_MAX_FILTER_LIST_BYTES)
        logging = self._start(*_LOG)  # reads no file of the working tree, so it runs no filter
        filters = self._wait(listing)
        if filters.cut or listing.exit_code not in (0, 1):  # 1 means that there are none
            return GitEvidence(unavailable=filters.problem or "git has too many filters to disable")
        blanks = safety.blank_filters(filters.content)
        self._command += blanks

        paths = safety.UNFILTERED_FILES if blanks else ()
        diffing = self._start("diff-files", *_PATCH, "--", *paths)
        scanning = self._start(*_STATUS_THREADS, *_STATUS)
        status = self._children.wait(scanning, self._status_deadline)
        log = self._wait(logging)
        if status.problem and log.problem:
            return GitEvidence(unavailable=log.problem)
        branch = self._branch(status)
        index = self._index_patch(status, log)
        patch = self._wait(diffing)
        return GitEvidence(
            {
                "head.txt": _head(log),
                "branch.txt": branch,
                "status.txt": status,
                "recent-commits.txt": log,
                "working-tree.patch": _noting_filtered_files(patch, status) if blanks else patch,
                "index.patch": index,
            }
        )

    def _branch(self, status: GitOutput) -> GitOutput:
        if header := _BRANCH.match(status.content):
            branch = GitOutput(header[1] + b"\n" if header[1] else b"")
        else:
            branch = self._wait(self._start("branch", "--show-current"))
        return branch if branch != GitOutput() else GitOutput(note="detached HEAD")

    def _index_patch(self, status: GitOutput, log: GitOutput) -> GitOutput:
        # Untracked files come last, so a status that was cut among them lists all that is staged.
        lists_tracked = not (status.cut or status.problem) or b"\n?? " in status.content
        if lists_tracked and not _STAGED.search(status.content):
            return GitOutput()
        base = "HEAD"
        if log == GitOutput():  # no commits: the empty tree, whose id depends on the hash in use
            empty_tree = self._wait(self._start("hash-object", "-t", "tree", "--stdin"))
            if empty_tree.problem:
                return empty_tree
            base = empty_tree.content.decode().strip()
        return self._wait(self._start("diff-index", "--cached", *_PATCH, base, "--"))

    def _start(self, *arguments: str, max_bytes: int | None = None) -> Child:
        command = [*self._command, *arguments]
        return self._children.start(command, self._environment, max_bytes or self._max_bytes)

    def _wait(self, child: Child) -> GitOutput:
        return self._children.wait(child, self._deadline)


def _head(log: GitOutput) -> GitOutput:
    commit, whole, _ = log.content.partition(b" ")
    if whole:
        return GitOutput(commit + b"\n")
    return log if log != GitOutput() else GitOutput(note="no commits yet")


def _noting_filtered_files(patch: GitOutput, status: GitOutput) -> GitOutput:
    shown = (b"\n" + patch.content).count(b"\ndiff --")
    if patch.cut or patch.problem or shown >= len(_UNSTAGED.findall(status.content)):
        return patch
    return evolve(patch, note="files with a filter attribute are left out; status.txt names them")
