"""Opens ZIP files that anyone may have made, and refuses those that would unpack without end."""

import stat
import zipfile
import zlib
from pathlib import Path

ZIP_MAGIC = b"PK\x03\x04"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

# Deflate stops near 1,000 and zstd near 30,000; a log that repeats a long event can reach far.
MAX_ZIP_RATIO = 500
MAX_ZSTD_RATIO = 5000
ANY_RATIO_BYTES = 16 * 2**20

_ENCRYPTED = 0x41


def magic_of(path: Path) -> bytes:
    """The first bytes of a regular file. Opening a pipe could wait for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ValueError("not a regular file")
    with path.open("rb") as file:
        return file.read(len(ZIP_MAGIC))


def check_expansion(packed: int, unpacked: int, max_ratio: int) -> None:
    if unpacked > ANY_RATIO_BYTES + max_ratio * packed:
        raise ValueError(f"it unpacks to over {max_ratio} times its size")


def open_zip(path: Path) -> zipfile.ZipFile:
    """Raises `ValueError` with the cause. No entry gives more bytes than it declares."""
    if magic_of(path) != ZIP_MAGIC:
        raise ValueError("not a ZIP file")
    try:
        archive = zipfile.ZipFile(path)
    except ZIP_ERRORS:
        raise ValueError("a damaged or incomplete ZIP file") from None
    try:
        for entry in archive.infolist():
            # zipfile unpacks the other methods with no bound on memory.
            plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if not plain or entry.flag_bits & _ENCRYPTED:
                raise ValueError("its entries must be stored or deflated, with no password")
        check_expansion(path.stat().st_size, unpacked_size(archive), MAX_ZIP_RATIO)
    except ValueError:
        archive.close()
        raise
    return archive


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())
