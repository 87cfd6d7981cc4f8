"""Entries as a ZIP whose bytes depend on nothing else.

`zipfile` cannot take what is deflated already, so the format's three records are packed here.
"""

import hashlib
import stat
import struct
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

MANIFEST = "manifest.json"

_WORTH_SHARING_BYTES = 32 * 1024
_VERSION, _UTF8_NAMES, _DEFLATED, _MIDNIGHT, _START_OF_1980 = 20, 1 << 11, 8, 0, 33
_MADE_ON_UNIX, _PRIVATE_FILE = 3 << 8 | _VERSION, (stat.S_IFREG | 0o600) << 16


def digests(entries: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(entries[name]).hexdigest() for name in sorted(entries)}


def is_worth_sharing(content: bytes) -> bool:
    return len(content) >= _WORTH_SHARING_BYTES


def deflate_ahead(contents: Iterable[bytes]) -> None:
    """Saves `zip_entries` the work, if its git entries turn out to be these very bytes."""
    for content in contents:
        _deflated_once(content)


def zip_entries(entries: Mapping[str, bytes]) -> bytes:
    """Capsules of a burst share their large git entries, so those are deflated once."""
    files, directory = bytearray(), bytearray()
    for name, content in sorted(entries.items()):
        is_shared = name.startswith("git/") and is_worth_sharing(content)
        packed, checksum = (_deflated_once if is_shared else _deflated)(content)
        path = name.encode()
        facts = struct.pack(
            "<5H3LH2x",
            *(_VERSION, 0 if name.isascii() else _UTF8_NAMES, _DEFLATED, _MIDNIGHT, _START_OF_1980),
            *(checksum, len(packed), len(content), len(path)),
        )
        listed = struct.pack("<H26s6x2L", _MADE_ON_UNIX, facts, _PRIVATE_FILE, len(files))
        directory += b"PK\1\2" + listed + path
        files += b"PK\3\4" + facts + path + packed
    end = struct.pack("<4x2H2L2x", len(entries), len(entries), len(directory), len(files))
    return b"".join([files, directory, b"PK\5\6", end])


def _deflated(content: bytes) -> tuple[bytes, int]:
    # Level 1 takes a third of level 6's time for a fifth more bytes.
    return zlib.compress(content, level=1, wbits=-zlib.MAX_WBITS), zlib.crc32(content)


_deflated_once = lru_cache(maxsize=3)(_deflated)  # the status and the two patches
