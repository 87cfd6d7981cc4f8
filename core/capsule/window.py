"""The events of a session that a capsule may yet need, in bounded memory."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from ..events import EventType, call_id_in, data_of, is_request
from ..json_codec import as_integer
from .facts import RawEvent
from .selection import Event, requests_and_ends, telling, turn_request

_MOST_OPEN = 128  # calls without a result, and as many turns without an end
_SLACK = 64  # so that even a tiny window is pruned only now and then
# However old, the latest of these say where the turn began, which model it asks and where git is.
_LASTING_TYPES = (
    EventType.TURN_START,
    EventType.TURN_END,
    EventType.REQUEST_HEADER,
    EventType.DIRECTORY_CHANGE,
)


class EventWindow:
    """Selecting from `events` gives what selecting from the whole session would."""

    def __init__(self, max_events: int) -> None:
        self.max_events = max_events
        self.events: list[RawEvent] = []
        self._forgotten_seq: int | None = None
        self._prune_at = _SLACK

    def is_new(self, event: RawEvent) -> bool:
        """False for a replay, and for an event so late that it may be one."""
        events, seq = self.events, event.seq
        if not events or seq > events[-1].seq:
            return True
        is_forgotten = self._forgotten_seq is not None and seq <= self._forgotten_seq
        return not is_forgotten and events[self._place(seq)].seq != seq

    def add(self, event: RawEvent) -> None:
        if len(self.events) >= self._prune_at:
            self._prune()
        if not self.events or event.seq > self.events[-1].seq:
            self.events.append(event)
        else:
            self.events.insert(self._place(event.seq), event)

    def remove(self, seqs: Container[int]) -> None:
        self.events = [event for event in self.events if event.seq not in seqs]

    def up_to(self, event: RawEvent | None) -> list[RawEvent]:
        return self.events if event is None else [*self.events[: self._place(event.seq)], event]

    def _place(self, seq: int) -> int:
        return bisect_left(self.events, seq, key=lambda each: each.seq)

    def _prune(self) -> None:
        events, size = self.events, self.max_events
        latest_of_type = {event.type: event for event in events}
        kept = {event.seq for event in (*events[-size:], *islice(telling(events), size))}
        kept |= {latest_of_type[kind].seq for kind in _LASTING_TYPES if kind in latest_of_type}
        kept |= {*_open_calls(events, kept), *_requests(events)}
        forgotten = [event.seq for event in events if event.seq not in kept]
        if forgotten and (self._forgotten_seq is None or forgotten[-1] > self._forgotten_seq):
            self._forgotten_seq = forgotten[-1]
        self.events = [event for event in events if event.seq in kept]
        self._prune_at = 2 * len(self.events) + _SLACK


def _open_calls(events: Sequence[RawEvent], kept: set[int]) -> list[int]:
    """Those with no result yet, or with one that is kept."""
    calls: dict[bytes | None, int] = {}
    for event in events:
        if event.type == EventType.TOOL_CALL:
            calls[call_id_in(event.json)] = event.seq
        elif event.type == EventType.TOOL_RESULT and event.seq not in kept:
            calls.pop(call_id_in(event.json), None)
    return sorted(seq for seq in calls.values() if seq not in kept)[-_MOST_OPEN:]


def _requests(events: Sequence[RawEvent]) -> Iterator[int]:
    """That of the latest turn, and those of other turns that still run beside it."""
    parsed = requests_and_ends(events)
    running: dict[int | None, Event] = {}
    for event in parsed:
        turn = as_integer(data_of(event).get("turn"))
        if event.get("type") == EventType.TURN_END:
            running.pop(turn, None)
        elif turn is not None and is_request(event) and turn not in running:
            running[turn] = event
    for request in (turn_request(parsed, None), *list(running.values())[-_MOST_OPEN:]):
        if request and (seq := as_integer(request.get("seq"))) is not None:
            yield seq
