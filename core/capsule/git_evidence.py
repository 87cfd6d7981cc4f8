"""What git said about the workspace, and the capsule entries made from it."""

import re
from collections.abc import Mapping
from itertools import islice

from attrs import evolve, field, frozen

from ..redaction import cut_safely
from .entries import (
    GIT_BRANCH,
    GIT_COMMITS,
    GIT_FOLDER,
    GIT_HEAD,
    GIT_INDEX,
    GIT_STATUS,
    GIT_UNAVAILABLE,
    GIT_WORKING_TREE,
)
from .generated_files import is_lock_file
from .git_patch import FILE_CUT, FilePatch, cut_at_line_end, file_patches, shared_patch
from .git_status import UNTRACKED, changed_files, folded, renames
from .limits import MAX_STATUS_LINES
from .privacy.binary import without_data_urls
from .secret_files import is_secret_file, is_settings_file
from .sharing import fair_share

# The `Git` port names each output as its entry is named inside the git folder.
HEAD, BRANCH, STATUS, COMMITS, WORKING_TREE, INDEX = OUTPUT_NAMES = tuple(
    name.removeprefix(GIT_FOLDER)
    for name in (GIT_HEAD, GIT_BRANCH, GIT_STATUS, GIT_COMMITS, GIT_WORKING_TREE, GIT_INDEX)
)
# The index goes first: a secret file renamed there is still one in the working tree.
PATCH_NAMES = (INDEX, WORKING_TREE)
WITHHELD = b"[content withheld: this file holds secrets]\n"

# Git is read with the largest `maxGitBytes`, whatever the setting is. So the budget can be shared
# between files, and the same secrets are learnt under every budget.
READ_BYTES = 16 * 2**20

_SEARCHED_SETTINGS_BYTES = 4 * 2**20  # and as much of secret files
_SEARCHED_OTHER_BYTES = 2 * 2**20
_MOST_TRACKED_PATHS = 10_000
_LINES_PER_FOLDER = (1000, 100, 10)  # each is tried in turn, until the status fits
_INCOMPLETE = "incomplete: "
_MARK = re.compile(r"^\[(.*)\]$", re.MULTILINE)
_MARKS_REACH = 16 * 1024
_OF_ONE_FILE = (WITHHELD, FILE_CUT)
_HASH_LINE = re.compile(rb"\nindex .*")


@frozen
class GitOutput:
    """One command's output. `cut` is set at the budget; `problem` when it failed or hung.

    `note` says what else a reader must know to trust the content.
    """

    content: bytes = b""
    cut: bool = False
    problem: str | None = None
    note: str | None = None


@frozen
class GitEvidence:
    """An output for each of `OUTPUT_NAMES`, or the reason that there are none."""

    outputs: Mapping[str, GitOutput] = field(factory=dict)
    unavailable: str | None = None
    timed_out: bool = False
    """Whether any command hung."""
    uncut_patches: tuple[bytes, ...] | None = None
    """Changes that a cut patch leaves out. They are only searched for secrets."""

    @property
    def problem(self) -> str | None:
        """The first thing that went wrong."""
        problems = (output.problem for output in self.outputs.values())
        return self.unavailable or next(filter(None, problems), None)


@frozen
class GitEntries:
    """Capsule entries by name, and what they leave out that may teach a secret."""

    files: dict[str, bytes]
    withheld: tuple[bytes, ...] = ()
    """The hunks of secret files."""
    searched: bytes = b""
    """Of the patches that were cut, a part that does not depend on the budget."""

    @property
    def to_guess_in(self) -> bytes:
        """The patches but for lock files, whose many hashes take long to tell from passwords."""
        kept = (self.files.get(name, b"") for name in (GIT_INDEX, GIT_WORKING_TREE))
        files = (file for patch in (*kept, self.searched) for file in file_patches(patch))
        return b"".join(file.content for file in files if not all(map(is_lock_file, file.paths)))


def git_entries(evidence: GitEvidence, max_bytes: int | None = None) -> GitEntries:
    """The `git/` entries of a capsule, not yet redacted. Each has `max_bytes`, and then marks."""
    if evidence.unavailable is not None:
        reason = f"{evidence.unavailable}\n".encode(errors="replace")
        return GitEntries({GIT_UNAVAILABLE: reason})
    outputs = {
        name: evidence.outputs.get(name, GitOutput(problem="it was not collected"))
        for name in OUTPUT_NAMES
    }
    renamed = _renamed_secret_files(outputs[STATUS].content)
    files, withheld, searched = {}, list[bytes](), b""
    for name in (*PATCH_NAMES, HEAD, BRANCH, STATUS, COMMITS):
        output = outputs[name]
        content = output.content
        if name in PATCH_NAMES:
            content = without_data_urls(without_secret_files(content, renamed, withheld))
        if output.cut or output.problem:
            content = cut_at_line_end(content, len(content))
        budget = len(content) if max_bytes is None else max_bytes
        if name == STATUS and content.count(b"\n") > MAX_STATUS_LINES // 2:
            budget = min(budget, MAX_STATUS_LINES)  # so that it stays readable
        if len(content) > budget:
            searched += _searched(content) if name in PATCH_NAMES else b""
            content, output = _within(name, content, budget), evolve(output, cut=True)
        files[GIT_FOLDER + name] = content + _marks(output)
    share = fair_share(list(map(len, withheld)), _SEARCHED_SETTINGS_BYTES)
    return GitEntries(files, tuple(cut_safely(hunks, share + 1) for hunks in withheld), searched)


def marks_in(entry: str) -> list[str]:
    """What the end of a `git/` entry says about its being whole."""
    end = entry[-_MARKS_REACH:].replace("\r\n", "\n")
    return [mark[1] for mark in _MARK.finditer(end) if f"{mark[0]}\n".encode() not in _OF_ONE_FILE]


def problem_in(entry: str) -> str | None:
    """Why the command behind a `git/` entry failed or was ended."""
    problems = (each for each in marks_in(entry) if each.startswith(_INCOMPLETE))
    return next((each.removeprefix(_INCOMPLETE) for each in problems), None)


def tracked_changes(status: bytes) -> tuple[str, ...]:
    """The paths of the tracked files that have changed."""
    tracked = status.partition(b"\n?? ")[0]  # git lists them first
    changes = changed_files(tracked.decode("utf-8-sig", errors="replace"))
    paths = (change.path for change in changes if change.state != UNTRACKED)
    return tuple(islice(paths, _MOST_TRACKED_PATHS))


def without_secret_files(patch: bytes, renamed: set[str], withheld: list[bytes]) -> bytes:
    """Adds what it removes to `withheld`, and the other names of secret files to `renamed`."""
    pieces: list[bytes] = []
    for paths, header, hunks in file_patches(patch):
        if not any(path in renamed or is_secret_file(path) for path in paths):
            pieces += (header, hunks)
            continue
        renamed |= paths
        # With the hash of a short file, a reader could test guesses at its content.
        pieces.append(_HASH_LINE.sub(b"", header))
        if hunks:
            pieces.append(WITHHELD)
            withheld.append(hunks)
    return b"".join(pieces)


def _renamed_secret_files(status: bytes) -> set[str]:
    if b" -> " not in status:
        return set()
    return {new for old, new in renames(status.decode(errors="replace")) if is_secret_file(old)}


def _within(name: str, content: bytes, max_bytes: int) -> bytes:
    if name in PATCH_NAMES:
        return shared_patch(file_patches(content), max_bytes)
    for most_lines in _LINES_PER_FOLDER if name == STATUS else ():
        status = folded(content.decode(errors="surrogateescape"), most_lines)
        content = status.encode(errors="surrogateescape")
        if len(content) <= max_bytes:
            return content
    return cut_at_line_end(content, max_bytes)


def _searched(patch: bytes) -> bytes:
    settings, others = list[FilePatch](), list[FilePatch]()
    for file in file_patches(patch):
        (settings if any(map(is_settings_file, file.paths)) else others).append(file)
    first = shared_patch(settings, _SEARCHED_SETTINGS_BYTES)
    return first + shared_patch(others, _SEARCHED_OTHER_BYTES)


def _marks(output: GitOutput) -> bytes:
    marks = [output.note] if output.note else []
    if output.cut:
        marks.append("cut: the output passed maxGitBytes")
    if output.problem:
        marks.append(_INCOMPLETE + output.problem)
    return "".join(f"[{mark}]\n" for mark in marks).encode(errors="replace")
