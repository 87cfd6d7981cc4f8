"""A capsule with structure only, built anew from an allow-list: nothing is copied and then cleaned.

The only texts that pass are words of our own, and codes, names and versions of a narrow shape.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import evolve

from ..events import EventType, data_of, read_tool_result
from ..json_codec import as_integer, as_object, as_text, dumps
from ..redaction import RedactionContext, looks_secret
from ..settings import CapsuleSettings
from ..stack.error_info import MAX_ERRORS, MAX_FRAMES, ErrorInfo, Frame
from ..stack.parsing import with_parsed_stack
from ..stack.trace import ResolvedFrame, StackTrace
from .attempts import FailedAttempt, TurnAttempts
from .contents import capsule_contents
from .entries import Entries
from .evidence import Capture, Environment
from .facts import Host, RawEvent
from .report import CapsuleReport
from .stored import known_time
from .target import Target
from .triggers import Trigger, summarize

SESSION_ID = "minimal"
OTHER = "other"

_CODE = re.compile(r"[A-Z]{1,20}(?:_[A-Z]{1,20}){0,6}(?:_\d{3})?|\d{3}")
_NAME = re.compile(r"(?:new |async )?[A-Za-z_$<][\w$.<>-]{0,79}", re.ASCII)
_FILE_NAME = re.compile(r"[\w.-]{1,60}\.(?:py[iw]?|[cm]?[jt]sx?|vue|svelte)", re.ASCII)
_VERSION = re.compile(r"v?\d{1,4}(?:\.\d{1,4}){1,3}(?:[-.]?(?:a|b|rc|alpha|beta|dev)\.?\d{0,3})?")
_SYSTEM = re.compile(r"linux|darwin|win32|cygwin|(?:free|open|net)bsd\d{0,2}")
_ARCHITECTURE = re.compile(r"(?i)x86_64|amd64|x64|x86|i[36]86|a(?:rch|rm)64|armv\dl", re.ASCII)
_HARNESS = re.compile("DeepSeek Harness")
_ENDING = re.compile("completed|max-tokens|error|blocked|aborted|interrupted")
_EVENT_TYPE = re.compile(
    r"(?:turn|step)/(?:start|end)|(?:user|system|developer|assistant)/message|assistant/attempt"
    r"|tool/(?:call|result|ptc-dispatch(?:-start)?)|llm/retry(?:-started)?"
    r"|request/(?:header|context)|compaction/(?:start|summary|prune|end)|job/(?:registered|settled)"
    r"|approval/(?:asked|decided)|hook/(?:invoked|result)|command/(?:run|done)|todo/write"
    r"|agent/inbox/spliced|session/(?:title|end-seed)|working-directory/change"
)
_COUNTS = ("turn", "step", "retry", "maxRetries")
_TOKEN_COUNTS = ("inputTokens", "outputTokens", "totalTokens")


def minimal_entries(report: CapsuleReport, context: RedactionContext) -> Entries:
    """The failure must be of a kind that we know."""
    timeline, runtime, retries = _timeline(report.events), report.runtime, report.retries
    settings = CapsuleSettings(
        max_events=min(max(len(timeline), 1), 10_000),
        capture_plugins=False,
        redact_patterns=context.patterns,
    )
    host = Host(
        _shaped(runtime.harness, _HARNESS),
        _shaped(runtime.harness_version, _VERSION),
        _shaped(runtime.node_version, _VERSION),
    )
    environment = Environment(
        _shaped(runtime.python_version, _VERSION) or "",
        _shaped(runtime.os, _SYSTEM) or "",
        _shaped(runtime.arch, _ARCHITECTURE) or "",
        known_values=context.known_values,
    )
    capture = Capture(
        _trigger(report),
        settings,
        {"id": SESSION_ID},
        timeline,
        TurnAttempts(report.failure.turn, tuple(map(_attempt, retries.attempts)), retries.omitted),
        host,
    )
    trace = report.stack
    if trace is None and report.error.stack:
        trace = _unresolved(with_parsed_stack(report.error))
    stack = trace and _stack(trace, iter(range(MAX_ERRORS - 1)))
    contents = capsule_contents(
        capture, environment, project=None, git=None, stack=stack, minimal=True
    )
    return contents.entries


def _trigger(report: CapsuleReport) -> Trigger:
    """The code is the one that the message pointed to, since the message is gone."""
    failure, error = report.failure, None
    if report.error.name or report.error.code:
        error = ErrorInfo(_name(report.error.name), _shaped(report.effective_error_code, _CODE))
    summary = summarize(failure.kind.replace("-", " ").capitalize(), error)
    time = known_time(failure) or 0
    return evolve(failure, session_id=SESSION_ID, time=time, summary=summary, error=error)


def _attempt(attempt: FailedAttempt) -> FailedAttempt:
    reason = "retried" if attempt.retry else "not retried"
    reason += "" if attempt.ours else " by the provider's own policy"
    code = _shaped(attempt.code, _CODE) or "UNKNOWN"
    return evolve(attempt, code=code, message="", reason=reason, request_id=None, target=Target())


def _timeline(events: Iterable[Mapping[str, Any]]) -> tuple[RawEvent, ...]:
    call_numbers: dict[str | None, int] = {}
    timeline = []
    for position, event in enumerate(events):
        kind, data = _shaped(event.get("type"), _EVENT_TYPE) or OTHER, data_of(event)
        kept = {**_integers(data, _COUNTS), **_details(kind, data, call_numbers)}
        head = {"type": kind, "seq": position, **_integers(event, ("seq", "time"))}
        timeline.append(RawEvent(head["seq"], kind, dumps({**head, "data": kept})))
    return tuple(timeline)


def _details(
    kind: str, data: Mapping[str, Any], call_numbers: dict[str | None, int]
) -> dict[str, Any]:
    def call(call_id: object) -> str:
        return f"call-{call_numbers.setdefault(as_text(call_id), len(call_numbers) + 1)}"

    match kind:
        case EventType.TOOL_CALL:
            return {"callId": call(data.get("callId")), "name": _name(data.get("name")) or OTHER}
        case EventType.TOOL_RESULT:
            result = read_tool_result(data)
            message = {"toolCallId": call(result.call_id), "isError": result.is_error}
            exit_code = {"exitCode": result.exit_code} if 0 < abs(result.exit_code) < 256 else {}
            return {"message": message, **exit_code, **_failure(data, "error")}
        case EventType.ASSISTANT_MESSAGE:
            return {"usage": _integers(as_object(data.get("usage")), _TOKEN_COUNTS)}
        case EventType.RETRY:
            delay = data.get("delayMs")
            wait = {"delayMs": delay} if type(delay) in (int, float) else {}
            return {**wait, **_failure(data, "failure")}
        case EventType.TURN_END:
            reason = as_object(data.get("reason"))
            ending = _shaped(reason.get("kind"), _ENDING) or OTHER
            return {"reason": {"kind": ending, **_failure(reason, "error")}}
    return {}


def _failure(holder: Mapping[str, Any], key: str) -> dict[str, Any]:
    fields = as_object(holder.get(key))
    numbers = _integers(fields, ("status", "providerRetryAfterMs"))
    return {key: {"code": _shaped(fields.get("code"), _CODE), **numbers}} if fields else {}


def _unresolved(error: ErrorInfo) -> StackTrace:
    return StackTrace(
        error,
        tuple(map(ResolvedFrame, error.frames)),
        _unresolved(error.cause) if error.cause else None,
        _unresolved(error.context) if error.context else None,
        tuple(map(_unresolved, error.members)),
    )


def _stack(trace: StackTrace, allowance: Iterator[int]) -> StackTrace:
    """Each related error takes one item of `allowance`, and is left out when there is none."""

    def related(other: StackTrace | None) -> StackTrace | None:
        return _stack(other, allowance) if other and next(allowance, None) is not None else None

    frames = (
        ResolvedFrame(
            _frame(each.frame), each.original and _frame(each.original), library=each.library
        )
        for each in trace.frames[:MAX_FRAMES]
    )
    return StackTrace(
        ErrorInfo(_name(trace.error.name), _shaped(trace.error.code, _CODE)),
        tuple(frames),
        related(trace.cause),
        related(trace.context),
        tuple(filter(None, map(related, trace.members))),
    )


def _frame(frame: Frame) -> Frame:
    """Of its path, only the file's name: folders are named after people and customers."""
    name = re.split(r"[/\\]", frame.file or "")[-1]
    file = name if _shaped(name, _FILE_NAME) and _name(f"_{name.rpartition('.')[0]}") else OTHER
    return Frame(_name(frame.function), file, frame.line, frame.column)


def _name(value: object) -> str | None:
    """Of a tool, an error's class or a function."""
    name = _shaped(value, _NAME)
    return None if name is None or any(map(looks_secret, re.split(r"[ ._]", name))) else name


def _shaped(value: object, shape: re.Pattern[str]) -> str | None:
    return value if isinstance(value, str) and shape.fullmatch(value) else None


def _integers(fields: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: fields[key] for key in keys if as_integer(fields.get(key)) is not None}
