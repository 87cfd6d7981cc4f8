import logging
from itertools import takewhile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transitions import Machine

from dsh_lifeline.core.failure import Failure
from dsh_lifeline.core.retry.machine import (
    LIFECYCLE,
    Aborted,
    Elapsed,
    EndWait,
    Failed,
    GiveUp,
    Hurried,
    Released,
    Request,
    RequestPhase,
    SetTimer,
    Succeeded,
    Wait,
    step,
)
from dsh_lifeline.core.retry.policy import Bound, Obstacle
from dsh_lifeline.core.retry.route import RouteState
from dsh_lifeline.core.settings import RetrySettings
from support import retry_cases as cases

ALONE = RouteState(0, members=1, tickets=1)
ENDED = (
    RequestPhase.RECOVERED,
    RequestPhase.DECLINED,
    RequestPhase.EXHAUSTED,
    RequestPhase.ABORTED,
)


def failed(code="SERVER", now_ms=0, hint=None, **settings):
    return Failed(Failure(code, retry_after_ms=hint), now_ms, RetrySettings(**settings), ALONE)


def after(*events):
    request, effects = Request(), ()
    for event in events:
        request, effects = step(request, event)
    return request, effects


def answers_to(failures, settings, start_ms=0):
    """Each wait runs its course, and the request fails again at once."""
    request, now_ms = Request(), start_ms
    for failure in failures:
        request, (answer, *_) = step(request, Failed(failure, now_ms, settings, ALONE))
        yield answer
        now_ms = request.due_ms
        request, _ = step(request, Elapsed(now_ms))


def waits_for(*arguments):
    return list(takewhile(lambda answer: isinstance(answer, Wait), answers_to(*arguments)))


def test_the_phases_have_the_names_of_the_specification():
    assert " ".join(RequestPhase) == "idle waiting resubmitted recovered declined exhausted aborted"
    assert Request().phase is LIFECYCLE.initial is RequestPhase.IDLE


def test_a_failure_waits_and_is_resubmitted_on_time():
    failure = failed(now_ms=50, max_retries=4)
    waiting, effects = after(failure)
    assert effects == (Wait(failure.failure, 1, 1000, 4, "SERVER is transient"), SetTimer(1050))
    assert step(waiting, Elapsed(1049.9)) == (waiting, ())
    resubmitted, effects = step(waiting, Elapsed(1050))
    assert (resubmitted.phase, effects) == (RequestPhase.RESUBMITTED, (EndWait(resubmit=True),))
    recovered, effects = step(resubmitted, Succeeded())
    assert (recovered.phase, effects) == (RequestPhase.RECOVERED, ())


@pytest.mark.parametrize(
    ("event", "phase"),
    [(failed("AUTH"), RequestPhase.DECLINED), (failed(max_retries=0), RequestPhase.EXHAUSTED)],
)
def test_giving_up_says_which_way(event, phase):
    request, (answer,) = after(event)
    assert request.phase is answer.phase is phase
    assert answer.reason.startswith(event.failure.code)


def test_abort_ends_a_wait_and_only_a_wait():
    assert after(failed(), Aborted())[1] == (EndWait(resubmit=False),)
    assert after(Aborted()) == (Request(RequestPhase.ABORTED), ())
    request, effects = after(failed(), Elapsed(1000), Aborted())
    assert (request.phase, effects) == (RequestPhase.ABORTED, ())


def test_a_failure_after_abort_is_answered_and_says_why():
    _, (answer,) = after(Aborted(), failed())
    assert (answer.phase, answer.binding) == (RequestPhase.ABORTED, True)
    assert "already aborted" in answer.reason


@pytest.mark.parametrize(
    ("failure", "now_ms", "due_ms"),
    [
        (failed(), 0, 100),
        (failed(), 300, 400),
        (failed(), 950, 1000),
        (failed(now_ms=20, hint=600), 300, 720),
        (failed(hint=5000), 300, 5000),
    ],
)
def test_release_moves_the_timer_forward_but_not_past_the_hint(failure, now_ms, due_ms):
    request, effects = after(failure, Released(now_ms, 100))
    assert (request.phase, request.due_ms, effects) == (
        RequestPhase.WAITING,
        due_ms,
        (SetTimer(due_ms),),
    )


def test_release_leaves_a_rate_limit_alone():
    waiting, _ = after(failed("RATE_LIMIT"))
    assert step(waiting, Released(0, 100)) == (waiting, ())


@pytest.mark.parametrize(
    ("hint", "now_ms", "phase", "due_ms", "effect"),
    [
        (None, 0, "resubmitted", 0, EndWait(resubmit=True)),
        (600, 600, "resubmitted", 600, EndWait(resubmit=True)),
        (600, 599, "waiting", 600, SetTimer(600)),
        (5000, 10, "waiting", 5000, SetTimer(5000)),
    ],
)
def test_hurrying_ends_a_wait_but_not_its_hint(hint, now_ms, phase, due_ms, effect):
    request, effects = after(failed("RATE_LIMIT", hint=hint), Hurried(now_ms))
    assert (request.phase, request.due_ms, effects) == (phase, due_ms, (effect,))


def test_a_request_that_is_not_waiting_cannot_be_hurried():
    sent, _ = after(failed(), Elapsed(1000))
    assert step(sent, Hurried(1001)) == (sent, ())


def test_giving_up_names_the_budget_and_only_a_budget():
    _, (exhausted,) = after(failed(max_retries=0))
    _, (declined,) = after(failed("AUTH", max_retries=0))
    _, (late,) = after(Aborted(), failed(max_retries=0))
    assert (exhausted.bound, declined.bound, late.bound) == (Bound("maxRetries", 0), None, None)


@pytest.mark.parametrize("start_ms", [0, 12_345])
@pytest.mark.parametrize(("budget_ms", "retries"), [(6999, 2), (7000, 3)])
def test_time_budget_runs_from_the_first_failure(start_ms, budget_ms, retries):
    settings = RetrySettings(max_elapsed_ms=budget_ms)
    assert len(waits_for([Failure("SERVER")] * 9, settings, start_ms)) == retries


def test_a_day_of_retries_stays_at_the_cap():
    waits = waits_for([Failure("SERVER")] * 1440, RetrySettings())
    assert (waits[-1].retry, waits[-1].delay_ms) == (1440, 60_000)


def test_moves_are_not_logged_but_those_of_other_machines_are(caplog):
    with caplog.at_level(logging.DEBUG):
        after(failed(), Elapsed(0), Elapsed(1000))
        assert not caplog.records
        Machine(states=["shut", "open"], initial="shut").to_open()
        assert caplog.records
        logging.getLogger("transitions.core").info("%(how)s", {"how": "by name"})
        assert caplog.messages[-1] == "by name"


@given(st.lists(cases.hints, max_size=25), cases.caps)
def test_alone_the_wait_is_the_larger_of_step_and_hint(hints, cap):
    failures = [Failure("SERVER", retry_after_ms=hint) for hint in hints]
    delays = [wait.delay_ms for wait in waits_for(failures, RetrySettings(max_delay_ms=cap))]
    assert delays == [max(cases.backoff(n, cap), hint or 0) for n, hint in enumerate(hints, 1)]


@given(st.text("us", max_size=15), st.integers(0, 3))
def test_only_unknown_failures_in_a_row_count(letters, bound):
    failures = [Failure("UNKNOWN" if letter == "u" else "SERVER") for letter in letters]
    settings = RetrySettings(retry_unknown=False, unknown_max_retries=bound)
    too_many = letters.find("u" * (bound + 1))
    assert len(waits_for(failures, settings)) == (
        len(letters) if too_many < 0 else too_many + bound
    )


inputs = st.one_of(
    st.tuples(st.just("fail"), cases.failures, cases.retry_settings | st.just(RetrySettings())),
    st.tuples(st.just("tick"), st.integers(0, 3000)),
    st.tuples(st.just("timer")),
    st.tuples(st.just("release"), st.integers(0, 2000)),
    st.tuples(st.sampled_from(["hurry", "succeed", "abort"])),
)


@given(st.lists(inputs, max_size=30))
def test_any_inputs_in_any_order(script):
    request, now_ms, not_before_ms, waits, open_waits, aborted = Request(), 0, 0, 0, 0, False
    for name, *arguments in script:
        if name == "fail":
            event = Failed(arguments[0], now_ms, arguments[1], ALONE)
        elif name in ("tick", "timer"):
            now_ms = now_ms + arguments[0] if arguments else max(now_ms, request.due_ms)
            event = Elapsed(now_ms)
        elif name == "release":
            event = Released(now_ms, *arguments)
        elif name == "hurry":
            event = Hurried(now_ms)
        else:
            event = Succeeded() if name == "succeed" else Aborted()
        aborted |= name == "abort"
        before = request
        request, effects = step(request, event)

        assert sum(isinstance(each, Wait | GiveUp) for each in effects) == (name == "fail")
        assert request == before or before.phase not in ENDED
        for effect in effects:
            if isinstance(effect, Wait):
                waits, open_waits = waits + 1, open_waits + 1
                not_before_ms = now_ms + (effect.failure.retry_after_ms or 0)
                assert (effect.retry, aborted) == (waits, False)
            elif isinstance(effect, EndWait):
                open_waits -= 1
                assert effect.resubmit != aborted
                assert aborted or now_ms >= not_before_ms
        assert open_waits == (request.phase is RequestPhase.WAITING)


@pytest.mark.parametrize(
    ("obstacle", "binding", "words"),
    [
        (Obstacle.OUTPUT_DELIVERED, False, "SERVER came after output"),
        (Obstacle.NESTED, True, "by a nested call"),
        (Obstacle.MISSING_FALLBACK, True, "SERVER says that the fallback's model is missing"),
    ],
)
def test_an_obstacle_declines_what_would_be_retried(obstacle, binding, words):
    failed = Failed(
        Failure("SERVER"), 0, RetrySettings(), RouteState(0, members=1, tickets=1), obstacle
    )
    request, (answer,) = step(Request(), failed)
    assert (request.phase, answer.binding) == ("declined", binding)
    assert words in answer.reason
