import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.facts import raw_event
from dsh_lifeline.core.capsule.selection import failing_call, select
from dsh_lifeline.core.capsule.triggers import Kind, Trigger
from dsh_lifeline.core.capsule.window import EventWindow


def call(name):
    return {"type": "tool/call", "data": {"callId": name}}


def result(name, code=None):
    return {"type": "tool/result", "data": {"callId": name, "error": {"code": code}}}


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([call("a"), result("a", "TOOL_OUTCOME_UNKNOWN"), result("b", "TOOL_NOT_STARTED")], "a"),
        (
            [call("a"), result("a", "ABORTED"), call("b"), result("b", "ABORTED_BEFORE_DISPATCH")],
            "a",
        ),
        ([call("a"), result("a"), call("b"), result("b", "ABORTED_BEFORE_DISPATCH")], None),
        ([call("a"), result("a"), call("b")], "b"),
    ],
)
def test_a_turn_that_ended_early_shows_the_call_that_was_running(events, expected):
    found = failing_call("turn-interrupted", reversed(events))
    assert (found and found["data"]["callId"]) == expected


def plain(kind, **data):
    return {"type": kind, "data": data}


def message(text, source="user", **data):
    return plain("user/message", content=text, source={"kind": source}, **data)


def step(name):
    around = ["step/start", "session-log-deepseek/delivery-accepted", "assistant/message"]
    return [*map(plain, around), call(name), result(name), plain("step/end")]


RETRY = [plain("assistant/attempt"), plain("llm/retry"), plain("llm/retry-started")]


def numbered(events):
    return [raw_event({**event, "seq": seq}) for seq, event in enumerate(events)]


def selected(events, max_events=80, kind=Kind.TOOL_ERROR, turn=None, *, windowed=True):
    raw, window = numbered(events), EventWindow(max_events)
    for event in raw:
        window.add(event)
    return select(window.events if windowed else raw, Trigger(kind, "s", 0, "", turn), max_events)


def shown(events, *arguments, **options):
    return [events[each.seq] for each in selected(events, *arguments, **options).timeline]


def test_a_session_that_fits_is_kept_whole():
    events = [message("Go."), *step("a"), *RETRY * 5, call("b"), result("b")]
    assert shown(events) == events


def test_a_long_turn_keeps_its_request_and_spends_nothing_on_bookkeeping():
    earlier = [message("Earlier."), plain("turn/end")]
    start = [
        plain("turn/start"),
        message("Context.", "plugin"),
        message("Fix it."),
        message("Now."),
    ]
    steps = [event for number in range(500) for event in step(f"c{number}")]
    timeline = shown([*earlier, *start, *steps, call("last"), result("last")])
    assert (len(timeline), timeline[0]) == (80, message("Fix it."))
    assert {e["type"] for e in timeline[1:]} == {"assistant/message", "tool/call", "tool/result"}


def test_a_long_outage_pushes_out_nothing_that_came_before_it():
    before = [message("Fix it."), *step("a")[2:5]]
    timeline = shown([*before, *RETRY * 1000, plain("turn/end")], kind=Kind.TURN_ERROR)
    assert (len(timeline), timeline[:4], timeline[-4:-1]) == (80, before, RETRY)


def test_a_call_is_kept_however_many_others_ran_inside_it():
    inner = [event for number in range(2000) for event in step(f"c{number}")]
    assert shown([call("outer"), *inner, result("outer")])[0] == call("outer")


def test_turns_that_overlap_keep_a_request_each():
    requests = [message(f"Task {turn}.", turn=turn) for turn in (1, 2, 3)]
    events = [*requests, *[plain("note")] * 1000, plain("turn/end", turn=2)]
    assert shown(events, kind=Kind.TURN_ERROR, turn=2)[0] == requests[1]


def test_what_the_timeline_has_no_room_for_is_still_quoted():
    selection = selected([message("Go."), call("a"), result("a")], 1)
    assert [[e.seq for e in part] for part in (selection.timeline, selection.quoted)] == [
        [2],
        [0, 1],
    ]


pieces = st.sampled_from(
    [step("a"), step("b") * 30, RETRY * 40, [message("Go.")], [plain("turn/end")], [call("open")]]
)


@settings(max_examples=60)
@given(st.lists(pieces, max_size=12), st.sampled_from([1, 2, 3, 20, 80]))
def test_forgetting_changes_no_selection(parts, max_events):
    events = [*(event for part in parts for event in part), result("open")]
    assert selected(events, max_events) == selected(events, max_events, windowed=False)


def test_the_window_is_bounded_even_if_nothing_ever_ends():
    window = EventWindow(10)
    endless = ([call(f"c{n}"), message("Go.", turn=n), *RETRY] for n in range(3000))
    for event in numbered(each for part in endless for each in part):
        assert window.is_new(event)
        window.add(event)
        assert len(window.events) < 700
    assert not any(map(window.is_new, numbered([plain("replayed")] * 15_000)))
