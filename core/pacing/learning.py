"""Learns a route's pace from its refusals: `refused(pace, refusal) -> pace`.

Theory of operation

A provider refuses quickly, so a request that was sent and not refused has been accepted. And from
one refusal to another, a provider accepts just what its limit allows.

1. The pace grows with time: hardly at first, and then ever faster, until the limit *shows*.
2. It shows when a quarter of the requests keep being refused, or in a long Retry-After. Fewer
   refusals may be chance, and to slow down for those would end in a standstill. If the rate keeps
   falling, they are chance all the same, and nearly half are tolerated.
3. The rate is then set to what was accepted since an earlier refusal, and grows anew. If nothing
   was, the provider is closed, and is probed with backoff.
4. If refusals keep coming with the same number of calls in flight, that number is the limit. It
   becomes a cap, and each call that ends lets the next one go.

The rules are in docs/spec/pacing.md.
"""

from attrs import evolve, frozen

from ..lifecycle import Lifecycle, Move
from ..retry.backoff import backoff_delay
from .pace import FIRST_RATE, Mark, Pace, PacePhase

SHORT_HINT_MS = 2000
LONGEST_PAUSE_MS = 8000

_WEIGHT, _TOLERANT_WEIGHT = 3, 1.25  # so many accepted requests make up for one refusal
_LEAST_EXCESS = 7
_FIRST_GUESS = 1.5  # a search measures roughly, and too high a rate is the quicker to correct
_FALL, _FUTILE_FALLS = 0.9, 3
_LEAST_SAMPLE, _LEAST_WINDOW_SAMPLE = 3, 15
_WINDOW_MS = 60_000  # the longest that limits usually have
_REPEATS_FOR_A_CAP = 2


@frozen
class Send:
    """A paced try. `number` counts the route's, and `beside` those that were in flight."""

    number: int
    at_ms: float
    beside: int


@frozen
class Refusal:
    """`send` is None for a try that was not paced. `sends` counts the route's so far."""

    now_ms: float
    hint_ms: int
    send: Send | None
    sends: int


@frozen
class Signs:
    """What the guards may ask."""

    of_a_cap: bool = False
    of_a_limit: bool = False
    give_a_rate: bool = False
    of_chance: bool = False


def the_same_number_is_in_flight(signs: Signs) -> bool:
    return signs.of_a_cap


def the_limit_shows_at_a_measured_rate(signs: Signs) -> bool:
    return signs.of_a_limit and signs.give_a_rate


def slowing_down_does_not_help(signs: Signs) -> bool:
    return signs.of_a_limit and signs.of_chance


def the_limit_shows(signs: Signs) -> bool:
    return signs.of_a_limit


_OPEN, _SEARCHING, _RATE, _CAP, _TOLERANT = PacePhase

LIFECYCLE: Lifecycle[PacePhase, Signs] = Lifecycle(
    _OPEN,
    [
        Move("refuse", (_OPEN,), _SEARCHING),
        Move("refuse", (_RATE,), _TOLERANT, slowing_down_does_not_help),
        Move("refuse", (_SEARCHING, _RATE, _CAP), _CAP, the_same_number_is_in_flight),
        Move("refuse", (_CAP,), _RATE),
        Move("refuse", (_SEARCHING, _TOLERANT), _RATE, the_limit_shows_at_a_measured_rate),
        Move("refuse", (_SEARCHING,), _SEARCHING, the_limit_shows),
        Move("refuse", (_TOLERANT,), _TOLERANT, the_limit_shows),
        Move("refuse", (_RATE,), _RATE, the_limit_shows),
        Move("fall_quiet", (_SEARCHING, _RATE, _CAP, _TOLERANT), _OPEN),
    ],
)


def refused(pace: Pace, refusal: Refusal) -> Pace:
    now_ms, send = refusal.now_ms, refusal.send
    if pace.phase is PacePhase.OPEN:
        phase = LIFECYCLE.move(pace.phase, "refuse", Signs()) or pace.phase
        start = Pace(phase, latest=Mark(now_ms, refusal.sends))
        after = _anew(start, refusal, pause_ms=1000 / FIRST_RATE)
    elif send is None or send.number < pace.first_send or send.at_ms < pace.since_ms:  # no news
        count = send is not None
        after = evolve(pace, refusals=pace.refusals + count, judged=pace.judged + count)
    else:
        after = _judged(pace, refusal, send)
    return banned(after, now_ms, now_ms + refusal.hint_ms)


def banned(pace: Pace, now_ms: float, until_ms: float) -> Pace:
    """Nothing is sent before `until_ms`, and no turns are saved up meanwhile."""
    from_ms = max(now_ms, pace.ban_ms)
    if until_ms <= from_ms:
        return pace
    is_long = until_ms - now_ms > SHORT_HINT_MS  # then the pace begins to grow anew
    since_ms = max(pace.since_ms, until_ms) if is_long else pace.since_ms
    after = evolve(pace, ban_ms=until_ms, since_ms=since_ms)
    return evolve(after, served=pace.serving(from_ms) - after.allowed(until_ms))


def lifted(pace: Pace, now_ms: float) -> Pace:
    phase = now_ms >= pace.lifts_at_ms and LIFECYCLE.move(pace.phase, "fall_quiet", Signs())
    return Pace(phase) if phase else pace


def accepted_before(pace: Pace, send: Send) -> int:
    """Since the latest refusal."""
    return max(send.number - pace.refusals - pace.latest.accepted, 0)


def _judged(before: Pace, refusal: Refusal, send: Send) -> Pace:
    pace = _counted(before, send)
    is_closed = pace.latest.accepted == pace.earlier.accepted
    is_long = refusal.hint_ms > SHORT_HINT_MS
    rate = _accepted_rate(pace, send, is_long)
    falls = _falls(pace, None if is_long else rate)
    is_the_cap = send.beside >= pace.cap > 0 or pace.repeats >= _REPEATS_FOR_A_CAP
    signs = Signs(
        of_a_cap=is_the_cap and not is_closed,
        of_a_limit=is_closed or is_long or pace.excess >= max(_LEAST_EXCESS, pace.rate),
        give_a_rate=rate is not None,
        of_chance=falls >= _FUTILE_FALLS,
    )
    phase = LIFECYCLE.move(pace.phase, "refuse", signs)
    if phase is None:
        return pace
    served = pace.serving(max(refusal.now_ms, pace.ban_ms))
    after = evolve(pace, phase=phase, served=served, cap=0, probes=0)
    if phase is _CAP:
        return _anew(evolve(after, rate=rate or pace.rate, cap=send.beside), refusal, 0)
    if is_closed:
        pause_ms = backoff_delay(pace.probes + 1, LONGEST_PAUSE_MS)
        return _anew(evolve(after, probes=pace.probes + 1), refusal, pause_ms)
    if rate and pace.phase is _RATE:
        after = evolve(after, rate=rate if is_long else max(rate, pace.rate / 2), falls=falls)
    elif rate and pace.phase is _TOLERANT:
        after = evolve(after, rate=rate, falls=_FUTILE_FALLS - 1)
    elif rate and pace.phase is _SEARCHING:
        after = evolve(after, rate=rate * _FIRST_GUESS, falls=0)
    return _anew(after, refusal, min(1000 / after.rate, LONGEST_PAUSE_MS))


def _falls(pace: Pace, rate: float | None) -> int:
    """A real limit gives the same rate each time."""
    if rate and rate < _FALL * pace.rate:
        return pace.falls + 1
    return pace.falls if rate and rate * _FALL > pace.rate else 0


def _counted(pace: Pace, send: Send) -> Pace:
    accepted = accepted_before(pace, send)
    mark = Mark(send.at_ms, pace.latest.accepted + accepted)
    earlier, first = pace.earlier, pace.first
    if first == earlier:
        first = mark
    elif mark.at_ms - first.at_ms > _WINDOW_MS:
        earlier, first = first, mark
    weight = _TOLERANT_WEIGHT if pace.phase is PacePhase.TOLERANT else _WEIGHT
    return evolve(
        pace,
        refusals=pace.refusals + 1,
        judged=pace.refusals + 1,
        excess=max(pace.excess - accepted, 0) + weight * max(pace.refusals + 1 - pace.judged, 1),
        beside=send.beside,
        repeats=pace.repeats + bool(accepted) if send.beside == pace.beside > 0 else 0,
        earlier=earlier,
        first=first,
        latest=mark,
    )


def _accepted_rate(pace: Pace, send: Send, is_a_window: bool) -> float | None:
    """Between the closest refusals that tell it. A time with little demand tells nothing."""
    end = pace.latest
    least = _LEAST_WINDOW_SAMPLE if is_a_window else _LEAST_SAMPLE
    was_busy = 2 * (send.number + 1 - pace.first_send) >= pace.allowed(send.at_ms)
    if end.accepted - pace.first.accepted >= least:
        start = pace.first
    elif end.accepted - pace.earlier.accepted >= least if is_a_window else was_busy:
        start = pace.earlier
    else:
        return None
    uncounted_ms = max(pace.since_ms - start.at_ms - _WINDOW_MS, 0)
    elapsed_ms = end.at_ms - start.at_ms - uncounted_ms
    accepted = end.accepted - start.accepted
    return 1000 * accepted / elapsed_ms if accepted and elapsed_ms > 0 else None


def _anew(pace: Pace, refusal: Refusal, pause_ms: float) -> Pace:
    return evolve(
        pace,
        since_ms=max(refusal.now_ms + max(pause_ms, refusal.hint_ms), pace.ban_ms),
        first_send=refusal.sends,
        judged=pace.refusals,
        excess=0,
        earlier=pace.latest,
        first=pace.latest,
    )
