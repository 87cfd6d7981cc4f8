from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.core.failure import Failure
from dsh_lifeline.core.retry.route import (
    JitterState,
    RouteState,
    joined,
    left,
    next_wait,
    ramp_offset,
    succeeded,
)
from support import retry_cases as cases

ALONE, CROWDED = RouteState(0, members=1), RouteState(0, members=2)


def wait(jitter, route, retry, *, code="SERVER", hint=None, cap=60_000, now_ms=0):
    failure = Failure(code, retry_after_ms=hint)
    return next_wait(jitter, route, failure, retry=retry, max_delay_ms=cap, now_ms=now_ms)


def probe_times(ticket, retries, *, start_ms=0, route=CROWDED, cap=60_000):
    jitter, times = JitterState(ticket), [start_ms]
    for retry in range(1, retries + 1):
        jitter, delay_ms = wait(jitter, route, retry, cap=cap, now_ms=times[-1])
        times.append(times[-1] + delay_ms)
    return times[1:]


def longest_gap(times, period):
    places = sorted(time % period for time in times)
    return max(b - a for a, b in pairwise([*places, places[0] + period]))


def test_route_counts_members_tickets_and_successes():
    route = joined(left(succeeded(joined(joined(RouteState(7))))))
    assert route == RouteState(7, members=2, tickets=3, successes=1)


def test_the_first_to_fail_keeps_the_backoff_in_company():
    jitter, delays, now_ms = JitterState(), [], 500
    for retry in range(1, 10):
        jitter, delay_ms = wait(jitter, RouteState(500, members=9), retry, now_ms=now_ms)
        delays.append(delay_ms)
        now_ms += delay_ms
    assert delays == [cases.backoff(retry) for retry in range(1, 10)]


@pytest.mark.parametrize(("ticket", "fraction"), [(1, 0.618), (2, 0.236), (3, 0.854)])
def test_a_ticket_is_ahead_of_the_backoff_by_its_golden_fraction_of_the_step(ticket, fraction):
    leads = [a - b for a, b in zip(probe_times(0, 9), probe_times(ticket, 9), strict=True)]
    steps = [cases.backoff(retry) for retry in range(1, 10)]
    # A lead of more than half a step is taken in several waits, so it is whole only later.
    for index in range(9) if fraction < 0.5 else (7, 8):
        assert leads[index] == pytest.approx(fraction * steps[index], rel=0.002)


@pytest.mark.parametrize(("lead_ms", "taken"), [(500, 500), (501, 250), (998, 499), (5000, 500)])
def test_a_lead_of_more_than_half_a_step_is_halved(lead_ms, taken):
    jitter, delay_ms = wait(JitterState(2, spread_over_ms=1000, lead_ms=lead_ms), CROWDED, 1)
    assert (delay_ms, jitter.lead_ms) == (1000 - taken, lead_ms - taken)


@pytest.mark.parametrize("cap", [1000, 60_000])
def test_requests_that_fail_in_one_instant_never_retry_in_a_crowd(cap):
    times = [time for ticket in range(100) for time in probe_times(ticket, 8, cap=cap)]
    assert max(map(times.count, times)) <= 3


def test_a_request_that_was_alone_takes_its_place_when_company_comes():
    jitter, _ = wait(JitterState(2), ALONE, 2)
    assert wait(jitter, CROWDED, 3)[1] == 4000 - 944
    assert wait(JitterState(2), CROWDED, 3)[1] == 4000 - 944


def test_a_request_that_has_its_place_keeps_its_period_however_slow_the_failures():
    jitter, _ = wait(JitterState(2), CROWDED, 1, cap=1000)
    assert wait(jitter, CROWDED, 2, cap=1000, now_ms=1100)[1] == 1000


def test_a_shorter_step_than_before_brings_no_further_lead():
    jitter = JitterState(2, spread_over_ms=8000, lead_ms=100)
    assert wait(jitter, CROWDED, 2)[1] == 1900


@pytest.mark.parametrize(("hint", "delay_ms"), [(763, 764), (764, 819), (1000, 1236), (5000, 5236)])
def test_a_hint_is_followed_by_a_share_of_the_room_after_it(hint, delay_ms):
    assert wait(JitterState(2), CROWDED, 1, hint=hint)[1] == delay_ms


@pytest.mark.parametrize("code", [*cases.TRANSIENT, "QUOTA", "NO_MODEL", "UNKNOWN"])
def test_only_an_outage_is_releasable(code):
    assert wait(JitterState(), ALONE, 1, code=code)[0].releasable == (code in cases.OUTAGE)


def test_a_success_before_the_first_failure_is_not_held_against_a_request():
    assert wait(JitterState(), succeeded(CROWDED), 1)[0].releasable


def test_a_request_that_failed_beside_a_success_is_releasable_only_in_a_new_shared_outage():
    jitter, _ = wait(JitterState(1), CROWDED, 1)
    jitter, delay_ms = wait(jitter, succeeded(CROWDED), 2)
    assert (delay_ms, jitter.releasable) == (2000, False)
    assert wait(jitter, succeeded(CROWDED), 3)[0].releasable
    for retry in (3, 4):
        jitter, _ = wait(jitter, succeeded(ALONE), retry)
        assert not jitter.releasable


def test_ramp_is_100_ms_a_request_and_2_s_at_most():
    assert [ramp_offset(rank, 3) for rank in range(3)] == [100, 200, 300]
    assert [ramp_offset(rank, 800) for rank in (0, 799)] == [2.5, 2000]


@given(st.lists(st.integers(0, 300_000), min_size=2, max_size=30), st.integers(0, 10_000))
def test_at_the_cap_requests_probe_evenly_whenever_they_started(starts, first_ticket):
    last = [probe_times(first_ticket + n, 12, start_ms=start)[-1] for n, start in enumerate(starts)]
    assert longest_gap(last, 60_000) <= 2 * 60_000 / len(starts)


@given(
    st.integers(0, 10**6),
    st.lists(st.tuples(cases.hints, cases.caps, st.integers(1, 3), st.booleans()), max_size=12),
)
def test_a_wait_stays_between_its_floor_and_its_ceiling(ticket, rounds):
    jitter, successes, now_ms = JitterState(ticket), 0, 0.5
    for retry, (hint, cap, members, success) in enumerate(rounds, 1):
        successes += success
        route = RouteState(0, members, successes=successes)
        jitter, delay_ms = wait(jitter, route, retry, hint=hint, cap=cap, now_ms=now_ms)
        step, hint = cases.backoff(retry, cap), hint or 0
        assert type(delay_ms) is int
        assert max(hint, step / 2) <= delay_ms <= (step if hint < step else hint + step)
        assert members > 1 or delay_ms == max(hint, step)
        now_ms += delay_ms
