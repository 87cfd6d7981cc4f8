"""Opens capsule files, within limits: anyone may have made them."""

import io
import shutil
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from ...core.capsule import limits
from ...core.capsule.entries import MANIFEST, Entries
from ...core.capsule.grouping import Fingerprint
from ...core.capsule.records import RetryHistory
from ...core.capsule.report import CapsuleReport
from ...core.capsule.stored import (
    fingerprinted_failure,
    stored_failure,
    stored_report,
    stored_retries,
)
from ...core.capsule.triggers import Trigger
from ..archives import ZIP_ERRORS, open_zip, unpacked_size


class CapsuleError(ValueError):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.cause = cause


@frozen
class Capsule:
    """`stray` names what the ZIP holds beside `entries`: repeated names, and comments."""

    failure: Trigger
    entries: Entries
    stray: tuple[str, ...]


def read_failure(path: Path) -> Trigger:
    """Unpacks no more than it needs. Raises `CapsuleError` for any other kind of file."""
    with _opened(path) as archive:
        return stored_failure(partial(_entry, archive))


def read_fingerprinted(path: Path) -> tuple[Trigger, Fingerprint]:
    """Of a capsule that this version wrote, only the manifest is unpacked."""
    with _opened(path) as archive:
        return fingerprinted_failure(partial(_entry, archive))


def read_retries(path: Path, failure: Trigger) -> RetryHistory:
    with _opened(path) as archive:
        return stored_retries(partial(_entry, archive), failure.turn)


def read_capsule(path: Path, *, to_search: bool = False) -> Capsule:
    """One that is `to_search` for secrets has a lower limit."""
    with _opened(path) as archive:
        if to_search:
            limits.check_searchable(path.stat().st_size, unpacked_size(archive))
        files = [info for info in archive.infolist() if info.file_size or not info.is_dir()]
        names = Counter(info.filename for info in files)
        entries = _entries(archive, names)
        stray = [name for name, count in names.items() if count > 1]
        if archive.comment or any(info.comment for info in archive.infolist()):
            stray.append("(ZIP comment)")
        return Capsule(stored_failure(lambda name: entries.get(name, b"")), entries, tuple(stray))


def read_report(path: Path) -> CapsuleReport:
    capsule = read_capsule(path)
    return evolve(stored_report(capsule.entries, capsule.failure), stray=capsule.stray)


def is_capsule(path: Path) -> bool:
    """By its layout, so that a damaged capsule is still refused as one."""
    with suppress(OSError, ValueError), open_zip(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def is_other_zip(path: Path) -> bool:
    """One that cannot be opened may be a damaged capsule."""
    with suppress(OSError, ValueError), open_zip(path) as archive:
        return MANIFEST not in archive.namelist()
    return False


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with open_zip(path) as archive:
            if len(archive.infolist()) > limits.MAX_ENTRIES:
                raise ValueError(f"not a capsule: it has over {limits.MAX_ENTRIES} entries")
            limits.check_sizes({info.filename: info.file_size for info in archive.infolist()})
            yield archive
    except ValueError as error:
        raise CapsuleError(path, str(error)) from None
    except ZIP_ERRORS:
        raise CapsuleError(path, "a damaged ZIP file") from None
    except OSError as error:
        raise CapsuleError(path, error.strerror or str(error)) from None


def _entry(archive: zipfile.ZipFile, name: str) -> bytes:
    return _entries(archive, [name]).get(name, b"")


def _entries(archive: zipfile.ZipFile, names: Iterable[str]) -> Entries:
    """Those of `names` that it has."""
    entries = {}
    for info in filter(None, map(archive.NameToInfo.get, names)):
        content = io.BytesIO()
        with archive.open(info) as entry:
            shutil.copyfileobj(entry, content)  # one `read` would inflate past the declared size
        entries[info.filename] = content.getvalue()
    limits.check_contents(entries)
    return entries
