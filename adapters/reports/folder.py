"""Finds the capsules in folders, and reads what a list needs of each."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from ...core.capsule.file_name import is_capsule_name
from ...core.capsule.grouping import Fingerprint
from ...core.capsule.stored import known_time
from ...core.capsule.triggers import Trigger
from ...core.stack.error_info import ErrorInfo
from .reader import CapsuleError, is_other_zip, read_fingerprinted

_SUMMARY_CHARS = 2000
_SKIPPED_FOLDERS = (".git", "node_modules", "__MACOSX")


@frozen
class Stored:
    path: Path
    failure: Trigger
    fingerprint: Fingerprint

    @property
    def time(self) -> int | None:
        return known_time(self.failure)

    @property
    def code(self) -> str | None:
        return self.failure.error.code if self.failure.error else None


def zip_files(folder: Path) -> list[Path]:
    """The ZIP files directly in `folder`, without links."""
    return _listing(folder)[0]


def capsule_files(paths: Iterable[Path], refused: list[CapsuleError]) -> list[Path]:
    """Each file once. Below a folder's top, a ZIP that is plainly something else is passed over."""
    found: dict[str, Path] = {}
    for path in paths:
        real = os.path.realpath(path)  # no link is followed below it
        for file in _in_tree(path, refused) if path.is_dir() else [path]:
            found.setdefault(os.path.join(real, *file.parts[len(path.parts) :]), file)
    return list(found.values())


def read_all(files: Sequence[Path], refused: list[CapsuleError]) -> list[Stored]:
    """Newest first, after any that give no time."""
    found = []
    for path in reversed(files):
        try:
            failure, fingerprint = read_fingerprinted(path)
        except CapsuleError as error:
            refused.append(error)
        else:
            found.append(Stored(path, _brief(failure), fingerprint))
    return sorted(found, key=lambda each: (each.time is not None, -(each.time or 0)))


def without_copies(capsules: Iterable[Stored]) -> list[Stored]:
    """The name that a capsule is written with belongs to one failure, so only a copy shares it."""
    first: dict[object, Stored] = {}
    for each in capsules:
        name = each.path.name
        first.setdefault((name, each.failure.summary) if is_capsule_name(name) else each.path, each)
    return list(first.values())


def _in_tree(top: Path, refused: list[CapsuleError]) -> Iterator[Path]:
    files, waiting = _listing(top)
    yield from files
    while waiting:
        folder = waiting.pop()
        try:
            files, subfolders = _listing(folder)
        except OSError as error:
            refused.append(CapsuleError(folder, error.strerror or str(error)))
            continue
        yield from (file for file in files if is_capsule_name(file.name) or not is_other_zip(file))
        waiting += subfolders


def _listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its ZIP files and its subfolders, without links."""
    files, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and entry.name not in _SKIPPED_FOLDERS:
                folders.append(entry.name)
            elif entry.name.lower().endswith(".zip") and entry.is_file(follow_symlinks=False):
                files.append(entry.name)
    return [folder / name for name in sorted(files)], [folder / name for name in sorted(folders)]


def _brief(failure: Trigger) -> Trigger:
    """A folder may hold thousands of capsules, and a message may have megabytes."""
    error = failure.error and ErrorInfo(failure.error.name, failure.error.code)
    return evolve(failure, summary=failure.summary[:_SUMMARY_CHARS], error=error)
