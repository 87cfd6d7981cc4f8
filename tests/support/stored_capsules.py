"""Capsule files to read: ours, changed ones, and ones laid out as the original plugin's."""

import json
import random
import string
import zipfile
from pathlib import Path

from support.harness import entries_of
from support.session_logs import Log, compact

FORMAT_1 = Path(__file__).parents[1] / "cases" / "capsule-format-1.zip"
HOSTILE = "</pre></title><img src=x onerror=alert(1)>```{{7*7}}[red]\x1b]0;title\x07\x9b2J\u202e"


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


def hostile_capsule(path):
    """Every text that a view shows tries to be markup and a terminal escape."""
    log = Log(HOSTILE).start(HOSTILE).add(HOSTILE).retry(1, 5, HOSTILE, message=HOSTILE)
    log.tool(HOSTILE, HOSTILE, name=HOSTILE, arguments={HOSTILE: HOSTILE})
    frame = {"file": HOSTILE, "original": {"file": HOSTILE}, "source": {"text": HOSTILE}}
    entries = {
        "stack-trace.json": {"message": HOSTILE, "frames": [frame]},
        "runtime.json": {"harness": HOSTILE},
        "git/status.txt": f" M {HOSTILE}\n",
        "git/branch.txt": HOSTILE,
        "git/index.patch": f"diff --git {HOSTILE}\n@@ {HOSTILE}\n+{HOSTILE}\n",
    }
    texts = dict.fromkeys(("sessionId", "summary", "error"), HOSTILE)
    return original_capsule(path, log, entries, **texts)
