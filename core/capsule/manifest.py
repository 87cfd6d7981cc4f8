"""The last step of making or cleaning a capsule: the manifest is brought in line with the rest."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..json_codec import as_object, dumps, loads_whole
from .entries import FAILURE, MANIFEST, REDACTION_REPORT, TIMELINE, Entries
from .records import RedactionReport, to_json
from .stored import failure_in, fingerprint_of


def sealed(
    entries: Entries, manifest: Mapping[str, Any], removed: Counter[str]
) -> dict[str, bytes]:
    """`entries`, which are redacted, with a redaction report and a manifest that describes them.

    Fields of `manifest` that do not follow from the entries stay, also those that we do not know.
    """
    report = to_json(RedactionReport(removed.total(), dict(sorted(removed.items()))))
    files = {**entries, REDACTION_REPORT: dumps(report, indent=True)}
    files.pop(MANIFEST, None)
    fields = {**manifest, "redaction": report, "files": sorted([MANIFEST, *files])}
    if FAILURE in files:
        fields["trigger"] = loads_whole(files[FAILURE])
    if "fingerprint" in fields:  # it quotes the entries, which may have been cleaned since
        fields["fingerprint"] = _fingerprint(fields, files)
    if TIMELINE in files and (session := as_object(manifest.get("session"))):
        fields["session"] = {**session, "capturedEventCount": files[TIMELINE].count(b"\n")}
    fields["sha256"] = digests(files)
    return {MANIFEST: dumps(fields, indent=True), **files}


def _fingerprint(manifest: Mapping[str, Any], files: Entries) -> object:
    def read(name: str) -> bytes:
        return files.get(name, b"")

    try:
        return to_json(fingerprint_of(failure_in(manifest, read), read))
    except ValueError:  # a stranger's capsule may name no failure
        return None


def digests(entries: Entries) -> dict[str, str]:
    return {name: hashlib.sha256(entries[name]).hexdigest() for name in sorted(entries)}
