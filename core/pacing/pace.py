"""The pace of a route: a rate, and perhaps a cap, that grow with time. `learning` sets them."""

from bisect import bisect_left
from enum import StrEnum

from attrs import Factory, frozen

FIRST_RATE = 2.0  # requests a second
QUIET_MS = 120_000

_POWER = 6
_DOUBLES_IN_MS, _SEARCH_DOUBLES_IN_MS = 40_000, 2000
_DOUBLINGS_TO_NO_LIMIT = 4
_RATE_UNDER_A_CAP = 6  # calls end unevenly, so the next ones must be free to start unevenly


class PacePhase(StrEnum):
    OPEN = "open"
    SEARCHING = "searching"
    RATE = "rate"
    CAP = "cap"
    TOLERANT = "tolerant"


@frozen
class Mark:
    """The time of a refused request, and how many had been accepted before it."""

    at_ms: float = 0
    accepted: int = 0


@frozen
class Pace:
    phase: PacePhase = PacePhase.OPEN
    rate: float = FIRST_RATE
    cap: int = 0  # on the calls in flight; 0 is none
    since_ms: float = 0  # both grow from here, and only a request that is alone goes earlier
    ban_ms: float = 0  # the end of the provider's Retry-After
    served: float = 0  # the last of a fleet's tickets that is due at `since_ms`

    first_send: int = 0  # the number of the first request at this pace
    refusals: int = 0
    judged: int = 0  # of those; members of a fleet can be refused in the same moment
    excess: float = 0  # refusals by their weight, less the requests accepted since
    falls: int = 0  # of the rate, since it was last steady
    probes: int = 0  # refused in a row
    beside: int = 0  # the calls in flight at the latest refusal
    repeats: int = 0  # of that number
    earlier: Mark = Factory(Mark)  # the refusal that set this pace
    first: Mark = Factory(Mark)  # the next one
    latest: Mark = Factory(Mark)

    @property
    def resume_ms(self) -> float:
        return max(self.since_ms, self.ban_ms)

    @property
    def lifts_at_ms(self) -> float:
        return max(self.resume_ms, self.latest.at_ms) + QUIET_MS

    def is_unlimited(self, now_ms: float) -> bool:
        return self._doublings(now_ms) >= _DOUBLINGS_TO_NO_LIMIT

    def interval_ms(self, now_ms: float) -> float:
        if self.is_unlimited(now_ms):
            return 0
        return 1000 / (self._first_rate * (1 + self._doublings(now_ms) ** _POWER))

    def room_at_ms(self, in_flight: int) -> float:
        """When the cap will have grown to allow one more."""
        lacking = max((in_flight + 1) / self.cap - 1, 0) if self.cap else 0
        return self.since_ms + self._doubles_in_ms * float(lacking ** (1 / _POWER))

    def allowed(self, now_ms: float) -> float:
        """How many requests this pace has allowed so far: the sum of its rate over time."""
        doublings = self._doublings(now_ms)
        growth = doublings + doublings ** (_POWER + 1) / (_POWER + 1)
        return self._first_rate * self._doubles_in_ms / 1000 * growth

    def serving(self, now_ms: float) -> float:
        """The last ticket that is due."""
        return self.served + self.allowed(now_ms)

    def ticket_due_ms(self, ticket: float) -> float:
        times_ms = range(int(self._doubles_in_ms * _DOUBLINGS_TO_NO_LIMIT))
        after_ms = bisect_left(times_ms, ticket, key=lambda ms: self.serving(self.since_ms + ms))
        return self.since_ms + after_ms

    @property
    def _first_rate(self) -> float:
        return self.rate * _RATE_UNDER_A_CAP if self.cap else self.rate

    @property
    def _doubles_in_ms(self) -> float:
        is_searching = self.phase in (PacePhase.SEARCHING, PacePhase.TOLERANT)
        return _SEARCH_DOUBLES_IN_MS if is_searching else _DOUBLES_IN_MS

    def _doublings(self, now_ms: float) -> float:
        """The time since `since_ms`, in units of what the first doubling takes."""
        return min(max(now_ms - self.since_ms, 0) / self._doubles_in_ms, _DOUBLINGS_TO_NO_LIMIT)
