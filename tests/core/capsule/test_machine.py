from collections import Counter

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.machine import (
    LIFECYCLE,
    CancelGrace,
    FailureSeen,
    GraceEnded,
    Ledger,
    Pack,
    StartGrace,
    WriteEnded,
    step,
)
from dsh_lifeline.core.capsule.triggers import Kind, Trigger
from dsh_lifeline.core.stack.error_info import ErrorInfo

LIVE = ErrorInfo("LlmError", "E_LIVE", "live words", "at send (llm.js:1:1)")
LOGGED = ErrorInfo("Error", "SERVER", "logged words")


def tool(seq, turn=1):
    return Trigger(Kind.TOOL_ERROR, "s", 0, "", turn, 1, seq)


def end(turn=1, error=LOGGED):
    return Trigger(Kind.TURN_ERROR, "s", 0, "", turn, None, 1000 + (turn or 0), error)


def live(turn=1, time=0, error=LIVE):
    return Trigger(Kind.AGENT_ERROR, "s", time, "", turn, 4, None, error)


def stalled(time):
    return Trigger(Kind.RETRY_STALLED, "s", time, "", 1, 1)


class Session:
    def __init__(self, *events):
        self.ledger = Ledger()
        for event in events:
            self.feed(event)

    def feed(self, event):
        event = FailureSeen(event) if isinstance(event, Trigger) else event
        self.ledger, effects = step(self.ledger, event)
        return effects

    def packs(self, event):
        return [effect.trigger for effect in self.feed(event) if isinstance(effect, Pack)]


@pytest.mark.parametrize("trigger", [tool(0), end(0), end(None), live(None), stalled(5)])
def test_a_failure_packs_at_once_and_again_only_after_a_failed_write(trigger):
    session = Session()
    assert session.feed(trigger) == (Pack(trigger),)
    assert session.feed(trigger) == ()
    assert session.feed(WriteEnded(trigger, written=False)) == ()
    assert session.feed(trigger) == (Pack(trigger),)
    session.feed(WriteEnded(trigger, written=True))
    session.feed(WriteEnded(trigger, written=False))
    assert session.feed(trigger) == ()


UNWANTED, LOST = FailureSeen(live(), wanted=False), WriteEnded(end(), written=False)


@pytest.mark.parametrize(
    ("events", "of_agent_error", "of_turn_end"),
    [
        ([UNWANTED], "seen", None),
        ([live()], "awaiting turn/end", None),
        ([live(), GraceEnded(live())], "packing", None),
        ([live(), end()], "superseded", "packing"),
        ([UNWANTED, end(), LOST], "superseded", "failed"),
        ([end(), WriteEnded(end(), written=True), live()], "superseded", "packed"),
    ],
)
def test_the_phases_of_a_turns_two_reports(events, of_agent_error, of_turn_end):
    phases = {record.trigger.kind: record.phase for record in Session(*events).ledger.turns}
    assert (phases[Kind.AGENT_ERROR], phases.get(Kind.TURN_ERROR)) == (of_agent_error, of_turn_end)
    assert LIFECYCLE.initial == "seen"


def test_a_turn_and_an_event_with_the_same_number_are_not_confused():
    session = Session(live(1005))
    assert session.packs(end(5)) == [end(5)]


def test_different_failures_of_one_turn_pack_apart():
    session = Session()
    triggers = [tool(1), stalled(1), tool(2), stalled(2), live(None, 2), end(None), end(1), tool(3)]
    assert [session.feed(each) for each in triggers] == [(Pack(each),) for each in triggers]


def test_turn_end_takes_over_a_waiting_agent_error():
    session = Session()
    assert session.feed(live()) == (StartGrace(live()),)
    assert session.feed(live(time=1)) == ()
    merged = evolve(end(), step=4, error=evolve(LIVE, code="SERVER"))
    assert session.feed(end()) == (CancelGrace(live()), Pack(merged))
    assert session.feed(GraceEnded(live())) == ()


@pytest.mark.parametrize(
    ("live_error", "logged_error", "expected"),
    [
        (LIVE, None, LIVE),
        (None, LOGGED, LOGGED),
        (LIVE, ErrorInfo(), LIVE),
        (ErrorInfo(stack="at x"), LOGGED, evolve(LOGGED, stack="at x")),
    ],
)
def test_neither_report_loses_what_only_it_knows(live_error, logged_error, expected):
    (packed,) = Session(live(error=live_error)).packs(evolve(end(error=logged_error), step=7))
    assert (packed.error, packed.step) == (expected, 7)


@pytest.mark.parametrize("written", [[], [WriteEnded(live(), written=True)]])
def test_a_late_turn_end_does_not_pack_twice(written):
    session = Session(live())
    assert session.feed(GraceEnded(live())) == (Pack(live()),)
    assert [session.feed(each) for each in [*written, end(), end()]][-2:] == [(), ()]
    assert session.packs(end(2)) == [end(2)]


def test_an_agent_error_after_its_turn_end_starts_nothing():
    assert Session(end()).feed(live()) == ()


def test_an_unwanted_agent_error_only_lends_its_stack():
    session = Session()
    assert session.feed(FailureSeen(live(), wanted=False)) == ()
    (effect,) = session.feed(end())
    assert effect.trigger.error.stack == LIVE.stack


def test_an_unwanted_repeat_does_not_undo_what_is_known():
    session = Session(live(), FailureSeen(live(), wanted=False))
    assert session.packs(GraceEnded(live())) == [live()]


def test_a_report_that_gave_way_to_a_failed_write_packs_when_told_again():
    session = Session(live(), GraceEnded(live()), end(), WriteEnded(live(), written=False))
    (packed,) = session.packs(end())
    assert (packed.kind, packed.error.stack) == (Kind.TURN_ERROR, LIVE.stack)


def test_news_of_an_unknown_failure_changes_nothing():
    for event in (WriteEnded(tool(1), written=True), GraceEnded(live())):
        assert step(Ledger(), event) == (Ledger(), ())


@pytest.mark.parametrize("make", [tool, end])
def test_a_late_failure_is_new_until_too_many_have_overtaken_it(make):
    session = Session(*map(make, range(10, 42)))
    assert session.packs(make(5)) == [make(5)]
    assert session.packs(make(4)) == session.packs(make(5)) == []
    assert session.packs(make(6)) == [make(6)]


def test_forgetting_one_sort_of_failure_leaves_the_other_sort_new():
    assert Session(*map(tool, range(2000, 2050))).packs(end(1)) == [end(1)]
    assert Session(*map(end, range(1, 50))).packs(tool(1)) == [tool(1)]


def test_failures_without_an_event_do_not_crowd_out_those_with_one():
    session = Session(tool(1), WriteEnded(tool(1), written=False))
    for time in range(100):
        assert session.packs(stalled(time)) == [stalled(time)]
        assert len(session.ledger.others) <= 32
    assert session.packs(tool(0)) + session.packs(tool(1)) == [tool(0), tool(1)]


def test_forgetting_is_never_undone():
    session = Session(*map(tool, range(40)), stalled(1))
    assert session.packs(tool(3)) == []


def test_a_waiting_agent_error_is_never_forgotten():
    session = Session(live(1), *map(end, range(2, 80)))
    assert session.packs(GraceEnded(live(1))) == [live(1)]


@pytest.mark.parametrize("later", range(29, 35))
def test_half_a_pair_never_outlives_the_other_half(later):
    session = Session(end(1), live(1), *map(end, range(2, 2 + later)))
    assert session.feed(live(1)) == session.feed(end(1)) == ()


def test_memory_is_bounded_and_every_replay_is_still_known():
    triggers = [make(n) for n in range(150) for make in (tool, live, end)]
    session = Session(*triggers)
    assert len(session.ledger.turns) + len(session.ledger.others) <= 64
    assert not any(map(session.feed, triggers))


numbers = st.integers(0, 3)
moves = st.tuples(st.sampled_from([tool, live, end]), numbers, st.booleans()) | st.tuples(
    st.sampled_from(["grace ends", "write ends"]), numbers, st.booleans()
)


def failure_of(trigger):
    return (
        ("tool", trigger.event_seq) if trigger.kind is Kind.TOOL_ERROR else ("turn", trigger.turn)
    )


@given(st.lists(moves, max_size=40))
def test_one_capsule_per_failure_in_any_order_and_with_failing_writes(script):
    session, waiting, writing, capsules, wanted = Session(), [], [], Counter(), []

    def feed(event):
        for effect in session.feed(event):
            if isinstance(effect, StartGrace):
                waiting.append(effect.trigger)
            elif isinstance(effect, CancelGrace):
                waiting.remove(effect.trigger)
            else:
                writing.append(effect.trigger)
                capsules[failure_of(effect.trigger)] += 1
        assert set(capsules.values()) <= {0, 1}

    for move, number, flag in script:
        if move == "grace ends" and waiting:
            feed(GraceEnded(waiting.pop(number % len(waiting))))
        elif move == "write ends" and writing:
            trigger = writing.pop(number % len(writing))
            capsules[failure_of(trigger)] -= not flag
            feed(WriteEnded(trigger, written=flag))
        elif callable(move):
            feed(event := FailureSeen(move(number), wanted=flag or move is not live))
            wanted += [event] * event.wanted

    for event in {failure_of(each.trigger): each for each in wanted}.values():
        feed(event)  # one report of each, now that writes work
    while waiting:
        feed(GraceEnded(waiting.pop()))
    assert set(+capsules) == {failure_of(event.trigger) for event in wanted}
