"""Session stores that we cannot read. The logs beside one are stale, so it must not go unsaid."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...archives import magic_of

UNREADABLE_STORE = (
    "sessions are stored here in a form that dsh-lifeline cannot read, and any logs beside it lack "
    "their later events. Export a session in DSH's web UI and give that ZIP, or install the plugin "
    "to get capsules as failures happen"
)

_FOLDER = ".segments"
_NAME = re.compile(r"sessions?\.(?:sqlite3?|db)")
_SQLITE_MAGIC = b"SQLi"
_LEVELS_TO_ROOT = 3  # ROOT/FOLDER/SESSION/session.jsonl


def is_store(path: Path) -> bool:
    """By its place, since a project may have a `sessions.db` of its own."""
    return path.parent.name in (_FOLDER, "sessions") and _NAME.fullmatch(path.name) is not None


def is_database(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return magic_of(path) == _SQLITE_MAGIC
    return False


def stores_around(path: Path) -> Iterator[Path]:
    """Those of the root that a log, or a folder of logs, is in."""
    with suppress(OSError, ValueError, RuntimeError):
        for root in path.resolve().parents[:_LEVELS_TO_ROOT]:
            yield from filter(is_store, root.glob(f"{_FOLDER}/*"))
