"""A capture as a capsule may hold it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from ...json_codec import dumps, loads
from ..evidence import Capture
from ..facts import RawEvent
from ..triggers import Kind, Trigger, with_error
from .memory import HARMLESS, Exposure, SessionMemory
from .withholding import Withholder, replaced

_SHORTEST_LINE = 8
_MOST_LINES = 1000  # more than an error's message can hold


def private_capture(capture: Capture) -> Capture:
    """With marks in the place of what is withheld. Its memory has learnt from its events."""
    memory, counts, timeline = capture.memory, Counter[str](), []
    for event in capture.timeline:
        event, withheld = private_event(event, memory)
        counts.update(withheld)
        timeline.append(event)
    quoted = tuple(private_event(event, memory)[0] for event in capture.quoted)
    trigger = capture.trigger
    if trigger.kind is Kind.TOOL_ERROR and trigger.event_seq is not None:
        trigger = private_trigger(trigger, memory.results.get(trigger.event_seq, HARMLESS))
    return evolve(
        capture, trigger=trigger, timeline=tuple(timeline), quoted=quoted, withheld=counts
    )


def private_event(event: RawEvent, memory: SessionMemory) -> tuple[RawEvent, Counter[str]]:
    seq, kind, json = event
    withholder = Withholder(memory.results.get(seq, HARMLESS))
    kept = withholder.event(loads(json))
    return (RawEvent(seq, kind, dumps(kept)) if withholder.counts else event), withholder.counts


def private_trigger(trigger: Trigger, exposure: Exposure) -> Trigger:
    if trigger.error is None:
        return trigger
    error = Withholder(exposure).error(trigger.error)
    return trigger if error == trigger.error else with_error(trigger, error)


def withheld_lines(events: Iterable[RawEvent], memory: SessionMemory) -> list[str]:
    """For a finished capsule, whose other entries quote the failure and its call in any form."""
    texts = []
    for seq, _, json in events:
        withholder = Withholder(memory.results.get(seq, HARMLESS))
        withholder.event(loads(json))
        texts += withholder.withheld.texts
    lines = dict.fromkeys(line.strip() for text in texts for line in text.splitlines())
    return [line for line in lines if len(line) >= _SHORTEST_LINE][-_MOST_LINES:]


def without_lines(value: Any, lines: Iterable[str]) -> Any:
    """A text may quote a call's arguments, in which a line has JSON's escapes."""
    for line in sorted(lines, key=len, reverse=True):
        for spelling in dict.fromkeys([line, dumps(line)[1:-1].decode()]):
            value = replaced(value, spelling, "[withheld]")
    return value
