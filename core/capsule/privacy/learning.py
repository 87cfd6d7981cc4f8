"""Reads a session's events once, whole and in order, and remembers the secrets in them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve

from ...events import SUB_CALL_TYPES, EventType, data_of, read_tool_result
from ...json_codec import as_integer, as_object, as_text, dumps, loads
from ...redaction import find_secrets
from ..facts import RawEvent
from ..timeline import without_fragments
from . import cues
from .calls import call_exposure, parsed_arguments
from .command_words import file_name
from .guesses import guessed_values
from .memory import HARMLESS, MAX_CALLS, MAX_VALUES, Exposure, Output, SessionMemory, remember
from .passages import answers
from .values import listed_values, secret_values, values_in_prose, with_parts
from .withholding import Withholder, has_failed

_TELLING_TYPES = frozenset(
    {
        EventType.TOOL_CALL,
        EventType.JOB_REGISTERED,
        EventType.USER_MESSAGE,
        EventType.TURN_END,
        *SUB_CALL_TYPES,
    }
)
# DSH keeps the whole of a long output in a file, which the agent may read next.
_SPILL_FILE = re.compile(r"(?:full output:|result stored at:) (\S+\w)")
_SED_REPLACEMENT = re.compile(r"s([^\w\s])(.*?)\1(.*)\1\w*")


def learn(memory: SessionMemory, events: Iterable[RawEvent], *, thorough: bool = True) -> None:
    """Unless `thorough`, the model's messages and the output of harmless calls are passed over."""
    searched = learn_withheld(memory, events, thorough=thorough)
    said = (each for each in answers(searched) if each.is_typed or cues.SECRET.search(each.heading))
    timeline = b"\n".join(map(dumps, searched)).decode(errors="replace")
    for value in guessed_values(said) + with_parts(find_secrets(timeline)):
        remember(memory.recognised_values, value, None, MAX_VALUES)


def learn_withheld(
    memory: SessionMemory, events: Iterable[RawEvent], *, thorough: bool = True
) -> list[Mapping[str, Any]]:
    """Only what is withheld, and the secrets in that. Returns the events that it looked into."""
    searched = []
    for seq, kind, json in events:
        is_awaited = kind == EventType.TOOL_RESULT and memory.unanswered
        if not (thorough or kind in _TELLING_TYPES or is_awaited):
            continue
        event = as_object(without_fragments(loads(json)))
        exposure = _follow(memory, seq, event)
        if not thorough and exposure is HARMLESS and kind != EventType.USER_MESSAGE:
            continue
        withholder = Withholder(memory.results.get(seq, HARMLESS))
        withholder.event(event)
        values = _values(withholder, exposure, data_of(event))
        for value in values[: MAX_VALUES // 2]:  # one huge output must not push out all others
            remember(memory.withheld_values, value, None, MAX_VALUES)
        searched.append(event)
    return searched


def _follow(memory: SessionMemory, seq: int, event: Mapping[str, Any]) -> Exposure:
    """The exposure of the call that `event` is, or is the result of."""
    kind, data = event.get("type"), data_of(event)
    exposure = HARMLESS
    if kind == EventType.TOOL_CALL:
        exposure = _judge(memory, data)
        _note_call(memory, data.get("callId"), exposure)
        if exposure is not HARMLESS and len(memory.unanswered) < MAX_CALLS:
            memory.unanswered.add(str(data.get("callId")))
    elif kind == EventType.JOB_REGISTERED:
        call_id = as_text(as_object(data.get("toolCall")).get("callId")) or ""
        _note_call(memory, data.get("jobId"), memory.calls.get(call_id, HARMLESS))
    elif kind in SUB_CALL_TYPES:
        exposure = _judge(memory, data)
        if exposure.output >= Output.MIXED:  # the program may print what it was given
            _note_call(memory, data.get("rootCallId"), Exposure(Output.MIXED))
            _note_call(memory, data.get("parentCallId"), Exposure(Output.MIXED))
    elif kind == EventType.TOOL_RESULT:
        exposure = _of_result(memory, event)
    elif kind == EventType.TURN_END:
        memory.unanswered.clear()
    if kind != EventType.TOOL_CALL and exposure is not HARMLESS:
        remember(memory.results, seq, exposure, MAX_CALLS)
    return exposure


def _judge(memory: SessionMemory, call: Mapping[str, Any]) -> Exposure:
    arguments = parsed_arguments(call.get("arguments"))
    if job := memory.calls.get(as_text(as_object(arguments).get("job_id")) or ""):
        return job
    exposure = call_exposure(as_text(call.get("name")) or "", arguments, memory.copies)
    for name in exposure.copies:
        remember(memory.copies, name, None, MAX_VALUES)
    return HARMLESS if exposure == HARMLESS else exposure


def _note_call(memory: SessionMemory, call_id: object, exposure: Exposure) -> None:
    if exposure is HARMLESS:
        memory.calls.pop(str(call_id), None)
    else:
        remember(memory.calls, str(call_id), evolve(exposure, written=(), stored=()), MAX_CALLS)


def _of_result(memory: SessionMemory, event: Mapping[str, Any]) -> Exposure:
    """Compaction appends a result again, long after its call, and names the original."""
    sources = event.get("sourceEventSeqs")
    for source in map(as_integer, sources if isinstance(sources, list) else ()):
        if source is not None and source in memory.results:
            return memory.results[source]
    result = read_tool_result(data_of(event))
    memory.unanswered.discard(str(result.call_id))
    exposure = memory.calls.get(str(result.call_id), HARMLESS)
    if exposure.output >= Output.MIXED:
        for path in _SPILL_FILE.findall(result.text):
            remember(memory.copies, file_name(path), None, MAX_VALUES)
    return exposure


def _values(withholder: Withholder, exposure: Exposure, data: Mapping[str, Any]) -> list[str]:
    texts = [*withholder.withheld.texts, *exposure.stored, *map(_as_content, exposure.written)]
    found = [value for text in dict.fromkeys(texts) for value in secret_values(text)]
    if exposure.output is Output.MIXED and not has_failed(data):
        found += values_in_prose("\n".join(withholder.printed))
    if exposure.output is Output.SETTINGS:
        found += listed_values("\n".join(withholder.printed))
    return found


def _as_content(written: str) -> str:
    """What `printf` or `sed` would put into the file."""
    edit = _SED_REPLACEMENT.fullmatch(written[:1000])
    return f"{edit[2]}\n{edit[3]}" if edit else written.replace("\\n", "\n")
