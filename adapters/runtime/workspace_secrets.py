"""Searches a workspace for secret files, so that their values can be removed from a capsule."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import frozen

from ...core.capsule.privacy import workspace as rules
from ...ports.outbound.filesystem import FileSystem, FolderListing, ListsFolders

# For a `FileSystem` that cannot list the folders in a folder.
_USUAL_FOLDERS = ("secrets", ".secrets", "config", "deploy", "infra", "backend", "server", "api")


@frozen(repr=False)
class WorkspaceSecrets:
    values: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """Those that were searched, relative to the workspace."""


def workspace_secrets(files: FileSystem, workspace: Path, home: str | None) -> WorkspaceSecrets:
    """Never raises: what cannot be read teaches nothing."""
    try:
        root, home_folder = files.resolve(workspace), files.resolve(Path(home)) if home else None
    except (OSError, ValueError):
        return WorkspaceSecrets()
    found = dict(_walk(files, root, home_folder))

    def read(relative: str, limit: int) -> bytes:
        path = root / relative
        with suppress(OSError, ValueError):
            is_file_here = files.exists(path) and files.resolve(path) == path
            if is_file_here and not rules.is_users_own(path, home_folder):
                return files.read(path, limit)
        return b""

    limits = rules.files_to_read(found, read(".gitignore", rules.MAX_OTHER_FILE_BYTES))
    values, bytes_left = [], rules.MAX_TOTAL_BYTES
    for relative, limit in limits.items():
        if bytes_left > 0 and (content := read(relative, limit)):
            bytes_left -= len(content)
            values += rules.file_values(relative, content)
    return WorkspaceSecrets(tuple(values), tuple(found))


def _walk(files: FileSystem, root: Path, home: Path | None) -> Iterator[tuple[str, Iterable[str]]]:
    """Each folder with the names of its files, those nearest to the top first."""
    waiting = deque(["."])
    list_folder = files.listing if isinstance(files, ListsFolders) else partial(_guess, files, root)
    for _ in range(rules.MAX_FOLDERS):
        if not waiting:
            return
        relative = waiting.popleft()
        folder = root / relative
        if relative != "." and rules.is_users_own(folder, home):
            continue
        with suppress(OSError, ValueError):
            listing = list_folder(folder)
            yield relative, sorted(listing.files)
            if folder != folder.parent:  # below the root of a disk lies the system, not a project
                names = sorted(set(listing.folders) - rules.SKIPPED_FOLDERS)
                waiting += (f"{relative}/{name}" for name in names)


def _guess(files: FileSystem, root: Path, folder: Path) -> FolderListing:
    """The files in `folder`, and at the top those of the usual folders that exist."""
    usual = [name for name in _USUAL_FOLDERS if folder == root and files.exists(folder / name)]
    folders = [name for name in usual if files.resolve(folder / name) == folder / name]
    return FolderListing(list(files.sizes(folder)), folders)
