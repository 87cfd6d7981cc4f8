"""Finds the session logs in files, export ZIPs, folders and whole DSH homes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath, PurePosixPath

from attrs import frozen

from ...archives import ZIP_MAGIC, magic_of, open_zip
from .problems import Problem, Report, cause_of
from .stores import UNREADABLE_STORE, is_database, is_store, stores_around

_CANONICAL = re.compile(r"session(?:\.v(\d{1,9}))?\.jsonl(?:\.zstd?)?")
_LOG_SUFFIXES = (".jsonl", ".jsonl.zstd", ".jsonl.zst")
_SKIPPED_FOLDERS = (".git", "node_modules", "__MACOSX")


@frozen
class LogFile:
    """A file, or a `member` of a ZIP. One that is a `guess` may be any JSON-lines file."""

    path: Path
    size: int
    member: str | None = None
    guess: bool = False

    @property
    def name(self) -> str:
        return f"{self.path}!{self.member}" if self.member else str(self.path)


def find_logs(paths: Iterable[Path], report: Report) -> list[LogFile]:
    """Each log once. Links to folders are followed only where `paths` names them."""
    found: dict[tuple[str, str | None], LogFile] = {}
    stores: dict[str, Path] = {}
    for path in paths:
        is_folder, known = os.path.isdir(path), len(stores)
        if is_folder:
            logs = list(_in_folder(path, report, stores))
        elif not is_database(path):
            logs = _in_file(path, report)
        else:
            logs, stores[os.path.realpath(path)] = [], path
        if not any(log.member for log in logs if not is_folder):  # an export is whole
            stores |= {os.path.realpath(store): store for store in stores_around(path)}
        if is_folder and not logs and len(stores) == known:
            report(Problem(str(path), "no session logs in this folder"))
        for log in logs:
            found.setdefault((os.path.realpath(log.path), log.member), log)
    for store in stores.values():
        report(Problem(str(store), UNREADABLE_STORE))
    return list(found.values())


def _in_folder(top: Path, report: Report, stores: dict[str, Path]) -> Iterator[LogFile]:
    def unreadable(error: OSError) -> None:
        report(Problem(str(error.filename), cause_of(error)))

    for folder, subfolders, names in os.walk(top, onerror=unreadable):
        subfolders[:] = sorted(name for name in subfolders if name not in _SKIPPED_FOLDERS)
        paths = [Path(folder, name) for name in sorted(names)]
        stores |= {os.path.realpath(store): store for store in filter(is_store, paths)}
        for path in _newest_formats(paths):
            yield from _in_file(Path(path), report)
        for path in paths:
            if path.match("dsh-session-*.zip"):
                yield from _in_file(path, report)
            elif path.name.endswith(_LOG_SUFFIXES) and not _CANONICAL.fullmatch(path.name):
                yield from _in_file(path, report, guess=True)


def _in_file(path: Path, report: Report, guess: bool = False) -> list[LogFile]:
    try:
        if magic_of(path) != ZIP_MAGIC:
            return [LogFile(path, path.stat().st_size, guess=guess)]
        return _in_export(path)
    except (OSError, ValueError) as error:
        report(Problem(str(path), cause_of(error)))
        return []


def _in_export(path: Path) -> list[LogFile]:
    with open_zip(path) as archive:
        entries = {PurePosixPath(entry.filename): entry for entry in archive.infolist()}
    # files/ holds what the user attached to the session, which may be another session's log.
    members = _newest_formats(name for name in entries if name.parts[:1] != ("files",))
    if not members:
        raise ValueError("no session log in this ZIP")
    chosen = (entries[PurePosixPath(member)] for member in members)
    return [LogFile(path, entry.file_size, entry.filename) for entry in chosen]


def _newest_formats(paths: Iterable[PurePath]) -> list[PurePath]:
    """DSH keeps the old file when it migrates a session, and goes on only in the new one."""
    logs = [
        (path, int(match[1] or 0)) for path in paths if (match := _CANONICAL.fullmatch(path.name))
    ]
    newest = {path.parent: version for path, version in sorted(logs, key=lambda log: log[1])}
    return [path for path, version in logs if version == newest[path.parent]]
