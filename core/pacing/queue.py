"""The queue of one paced route: who goes next, and when. Time comes in as an argument."""

import math
from bisect import bisect_left, insort
from operator import attrgetter

from attrs import define

from .. import codes
from ..failure import Failure
from .learning import SHORT_HINT_MS, Refusal, Send, accepted_before, banned, lifted, refused
from .pace import Pace, PacePhase

OWN_FAULT_REFUSALS = 3

_LATE_TIMER_MS = 5
_AGE = attrgetter("age")


@define(eq=False)
class Entry:
    """One request, through all its tries. Lower `age` is older, and no two are equal."""

    age: int
    refusals: int = 0
    was_refused_first: bool = False  # when the provider had said that it would accept one
    is_at_fault: bool = False
    send: Send | None = None


class RouteQueue:
    def __init__(self) -> None:
        self.pace = Pace()
        self.sends = 0
        self.waiting: list[Entry] = []
        """Oldest first."""
        self.in_flight: set[Entry] = set()
        self.has_company = False
        """Another process sends too, so the calls in flight here tell of no cap."""
        self._members: set[Entry] = set()  # also those that wait out their own backoff
        self._tickets: list[float] = []  # our places in a fleet's queue, for the oldest first
        self.tickets_expected_ms = 0.0
        """Until when a request without one waits for those that have been asked for."""
        self._next_ms = 0.0

    def enter(self, entry: Entry) -> None:
        self.leave(entry)
        self._members.add(entry)
        insort(self.waiting, entry, key=_AGE)

    def leave(self, entry: Entry) -> None:
        """The request has ended, in any way."""
        self._members.discard(entry)
        self.in_flight.discard(entry)
        place = bisect_left(self.waiting, entry.age, key=_AGE)
        if self.waiting[place : place + 1] == [entry]:
            del self.waiting[place]

    @property
    def tickets_lacking(self) -> int:
        """With one for each request, a member that is killed would leave a long gap. With just
        one, a member with many requests would get no more turns than any other."""
        return math.ceil(math.sqrt(len(self.waiting))) - len(self._tickets)

    def add_ticket(self, ticket: float) -> None:
        insort(self._tickets, ticket)

    def failed(self, entry: Entry, failure: Failure, now_ms: float) -> None:
        send = entry.send if entry in self.in_flight else None
        self.leave(entry)
        self._members.add(entry)
        hint_ms = (failure.retry_after_ms or 0) if failure.code in codes.TRANSIENT else 0
        is_refusal = failure.code == "RATE_LIMIT"
        entry.refusals += is_refusal
        if is_refusal and hint_ms > SHORT_HINT_MS and self._is_at_fault(entry, send):
            return
        if is_refusal:
            self.pace = refused(self.pace, Refusal(now_ms, hint_ms, send, self.sends))
            self._next_ms = min(self._next_ms, max(self.pace.since_ms, now_ms + SHORT_HINT_MS))
        else:
            self.pace = banned(self.pace, now_ms, now_ms + hint_ms)

    def release(self, now_ms: float) -> tuple[list[Entry], float]:
        """Those that go now, and when to ask again if nothing else has happened by then."""
        going: list[Entry] = []
        while self.waiting:
            if (due_ms := self._due_ms()) > now_ms:
                return going, due_ms
            entry = self._next()
            self.waiting.remove(entry)
            del self._tickets[:1]
            entry.send = Send(self.sends, now_ms, 0 if self.has_company else len(self.in_flight))
            self.in_flight.add(entry)
            self.sends += 1
            slot_ms = min(max(self._next_ms, now_ms - _LATE_TIMER_MS), now_ms)
            self._next_ms = slot_ms + self.pace.interval_ms(now_ms)
            going.append(entry)
        return going, math.inf

    def is_over(self, now_ms: float) -> bool:
        """PACE-6: whether the route is open again."""
        return not self.waiting and lifted(self.pace, now_ms).phase is PacePhase.OPEN

    def _is_at_fault(self, entry: Entry, send: Send | None) -> bool:
        """PACE-5. Under a very low limit, any request may be refused right after another's turn."""
        if send:
            accepted = accepted_before(self.pace, send)
            entry.was_refused_first |= not accepted
            is_singled_out = accepted >= (1 if entry.was_refused_first else OWN_FAULT_REFUSALS)
            entry.is_at_fault |= is_singled_out and entry.refusals >= OWN_FAULT_REFUSALS
        return entry.is_at_fault

    def _next(self) -> Entry:
        """A closed provider is probed by each request in turn, so that no backoff grows long."""
        if self.pace.probes and self.sends == self.pace.first_send:
            return min(self.waiting, key=attrgetter("refusals"))
        return self.waiting[0]

    def _due_ms(self) -> float:
        pace = self.pace
        due_ms = pace.ticket_due_ms(self._tickets[0]) if self._tickets else self.tickets_expected_ms
        if len(self._members) > 1:  # PACE-4
            due_ms = max(due_ms, self._next_ms, pace.room_at_ms(len(self.in_flight)))
        return max(due_ms, pace.ban_ms)
