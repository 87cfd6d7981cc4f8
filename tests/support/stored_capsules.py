"""Capsule files to read: ours, changed ones, and ones laid out as the original plugin's."""

import json
import random
import string
import zipfile
from pathlib import Path

from support.harness import entries_of
from support.session_logs import Log, compact

FORMAT_1 = Path(__file__).parents[1] / "cases" / "capsule-format-1.zip"


def made_up(seed, length=24):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


def write_zip(path, entries, method=zipfile.ZIP_DEFLATED):
    """Values are bytes, text or JSON. None leaves the entry out."""
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, value in entries.items():
            if value is not None:
                archive.writestr(name, value if isinstance(value, bytes | str) else compact(value))
    return path


def changed(capsule, path, changes):
    return write_zip(path, entries_of(capsule) | changes)


def original_capsule(path, log=None, entries=(), listing=list, **failure):
    """No digests and no retries.json. `listing` makes the manifest's `files` from the names."""
    log = log or Log("<workspace>", version=0).start().tool("no such file", "FS_NOT_FOUND")
    failure = {
        "kind": "tool-error",
        "sessionId": "s1",
        "time": log.time,
        "summary": "Tool failed: no such file",
        "turn": 1,
        "error": {"code": "FS_NOT_FOUND", "message": "no such file"},
        **failure,
    }
    files = {
        "failure.json": failure,
        "timeline.jsonl": "".join(f"{json.dumps(event)}\n" for event in log.events),
        "diagnosis.md": "# Diagnosis\n",
        "redaction-report.json": {"total": 2, "byRule": {"password": 2}},
        "git/status.txt": " M app.py\n",
        **dict(entries),
    }
    manifest = {
        "schemaVersion": 1,
        "generator": {"name": "dsh-failure-capsule", "version": "0.2.0"},
        "createdAt": "2026-08-14T08:20:31.123Z",
        "trigger": {"kind": failure["kind"]},
        "redaction": files["redaction-report.json"],
        "files": listing(files),
    }
    return write_zip(path, {"manifest.json": manifest, **files})
