"""Which of a session's events a capsule holds (FORMAT-23).

DSH logs six events for a tool call and three for a retry, so the last `maxEvents` may all be
bookkeeping. When not all fit, they are ranked: the failure, its call and the turn's request; then
what tells something, latest first; then the rest.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from attrs import frozen

from ..events import (
    BOOKKEEPING_TYPES,
    CUT_SHORT_CODES,
    NEVER_RAN_CODES,
    RETRY_TYPES,
    EventType,
    data_of,
    is_request,
    read_tool_result,
)
from ..json_codec import as_object
from .facts import RawEvent
from .triggers import Kind, Trigger

Event = Mapping[str, Any]

_TELLING_RETRY_EVENTS = 4  # the last two failed requests; `retries.json` has them all
_OF_CALLS = (EventType.TOOL_CALL, EventType.TOOL_RESULT, EventType.TURN_START)


@frozen
class Selection:
    """`quoted` has the failing call and the request, if even they do not fit the timeline."""

    timeline: tuple[RawEvent, ...] = ()
    quoted: tuple[RawEvent, ...] = ()


def select(events: Sequence[RawEvent], trigger: Trigger, max_events: int) -> Selection:
    """`events` are in order, and end at the failure."""
    call = failing_call(trigger.kind, (e.parsed() for e in events[::-1] if e.type in _OF_CALLS))
    request = turn_request(requests_and_ends(events), trigger.turn)
    wanted = [event.get("seq") for event in (call, request) if event]
    needed = [event for seq in wanted for event in events if event.seq == seq]
    ranked = dict.fromkeys(chain(events[-1:], needed, telling(events), reversed(events)))
    timeline = sorted(islice(ranked, max_events))
    return Selection(tuple(timeline), tuple(sorted(e for e in needed if e not in timeline)))


def telling(events: Sequence[RawEvent]) -> Iterable[RawEvent]:
    """Latest first."""
    retry_events = 0
    for event in reversed(events):
        if event.type in RETRY_TYPES:
            retry_events += 1
            if retry_events <= _TELLING_RETRY_EVENTS:
                yield event
        elif event.type not in BOOKKEEPING_TYPES:
            yield event


def requests_and_ends(events: Iterable[RawEvent]) -> list[Event]:
    return [e.parsed() for e in events if e.type in (EventType.USER_MESSAGE, EventType.TURN_END)]


def turn_request(events: Sequence[Event], turn: int | None) -> Event | None:
    """The message that began `turn`, or else the latest turn that had one.

    Only an embedding host's messages name their turn. For others, `turn/end` keeps turns apart.
    """
    first, has_ended = None, True
    for event in events:
        if is_request(event):
            if turn is not None and data_of(event).get("turn") == turn:
                return event
            first, has_ended = event if has_ended else first, False
        has_ended = has_ended or event.get("type") == EventType.TURN_END
    return first


def failing_call(kind: str, events: Iterable[Event]) -> Event | None:
    """The `tool/call` behind a failure. `events` run back in time from the failure.

    For a failed turn it is the last call that ran, if that never got a result of its own.
    """
    wanted, never_ran = None, []
    for event in events:
        data = data_of(event)
        is_call = event.get("type") == EventType.TOOL_CALL and data.get("callId") not in never_ran
        if is_call and wanted in (None, data.get("callId")):
            return event
        if event.get("type") == EventType.TOOL_RESULT and wanted is None:
            code, call_id = as_object(data.get("error")).get("code"), read_tool_result(data).call_id
            if kind == Kind.TOOL_ERROR or code in CUT_SHORT_CODES:
                wanted = call_id
            elif code in NEVER_RAN_CODES:
                never_ran.append(call_id)
            else:
                return None
        if event.get("type") == EventType.TURN_START and wanted is None:
            return None
    return None
