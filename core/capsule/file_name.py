"""A capsule's file name, which is the same whenever the same failure is packed."""

import hashlib
import re
from datetime import UTC, datetime, timedelta

from ..redaction import redact_text
from .triggers import Trigger

# For the output folder. It names only our files, since users may choose a folder of their own.
GITIGNORE = b"/.gitignore\n/.*.partial\n/????-??-??T*Z_*.zip\n"

_UNSAFE = re.compile(r"(?:[^A-Za-z0-9_.-]|\.(?![A-Za-z0-9_-]))+")
_ANY_NAME = re.compile(r"[0-9T-]+Z_.+_(?:live|event-\d+)\.zip")
_LONGEST_SESSION = 80
_LAST_MS = 253_402_300_799_999  # the end of year 9999


def file_name(trigger: Trigger) -> str:
    stamp = re.sub("[:.]", "-", iso_time(trigger.time))
    event = "live" if trigger.event_seq is None else f"event-{trigger.event_seq}"
    return f"{stamp}_{_session_part(trigger.session_id)}_{trigger.kind}_{event}.zip"


def is_capsule_name(name: str) -> bool:
    return _ANY_NAME.fullmatch(name) is not None


def session_pattern(session_id: str) -> re.Pattern[str]:
    """Matches the names of one session's capsules."""
    session = re.escape(_session_part(session_id))
    return re.compile(rf"[0-9T-]+Z_{session}_[a-z-]+_(live|event-\d+)\.zip")


def iso_time(ms: int) -> str:
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=min(max(ms, 0), _LAST_MS))
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _session_part(session_id: str) -> str:
    """An id that had to be changed gets a digest, so that two sessions never share a name."""
    safe = _UNSAFE.sub("-", redact_text(session_id))[:_LONGEST_SESSION]
    if safe and safe == session_id:
        return safe
    digest = hashlib.sha256(session_id.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"{safe.strip('-.')}-{digest}".lstrip("-")
