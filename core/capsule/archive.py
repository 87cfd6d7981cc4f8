"""Entries as a ZIP whose bytes depend on nothing else."""

import hashlib
import io
import stat
import zipfile
from collections.abc import Iterable, Mapping
from functools import lru_cache

MANIFEST = "manifest.json"

_UNIX = 3
_WORTH_SHARING_BYTES = 32 * 1024


def digests(entries: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(entries[name]).hexdigest() for name in sorted(entries)}


def zip_entries(entries: Mapping[str, bytes]) -> bytes:
    """Large git entries go first: capsules of a burst share them, so they are deflated once."""
    large: list[tuple[str, bytes]] = []
    others: list[tuple[str, bytes]] = []
    for name, content in sorted(entries.items()):
        is_large = name.startswith("git/") and len(content) >= _WORTH_SHARING_BYTES
        (large if is_large else others).append((name, content))
    return _appended(_shared_start(tuple(large)) if large else b"", others)


@lru_cache(maxsize=1)
def _shared_start(entries: tuple[tuple[str, bytes], ...]) -> bytes:
    return _appended(b"", entries)


def _appended(start: bytes, entries: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO(start)
    with zipfile.ZipFile(buffer, "a" if start else "w") as archive:
        for name, content in entries:
            info = zipfile.ZipInfo(name)  # dated 1980, not now
            info.create_system, info.external_attr = _UNIX, (stat.S_IFREG | 0o600) << 16
            # Level 1 takes a third of level 6's time for a fifth more bytes.
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
