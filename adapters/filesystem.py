"""The local disk."""

import os
import stat
import sys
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
        if sys.platform == "linux" and hasattr(os, "O_TMPFILE"):
            # Not every filesystem has unnamed files; a real fault recurs below.
            with suppress(OSError):
                return _link_unnamed_file(path, content)
        return create_atomically(path, content)


def create_atomically(path: Path, content: bytes, mode: int = 0o600) -> bool:
    """Write through a hidden neighbour. False, with nothing changed, if another was first."""
    with _hidden_file(path.parent, content, mode) as partial:
        try:
            _take_name(partial, path)
        except FileExistsError:
            return False
    return True


def replace_atomically(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write through a hidden neighbour, so that `path` is always the old file or the new one."""
    with _hidden_file(path.parent, content, 0o600) as partial:
        os.chmod(partial, mode)
        os.replace(partial, path)


def try_writing(folder: Path) -> None:
    """Raises what writing a file in `folder` would, and leaves nothing there."""
    with _hidden_file(folder, b"probe", 0o600):
        pass


def new_folder(parent: Path, prefix: str) -> Path:
    """A private folder with a name of its own."""
    folder = _unused_path(parent, prefix)
    folder.mkdir(0o700)
    return folder


def _unused_path(folder: Path, prefix: str, suffix: str = "") -> Path:
    # Not from `tempfile`: on Windows it takes a denial by an ACL for a name that is in use, and
    # tries two thousand million more.
    return folder / f"{prefix}{os.urandom(6).hex()}{suffix}"


@contextmanager
def _hidden_file(folder: Path, content: bytes, mode: int) -> Iterator[Path]:
    partial = _unused_path(folder, ".", ".partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
        yield partial
    finally:
        with suppress(OSError):
            os.unlink(partial)


def _take_name(partial: Path, path: Path) -> None:
    """Raises `FileExistsError` rather than replace a file."""
    if sys.platform == "win32":
        os.rename(partial, path)
        return
    try:
        os.link(partial, path)
    except OSError:  # not every filesystem has links, so an empty file holds the name meanwhile
        path.touch(0o600, exist_ok=False)
        try:
            os.replace(partial, path)
        except OSError:
            path.unlink()
            raise


if sys.platform == "linux":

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
