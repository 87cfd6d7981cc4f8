"""Entries as a ZIP whose bytes depend on nothing else."""

import hashlib
import io
import stat
import zipfile
from collections.abc import Mapping

MANIFEST = "manifest.json"

_UNIX = 3


def digests(entries: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(entries[name]).hexdigest() for name in sorted(entries)}


def zip_entries(entries: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(entries, key=lambda each: (each != MANIFEST, each)):
            info = zipfile.ZipInfo(name)  # dated 1980, not now
            info.create_system, info.external_attr = _UNIX, (stat.S_IFREG | 0o600) << 16
            # Level 1 takes a third of level 6's time for a fifth more bytes.
            archive.writestr(info, entries[name], zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
