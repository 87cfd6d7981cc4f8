"""From the entries of a finished capsule, ours or the original plugin's, back to typed values."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from attrs import evolve

from ..events import EventType
from ..json_codec import as_array, as_integer, as_object, as_text, loads_or_none
from ..stack import StackTrace
from .attempts import logged_attempt
from .entries import FAILURE, MANIFEST, RETRIES, RUNTIME, STACK_JSON, TIMELINE, Entries
from .lenient import as_time, from_json
from .records import SCHEMA_VERSION, EvidenceSummary, Generator, RetryHistory, Runtime
from .report import CapsuleReport
from .target import Target
from .triggers import Trigger

_NO_TIME = -(2**53)  # earlier than any that `as_time` gives
_WHOLE_FAILURE = {"kind", "sessionId", "time", "summary", "error"}


def stored_failure(read: Callable[[str], bytes]) -> Trigger:
    """`read` gives an entry by its name. Raises `ValueError` if they are not a capsule's."""
    manifest = as_object(loads_or_none(read(MANIFEST)))
    fields = dict(as_object(manifest.get("trigger")))
    if not fields.keys() >= _WHOLE_FAILURE:
        fields |= as_object(loads_or_none(read(FAILURE)))
    version = manifest.get("schemaVersion")
    if version is None or as_text(fields.get("kind")) is None:
        raise ValueError(f"not a capsule: it has no readable {MANIFEST} that names a failure")
    if (as_integer(version) or 0) > SCHEMA_VERSION:
        raise ValueError(f"its format is version {version}; update dsh-lifeline to read it")

    # The original plugin may give the error as a text, and leave the rest to the manifest.
    if isinstance(fields.get("error"), str):
        fields["error"] = {"message": fields["error"]}
    times = (as_time(fields.get("time")), as_time(manifest.get("createdAt")))
    fields["sessionId"] = fields.get("sessionId") or as_object(manifest.get("session")).get("id")
    failure = from_json(Trigger, fields)
    message = failure.error.message if failure.error else ""
    return evolve(
        failure,
        time=next((time for time in times if time is not None), _NO_TIME),
        summary=failure.summary or message.partition("\n")[0],
    )


def known_time(failure: Trigger) -> int | None:
    """None if the capsule does not say when `failure` happened."""
    return None if failure.time == _NO_TIME else failure.time


def stored_report(entries: Entries, failure: Trigger) -> CapsuleReport:
    """An entry that is missing or damaged reads as empty. That is for `verify` to report."""

    def fields_in(name: str) -> Mapping[str, Any]:
        return as_object(loads_or_none(entries.get(name, b"")))

    manifest, events = fields_in(MANIFEST), _events(entries.get(TIMELINE, b""))
    return CapsuleReport(
        failure,
        events,
        _retries(fields_in(RETRIES), events, failure.turn),
        _stack(fields_in(STACK_JSON)),
        from_json(Runtime, fields_in(RUNTIME)),
        from_json(EvidenceSummary, manifest.get("evidence")),
        entries,
        from_json(Generator, manifest.get("generator")),
        as_integer(as_object(manifest.get("redaction")).get("total")),
        max(
            (as_integer(as_object(manifest.get("session")).get("eventCount")) or 0) - len(events), 0
        ),
    )


def _events(timeline: bytes) -> list[Mapping[str, Any]]:
    events = (as_object(loads_or_none(line)) for line in timeline.split(b"\n") if line)
    return [{**event, "time": as_time(event.get("time"))} for event in events if event]


def _retries(
    fields: Mapping[str, Any], events: Sequence[Mapping[str, Any]], turn: int | None
) -> RetryHistory:
    """With no record of them, as many attempts of the failed turn as the timeline still holds."""
    history = from_json(RetryHistory, fields)
    if isinstance(fields.get("attempts"), list):
        attempts = [evolve(each, code=each.code or "UNKNOWN") for each in history.attempts]
    else:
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
