"""One capsule as the web UI hands it out: its page, its bug report, the ZIP or its minimal copy."""

import base64
from functools import lru_cache
from pathlib import Path

from ....core.capsule.archive import zip_entries
from ....core.capsule.minimal import minimal_entries
from ...redact import redaction_context
from ...reports.markdown import bug_report
from ...reports.page import html_page
from ...reports.reader import read_failure, read_report
from . import messages
from .capsule_index import Found
from .private_values import PrivateValues

_PART_BYTES = 4 * 2**20  # in base64, this still fits the longest line that the relay reads
_MEDIA_TYPES = {"page": "text/html; charset=utf-8", "report": "text/plain; charset=utf-8"}


def content(asked: messages.ReadCapsule, found: Found, private: PrivateValues) -> messages.Content:
    """The id is only ever compared, so no request can name a file."""
    path = next((each.path for each in found.capsules if each.id == asked.capsule), None)
    if path is None:
        raise ValueError("This conversation has no such capsule. It may have been deleted.")
    whole = _rendered(path, asked.form, private)
    end = asked.offset + _PART_BYTES
    if end >= len(whole):
        _rendered.cache_clear()
    part = base64.b64encode(whole[asked.offset : end]).decode()
    # A capsule's own name has its session's id, which the minimal copy leaves out.
    name = {"zip": path.name, "minimal": f"minimal-{asked.capsule}.zip"}.get(asked.form)
    media_type = _MEDIA_TYPES.get(asked.form, "application/zip")
    return messages.Content(asked.id, media_type, name, len(whole), part)


@lru_cache(maxsize=1)  # until its last part has been asked for
def _rendered(path: Path, form: messages.Form, private: PrivateValues) -> bytes:
    match form:
        case "page":
            return html_page(read_report(path)).encode(errors="replace")
        case "report":
            return bug_report(read_report(path)).encode(errors="replace")
        case "minimal":
            context = redaction_context(private.secrets(), private.patterns, (), None)
            return zip_entries(minimal_entries(read_report(path), context))
        case "zip":
            read_failure(path)  # refuses a file that only has a capsule's name
            return path.read_bytes()
