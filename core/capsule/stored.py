"""From the entries of a finished capsule, ours or the original plugin's, back to typed values."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from io import BytesIO
from typing import Any

from attrs import evolve

from ..events import EventType, data_of
from ..json_codec import as_array, as_integer, as_object, as_text, loads_or_none
from ..stack import StackTrace
from .attempts import logged_attempt
from .entries import (
    FAILURE,
    MANIFEST,
    REDACTION_REPORT,
    RETRIES,
    RUNTIME,
    STACK_JSON,
    TIMELINE,
    Entries,
)
from .grouping import RULES, Fingerprint, fingerprint
from .lenient import as_time, from_json
from .records import (
    SCHEMA_VERSION,
    EvidenceSummary,
    Generator,
    RedactionReport,
    RetryHistory,
    Runtime,
)
from .report import CapsuleReport
from .selection import failing_call
from .target import Target
from .tool_call import read_call
from .triggers import Trigger

Read = Callable[[str], bytes]
"""Gives an entry by its name, and no bytes for one that is missing."""

_OF_CALLS = re.compile(rb"tool\\?/(?:call|result)|turn\\?/start")  # a quick test, before parsing
_NO_TIME = 1 - 2**53  # the earliest that `as_time` gives
_WHOLE_FAILURE = {"kind", "sessionId", "time", "summary", "error"}


def stored_failure(read: Read) -> Trigger:
    """Raises `ValueError` if the entries are not a capsule's."""
    return failure_in(_fields(read, MANIFEST), read)


def fingerprinted_failure(read: Read) -> tuple[Trigger, Fingerprint]:
    """The manifest's fingerprint saves reading the rest, unless other rules made it."""
    manifest = _fields(read, MANIFEST)
    failure, noted = failure_in(manifest, read), from_json(Fingerprint, manifest.get("fingerprint"))
    return failure, noted if noted.rules == RULES and noted.id else fingerprint_of(failure, read)


def fingerprint_of(failure: Trigger, read: Read) -> Fingerprint:
    lines = (line for line in reversed(read(TIMELINE).split(b"\n")) if _OF_CALLS.search(line))
    call = data_of(failing_call(failure.kind, map(as_object, map(loads_or_none, lines))))
    return fingerprint(
        failure, read_call(call) if call else None, _stack(_fields(read, STACK_JSON))
    )


def failure_in(manifest: Mapping[str, Any], read: Read) -> Trigger:
    fields = dict(as_object(manifest.get("trigger")))
    if not fields.keys() >= _WHOLE_FAILURE:
        fields |= _fields(read, FAILURE)
    version = manifest.get("schemaVersion")
    if version is None or as_text(fields.get("kind")) is None:
        raise ValueError(f"not a capsule: it has no readable {MANIFEST} that names a failure")
    if (as_integer(version) or 0) > SCHEMA_VERSION:
        raise ValueError(f"its format is version {version}; update dsh-lifeline to read it")

    # The original plugin may give the error as a text, and leave the rest to the manifest.
    if isinstance(fields.get("error"), str):
        fields["error"] = {"message": fields["error"]}
    times = map(as_time, (fields.get("time"), manifest.get("createdAt")))
    fields["time"] = next((time for time in times if time is not None), _NO_TIME)
    fields["sessionId"] = fields.get("sessionId") or as_object(manifest.get("session")).get("id")
    failure = from_json(Trigger, fields)
    if failure.error and not failure.summary:
        return evolve(failure, summary=failure.error.message.partition("\n")[0])
    return failure


def known_time(failure: Trigger) -> int | None:
    """None if the capsule does not say when `failure` happened."""
    return None if failure.time == _NO_TIME else failure.time


def stored_report(entries: Entries, failure: Trigger) -> CapsuleReport:
    """An entry that is missing or damaged reads as empty."""

    def read(name: str) -> bytes:
        return entries.get(name, b"")

    fields_in = partial(_fields, read)
    manifest, events = fields_in(MANIFEST), _events(read(TIMELINE))
    event_count = as_integer(as_object(manifest.get("session")).get("eventCount")) or 0
    redactions = manifest.get("redaction") or fields_in(REDACTION_REPORT)
    return CapsuleReport(
        failure,
        events,
        stored_retries(read, failure.turn),
        _stack(fields_in(STACK_JSON)),
        from_json(Runtime, fields_in(RUNTIME)),
        from_json(EvidenceSummary, manifest.get("evidence")),
        entries,
        from_json(Generator, manifest.get("generator")),
        from_json(RedactionReport, redactions) if redactions else None,
        max(event_count - len(events), 0),
        tuple(sorted(_damaged(entries, manifest, len(events)))),
    )


def _damaged(entries: Entries, manifest: Mapping[str, Any], event_count: int) -> Iterator[str]:
    listed = set(filter(None, map(as_text, as_array(manifest.get("files")))))
    yield from listed - entries.keys()
    yield from (n for n in entries if n.endswith(".json") and loads_or_none(entries[n]) is None)
    if sum(not line.isspace() for line in BytesIO(entries.get(TIMELINE, b""))) > event_count:
        yield TIMELINE


def _fields(read: Read, name: str) -> Mapping[str, Any]:
    content = read(name)
    return as_object(loads_or_none(content) if content else None)


def _events(timeline: bytes) -> list[Mapping[str, Any]]:
    events = (as_object(loads_or_none(line)) for line in timeline.split(b"\n") if line)
    return [{**event, "time": as_time(event.get("time"))} for event in events if event]


def stored_retries(read: Read, turn: int | None) -> RetryHistory:
    """With no record of them, as many attempts of the failed turn as the timeline still holds."""
    fields = _fields(read, RETRIES)
    history = from_json(RetryHistory, fields)
    if isinstance(fields.get("attempts"), list):
        attempts = [evolve(each, code=each.code or "UNKNOWN") for each in history.attempts]
    else:
        events = _events(read(TIMELINE))
        failed = (e for e in events if e.get("type") in (EventType.RETRY, EventType.TURN_END))
        logged = (logged_attempt(event, 0, Target()) for event in failed)
        attempts = [each for each in logged if each and turn in (None, each.turn)]
    return evolve(history, attempts=tuple(attempts))


def _stack(fields: Mapping[str, Any]) -> StackTrace | None:
    if resolved := as_array(fields.get("resolved")):
        fields = {"frames": [_from_original_plugin(as_object(each)) for each in resolved]}
    return from_json(StackTrace, fields) if fields else None


def _from_original_plugin(entry: Mapping[str, Any]) -> dict[str, Any]:
    """A resolved frame of dsh-failure-capsule, under our names."""
    ran, original = as_object(entry.get("frame")), as_object(entry.get("original"))
    context = [as_object(line) for line in as_array(original.get("context"))]
    return {
        "function": ran.get("functionName"),
        "file": ran.get("fileName"),
        "line": ran.get("lineNumber"),
        "column": ran.get("columnNumber"),
        "original": {**original, "function": original.get("name"), "file": original.get("source")},
        "source": {
            "firstLine": context[0].get("line") if context else None,
            "text": "\n".join(as_text(line.get("text")) or "" for line in context),
        },
    }
