"""How full each output folder is, without a scan of it for every capsule."""

import time
from pathlib import Path

from attrs import define

from ...ports.outbound.filesystem import FileSystem

# Others write and prune too. A scan takes a few microseconds a file, and is trusted for this long.
_TRUSTED_S_PER_FILE = 0.001
_MANY_FILES = 100


@define
class _Size:
    bytes: int
    trusted_until: float


class FolderSizes:
    def __init__(self) -> None:
        self._sizes: dict[Path, _Size] = {}

    def of(self, folder: Path, files: FileSystem) -> int:
        now = time.monotonic()
        self._sizes = {path: size for path, size in self._sizes.items() if size.trusted_until > now}
        if folder in self._sizes:
            return self._sizes[folder].bytes
        sizes = files.sizes(folder)
        total = sum(sizes.values())
        if len(sizes) >= _MANY_FILES:
            self._sizes[folder] = _Size(total, now + len(sizes) * _TRUSTED_S_PER_FILE)
        return total

    def add(self, folder: Path, written_bytes: int) -> None:
        if folder in self._sizes:
            self._sizes[folder].bytes += written_bytes
