"""Jitter and shared recovery: requests that fail on one route probe in turn and return together.

Theory of operation

Alone, a request waits its backoff delay exactly. Many requests that did so would all probe in the
same instant and then all be silent, so the provider's return would go unnoticed for up to a whole
delay. Random jitter helps only on average. Here the jitter is planned:

1. A request that joins a route takes the next *ticket*. Ticket n owns the fraction n * 0.618 mod 1
   of any interval. Multiples of the golden ratio stay evenly spread however many there are, so no
   request has to move when another joins.
2. A request reaches its place by shortening its waits, never by lengthening them, and by at most
   half a delay at a time. What it has yet to gain is its *lead*.
3. Below the cap, places are relative to the request's own failures. At the cap all share one
   period, counted from when the route opened, so those that started apart interleave too. With n
   requests, the route is then probed about n times a period at no extra cost to any of them.
4. The first success *releases* all that wait on an outage, over a ramp of at most 2 s.
5. A request that fails again although others succeed has a fault of its own. It waits whole delays
   and is not released, or a busy route would make it retry without pause.
6. Requests that get the same Retry-After are spread over the time after it.

`RouteState` is what they share, and `JitterState` is each request's own. The rules are SHARE-1 to
SHARE-6 in docs/spec/retry.md.
"""

import hashlib

from attrs import evolve, frozen

from .. import codes
from ..failure import Failure
from .backoff import backoff_delay, time_to_cap

RAMP_STEP_MS = 100
LONGEST_RAMP_MS = 2000

_RAMPS_IN_A_PERIOD = 60
_GOLDEN_FRACTION = (5**0.5 - 1) / 2


def route_key(*names: object) -> str:
    """A digest, since routes may be shared with other processes and their names may not."""
    return hashlib.sha256(repr(names).encode()).hexdigest()[:32]


@frozen
class RouteState:
    """It exists from the first failure until the last failed request has ended."""

    opened_ms: float
    members: int = 0
    tickets: int = 0
    successes: int = 0


def joined(route: RouteState) -> RouteState:
    return evolve(route, members=route.members + 1, tickets=route.tickets + 1)


def left(route: RouteState) -> RouteState:
    return evolve(route, members=route.members - 1)


def succeeded(route: RouteState) -> RouteState:
    return evolve(route, successes=route.successes + 1)


@frozen
class JitterState:
    """One request's place on its route."""

    ticket: int = 0
    spread_over_ms: int = 0  # the step within which it last took its place
    lead_ms: int = 0  # how much it must still move forward to get there
    successes_seen: int | None = None
    failed_beside_success: bool = False
    releasable: bool = False


def next_wait(
    jitter: JitterState,
    route: RouteState,
    failure: Failure,
    *,
    retry: int,
    max_delay_ms: int,
    now_ms: float,
) -> tuple[JitterState, int]:
    """The wait before retry number `retry`."""
    step, hint = backoff_delay(retry, max_delay_ms), failure.retry_after_ms or 0
    alone = route.members <= 1
    others_succeed = jitter.successes_seen not in (None, route.successes)

    if alone or others_succeed:  # the whole step: RETRY-9, SHARE-6
        lead, spread_over = 0, 0
    elif step == jitter.spread_over_ms:
        lead, spread_over = jitter.lead_ms, step
    elif step == max_delay_ms:
        # At the cap all share one period, so those that started apart can interleave too.
        place = route.opened_ms + time_to_cap(step) - _share(jitter.ticket, step)
        lead, spread_over = round(now_ms + step - place) % step, step
    else:
        moved = _share(jitter.ticket, step) - _share(jitter.ticket, jitter.spread_over_ms)
        lead, spread_over = jitter.lead_ms + max(moved, 0), step
    # At most half a step (SHARE-2). A long lead is halved, since clipped ones would all coincide.
    taken = lead if lead <= step // 2 else min(lead, step) // 2

    delay = step - taken
    if hint >= delay:  # RETRY-11, SHARE-4
        room = step - hint if hint < step else step
        delay = hint if alone else hint + _share(jitter.ticket, room)

    # A request that fails where others succeed learns nothing from their success (SHARE-6).
    suspect = others_succeed or (jitter.failed_beside_success and alone)
    return evolve(
        jitter,
        spread_over_ms=spread_over,
        lead_ms=lead - taken,
        successes_seen=route.successes,
        failed_beside_success=jitter.failed_beside_success or others_succeed,
        releasable=failure.code in codes.OUTAGE and not suspect,
    ), delay


def ramp_offset(rank: int, count: int) -> float:
    """How long after a success the `rank`th of `count` released requests goes, from 0."""
    return (rank + 1) * min(RAMP_STEP_MS, LONGEST_RAMP_MS / count)


def fleet_ramp_offset(ticket: int, max_delay_ms: int) -> float:
    """The same after a success in another process, where nobody knows how many are released."""
    return _share(ticket, min(max_delay_ms // _RAMPS_IN_A_PERIOD, LONGEST_RAMP_MS))


def _share(ticket: int, span_ms: int) -> int:
    return int(ticket * _GOLDEN_FRACTION % 1 * span_ms)
