"""Opens ZIP files that anyone may have made, and refuses those that would unpack without end."""

import re
import stat
import zipfile
import zlib
from pathlib import Path

ZIP_MAGIC = b"PK\x03\x04"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

# Deflate itself stops near 1,000, and at the level that we use near 230.
MAX_RATIO = 500
ANY_RATIO_BYTES = 16 * 2**20
MAX_INDEX_BYTES = 4 * 2**20  # some 40,000 entries

_END_RECORD = re.compile(rb".*PK\x05\x06.{8}(.{4}).{6}", re.DOTALL)  # with the index's size
_END_REACH = 2**16 + 22
_ENCRYPTED = 0x41


def magic_of(path: Path) -> bytes:
    """The first bytes of a regular file. Opening a pipe could wait for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ValueError("not a regular file")
    with path.open("rb", buffering=0) as file:
        return file.read(len(ZIP_MAGIC))


def open_zip(path: Path) -> zipfile.ZipFile:
    """Raises `ValueError` with the cause. No entry gives more bytes than it declares."""
    if magic_of(path) != ZIP_MAGIC:
        raise ValueError("not a ZIP file")
    size = path.stat().st_size
    if size > MAX_INDEX_BYTES and _index_bytes(path, size) > MAX_INDEX_BYTES:
        raise ValueError(f"its list of entries is larger than {MAX_INDEX_BYTES // 2**20} MiB")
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
        if unpacked_size(archive) > ANY_RATIO_BYTES + MAX_RATIO * size:
            raise ValueError(f"it unpacks to over {MAX_RATIO} times its size")
    except ValueError:
        archive.close()
        raise
    return archive


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def _index_bytes(path: Path, size: int) -> int:
    """zipfile makes an object of every entry in the index before any can be counted."""
    with path.open("rb") as file:
        file.seek(max(0, size - _END_REACH))
        record = _END_RECORD.match(file.read())
    return int.from_bytes(record[1], "little") if record else 0
