"""Events as a capsule holds them: without streamed fragments, and none of giant size.

Fragments split a secret into pieces that no pattern matches.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ..events import EventType, data_of
from ..json_codec import MAX_DEPTH, TOO_DEEP, as_object, as_text, dumps, holds_more_values, loads
from .excerpt import both_ends, excerpt, whole_tokens
from .facts import RawEvent
from .limits import MAX_TIMELINE_VALUES, TIMELINE_BUDGET_BYTES
from .sharing import fair_share

MAX_EVENT_BYTES = 128 * 1024

_STREAMED_TYPES = (EventType.ASSISTANT_MESSAGE, EventType.ASSISTANT_ATTEMPT)
_CHUNKS_WITHOUT_OUTPUT = ("finish", "usage")


def timeline_jsonl(events: Iterable[RawEvent]) -> bytes:
    """Where they would pass the limits of a capsule together, the largest events are cut."""
    kept = [event._replace(json=_line(event.json)) for event in events]
    sizes, budget = [len(event.json) for event in kept], TIMELINE_BUDGET_BYTES
    while True:
        share = fair_share(sizes, budget)
        cut = (within_budget(each, share) if len(each.json) > share else each for each in kept)
        content = b"".join(event.json + b"\n" for event in cut)
        if not holds_more_values(content, MAX_TIMELINE_VALUES):
            return content
        budget //= 2


def within_budget(event: RawEvent, max_bytes: int = MAX_EVENT_BYTES) -> RawEvent:
    """`event` with its longest texts and lists cut, each with a visible mark, until it fits."""
    value = without_fragments(loads(event.json))
    content, text_bytes, items = dumps(value), max_bytes // 2, 1024
    while len(content) > max_bytes and items >= 8:
        content = dumps(_cut(value, excerpt, text_bytes, items, MAX_DEPTH))
        if len(content) <= max_bytes:  # only now, as finding a safe end of a text takes a while
            content = dumps(_cut(value, both_ends, text_bytes, items, MAX_DEPTH))
        text_bytes, items = text_bytes // 2, items // 2
    if len(content) > max_bytes:
        head = {"type": excerpt(event.type, 200), "seq": event.seq}
        content = dumps({**head, "data": f"[cut: an event of {len(event.json)} bytes]"})
    return RawEvent(event.seq, event.type, content)


def _line(json: bytes) -> bytes:
    # One spelling whatever the source's was, so that the same evidence gives the same bytes.
    return dumps(without_fragments(loads(json)))


def without_fragments(event: Any) -> Any:
    data = data_of(event)
    stream = data.get("stream")
    if not isinstance(stream, list) or event.get("type") not in _STREAMED_TYPES:
        return event
    rows = [as_object(row) for row in stream]
    kept = [r for r in rows if as_object(r.get("chunk")).get("type") in _CHUNKS_WITHOUT_OUTPUT]
    if len(kept) == len(rows):
        return event
    folded = {**data, "stream": kept, "omittedFragmentRows": len(rows) - len(kept)}
    if "message" not in data and (text := "".join(map(_streamed_text, rows))):
        folded["partialText"] = whole_tokens(text.encode(errors="replace"))
    return {**event, "data": folded}


def _streamed_text(row: Any) -> str:
    pieces = row.get("texts")
    if not isinstance(pieces, list):
        pieces = [as_object(row.get("chunk")).get("text")]
    return "".join(as_text(piece) or "" for piece in pieces)


def _cut(
    value: Any,
    shorten: Callable[[str, int, str], str],
    text_bytes: int,
    items: int,
    depth_left: int,
) -> Any:
    if isinstance(value, str):
        return shorten(value, text_bytes, f"\n[cut: the whole text had {len(value)} characters]")
    if not isinstance(value, list | dict):
        return value
    if not depth_left:
        return TOO_DEEP
    mark = f"[cut: {len(value) - items} more items]" if len(value) > items else None
    if isinstance(value, list):
        kept = [_cut(item, shorten, text_bytes, items, depth_left - 1) for item in value[:items]]
        return [*kept, mark] if mark else kept
    fields = {
        excerpt(key, text_bytes): _cut(item, shorten, text_bytes, items, depth_left - 1)
        for _, (key, item) in zip(range(items), value.items(), strict=False)
    }
    return {**fields, mark: None} if mark else fields
