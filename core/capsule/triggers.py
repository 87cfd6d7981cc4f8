"""Which events are failures, and which of those the settings want a capsule for."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import evolve, frozen

from ..events import (
    CUT_SHORT_CODES,
    NEVER_RAN_CODES,
    EventType,
    data_of,
    is_replacement,
    read_tool_result,
)
from ..json_codec import as_integer, as_object, as_text
from ..settings import CapsuleSettings
from ..stack.error_info import ErrorInfo, shortened
from ..stack.trace import StackTrace
from .attempts import FailedAttempt
from .decisive_line import decisive_line
from .facts import AgentErrored

SHELL_EXIT_CODE = "SHELL_EXIT"


class Kind(StrEnum):
    TOOL_ERROR = "tool-error"
    TURN_ERROR = "turn-error"
    TURN_BLOCKED = "turn-blocked"
    TURN_INTERRUPTED = "turn-interrupted"
    TURN_ABORTED = "turn-aborted"
    AGENT_ERROR = "agent-error"
    RETRY_STALLED = "retry-stalled"


TURN_KINDS = {kind.removeprefix("turn-"): kind for kind in Kind if kind.startswith("turn-")}


@frozen
class Trigger:
    """One failure. Its time is in milliseconds since 1970.

    One that is not an event in the session's log has no sequence number.
    """

    kind: Kind
    session_id: str
    time: int
    summary: str
    turn: int | None = None
    step: int | None = None
    event_seq: int | None = None
    error: ErrorInfo | None = None


def event_trigger(
    session_id: str, event: Mapping[str, Any], settings: CapsuleSettings, now_ms: int
) -> Trigger | None:
    """The failure that a `tool/result` or `turn/end` reports, if it is to be packed."""
    data = data_of(event)
    found = None
    if event.get("type") == EventType.TURN_END:
        found = _turn_failure(as_object(data.get("reason")), settings)
    elif not is_replacement(event):
        found = _tool_failure(data, settings)
    if found is None:
        return None
    kind, what, error = found
    time = as_integer(event.get("time"))
    return Trigger(
        kind,
        session_id,
        now_ms if time is None else time,
        summarize(what, error),
        as_integer(data.get("turn")),
        as_integer(data.get("step")),
        as_integer(event.get("seq")),
        error,
    )


def error_trigger(fact: AgentErrored) -> Trigger:
    summary = summarize("Agent error", fact.error)
    return Trigger(
        Kind.AGENT_ERROR, fact.session, fact.time, summary, fact.turn, fact.step, None, fact.error
    )


def stall_trigger(
    session_id: str, time: int, after_ms: int, latest: FailedAttempt, waiting: int
) -> Trigger:
    """`waiting` counts the requests that are being retried on its route, this one too."""
    error = ErrorInfo(code=latest.code, message=latest.message)
    others = f", with {waiting} requests waiting" if waiting > 1 else ""
    summary = summarize(f"Still retrying after {after_ms / 1000:g} s{others}", error)
    return Trigger(
        Kind.RETRY_STALLED, session_id, time, summary, latest.turn, latest.step, None, error
    )


def summarize(what: str, error: ErrorInfo | None) -> str:
    """One line, of any length: it is shortened only after redaction."""
    label = error and (error.code or error.name)
    headline = f"{what} ({label})" if label else what
    return _with_line(headline, error)


def with_error(trigger: Trigger, error: ErrorInfo) -> Trigger:
    """With another account of its error, and a summary that quotes that one."""
    headline = trigger.summary.partition(": ")[0]
    return evolve(trigger, error=error, summary=_with_line(headline, error))


def error_line(failure: Trigger, stack: StackTrace | None) -> str:
    """What the summary quotes, but uncut. In a stored capsule only `stack` has a group's errors."""
    if stack and stack.members:
        return decisive_line(stack.leaves[0].error.headline)
    line = decisive_line(failure.error.message) if failure.error else ""
    return line or failure.summary.partition(": ")[2]


def _with_line(headline: str, error: ErrorInfo | None) -> str:
    """A group's own message tells only how many errors it has, so its first one speaks for it."""
    if error is None:
        return headline
    line = decisive_line(error.leaves[0].headline if error.members else error.message)
    return f"{headline}: {line}" if line else headline


def read_error(reported: object, message: str = "") -> ErrorInfo:
    """An error from `{name, code, message, stack}`, any of which may be missing."""
    fields = as_object(reported)
    name, code, stack = (as_text(fields.get(key)) for key in ("name", "code", "stack"))
    message = as_text(reported) or as_text(fields.get("message")) or message
    return shortened(ErrorInfo(name, code, message, stack))


_Found = tuple[Kind, str, ErrorInfo | None] | None


def _turn_failure(reason: Mapping[str, Any], settings: CapsuleSettings) -> _Found:
    ending = as_text(reason.get("kind")) or ""
    kind = TURN_KINDS.get(ending)
    aborted = kind is Kind.TURN_ABORTED
    if not kind or not (
        settings.trigger_on_aborted if aborted else settings.trigger_on_turn_failure
    ):
        return None
    error = read_error(reason["error"]) if reason.get("error") else None
    return kind, "Turn failed" if kind is Kind.TURN_ERROR else f"Turn {ending}", error


def _tool_failure(data: Mapping[str, Any], settings: CapsuleSettings) -> _Found:
    result = read_tool_result(data)
    if result.is_error and settings.trigger_on_tool_error:
        what, error = "Tool failed", read_error(data.get("error"), result.text)
    elif not result.is_error and settings.trigger_on_shell_exit and result.exit_code:
        what = f"Command exited with {result.exit_code}"
        error = read_error({"code": SHELL_EXIT_CODE}, result.text)
    else:
        return None
    if error.code in (*CUT_SHORT_CODES, *NEVER_RAN_CODES, *settings.ignore_tool_error_codes):
        return None
    return Kind.TOOL_ERROR, what, error
