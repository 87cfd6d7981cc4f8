"""The local disk."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..ports.outbound.filesystem import FolderListing


class LocalFileSystem:
    """`FileSystem` on the local disk."""

    def read(self, path: Path, limit: int) -> bytes:
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError(f"not a regular file: {path}")
        with path.open("rb") as file:
            return file.read(limit)

    def resolve(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def exists(self, path: Path) -> bool:
        return os.path.exists(path)

    def sizes(self, folder: Path) -> dict[str, int]:
        sizes = {}
        with suppress(FileNotFoundError), os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):  # another process may be pruning
                    if entry.is_file():
                        sizes[entry.name] = entry.stat().st_size
        return sizes

    def listing(self, folder: Path) -> FolderListing:
        files, folders = [], []
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    files.append(entry.name)
                elif entry.is_dir(follow_symlinks=False):
                    folders.append(entry.name)
        return FolderListing(files, folders)

    def publish(self, path: Path, content: bytes) -> bool:
        path.parent.mkdir(parents=True, exist_ok=True)
        if os.path.lexists(path):
            return False
        if hasattr(os, "O_TMPFILE"):
            # Not every filesystem has unnamed files; a real fault recurs below.
            with suppress(OSError):
                return _link_unnamed_file(path, content)
        with _hidden_neighbour(path, content, 0o600) as partial:
            try:
                os.link(partial, path)  # unlike a rename, it fails if another process was first
            except FileExistsError:
                return False
            except OSError:  # not every filesystem has links either
                os.replace(partial, path)
        return True


def replace_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write through a hidden neighbour, so that `path` is always the old file or the new one."""
    with _hidden_neighbour(path, content, mode) as partial:
        os.replace(partial, path)


@contextmanager
def _hidden_neighbour(path: Path, content: bytes, mode: int) -> Iterator[str]:
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".partial")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
        os.chmod(partial, mode)
        yield partial
    finally:
        with suppress(OSError):
            os.unlink(partial)


def _link_unnamed_file(path: Path, content: bytes) -> bool:
    """The file has no name until it is whole, so even SIGKILL leaves nothing behind."""
    with open(os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        try:
            # A folder descriptor makes Python call linkat(), the only link that follows /proc.
            os.link(f"/proc/self/fd/{file.fileno()}", path.absolute(), src_dir_fd=file.fileno())
        except FileExistsError:
            return False
    return True
