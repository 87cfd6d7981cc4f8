"""Sessions told to the capsule service in any order, with a writer that only takes notes."""

import threading
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline.adapters.manual_clock import ManualClock
from dsh_lifeline.adapters.runtime.capsule_service import CapsuleService
from dsh_lifeline.core.capsule.facts import AgentErrored, EventSeen, SessionClosed, raw_event
from dsh_lifeline.core.capsule.outcomes import Outcome, Status
from dsh_lifeline.core.capsule.triggers import Kind
from dsh_lifeline.core.settings import CapsuleSettings
from dsh_lifeline.core.stack.error_info import ErrorInfo

ENDINGS = ["error", "blocked", "aborted", "completed"]  # by turn


class Rig:
    def __init__(self, **settings):
        self.clock = ManualClock(auto_advance=False)
        self.service = CapsuleService(
            self.clock, lambda: self, CapsuleSettings(**settings), lambda _: None
        )
        self.captures, self.disk_full, self.unblocked = [], False, threading.Event()
        self.unblocked.set()

    def write(self, capture):
        assert self.unblocked.wait(10)
        if self.disk_full:
            raise OSError("No space left on device")
        self.captures.append(capture)
        return Outcome(capture.trigger, Status.WRITTEN)

    def tell(self, *facts):
        for fact in facts:
            self.service.handle(fact)

    def play(self, script):
        for move in script:
            if isinstance(move, int):
                self.clock.advance(move)
            elif move == "settle":
                self.service.settled().result(10)
            elif isinstance(move, CapsuleSettings):
                self.service.configure(move)
            else:
                self.tell(move[0](*move[1:]))
        self.service.close().result(10)
        assert not self.clock.advance_to_next_timer()
        return [capture.trigger for capture in self.captures]


def event(session, kind, seq, **data):
    return EventSeen(session, raw_event({"type": kind, "seq": seq, "time": seq, "data": data}))


def tool_error(session, turn):
    return event(session, "tool/result", 10 * turn, turn=turn, message={"isError": True})


def turn_end(session, turn):
    return event(session, "turn/end", 10 * turn + 1, turn=turn, reason={"kind": ENDINGS[turn % 4]})


def agent_error(session, turn):
    return AgentErrored(session, 10 * turn, ErrorInfo(stack=f"stack {session}{turn}"), turn)


def failure_of(trigger):
    return trigger.kind is Kind.TOOL_ERROR, trigger.session_id, trigger.turn


def wants(settings, report, turn):
    if report is turn_end:
        failed, aborted = settings.trigger_on_turn_failure, settings.trigger_on_aborted
        return [failed, failed, aborted, False][turn]
    if report is tool_error:
        return settings.trigger_on_tool_error
    return settings.trigger_on_agent_error


reports = st.tuples(
    st.sampled_from([agent_error, turn_end, tool_error]), st.sampled_from("ab"), st.integers(0, 3)
)
switches = st.builds(
    CapsuleSettings,
    trigger_on_tool_error=st.booleans(),
    trigger_on_turn_failure=st.booleans(),
    trigger_on_aborted=st.booleans(),
    trigger_on_agent_error=st.booleans(),
)
pauses = st.sampled_from([1, 499, 500, 3_600_000, "settle"])
scripts = st.lists(st.one_of(reports, reports, pauses, switches), min_size=8, max_size=40)


@given(scripts)
def test_one_capsule_per_failure_under_any_order_delay_replay_and_settings(script):
    settings, live, expected = CapsuleSettings(), set(), {}
    for move in script:
        if isinstance(move, CapsuleSettings):
            settings = move
        elif isinstance(move, tuple):
            report, session, turn = move
            if report is agent_error:
                live.add((session, turn))
            if wants(settings, report, turn):
                has_stack = report is not tool_error and (session, turn) in live
                stack = f"stack {session}{turn}" if has_stack else None
                expected.setdefault((report is tool_error, session, turn), stack)

    packed = Rig().play(script)
    assert Counter(map(failure_of, packed)) == Counter(expected.keys())
    assert {failure_of(each): each.error and each.error.stack for each in packed} == expected


@settings(max_examples=40)
@given(scripts)
def test_sessions_are_independent(script):
    without_b = [move for move in script if not (isinstance(move, tuple) and move[1] == "b")]
    assert [each for each in Rig().play(script) if each.session_id == "a"] == Rig().play(without_b)


def test_an_agent_error_waits_half_a_second_for_its_turn_end():
    for pause_ms, kind in [(499, Kind.TURN_ERROR), (500, Kind.AGENT_ERROR)]:
        (packed,) = Rig().play([(agent_error, "s", 0), pause_ms, (turn_end, "s", 0)])
        assert packed.kind is kind


def test_a_failed_write_does_not_count_as_packed():
    rig = Rig()
    rig.disk_full = True
    rig.unblocked.clear()
    rig.tell(tool_error("s", 0), agent_error("s", 0))
    rig.clock.advance(5000)
    rig.tell(turn_end("s", 0))  # while the agent error's write is still under way
    rig.unblocked.set()
    rig.service.settled().result(10)
    rig.disk_full = False
    packed = rig.play([(tool_error, "s", 0), (turn_end, "s", 0)])
    assert [trigger.kind for trigger in packed] == [Kind.TOOL_ERROR, Kind.TURN_ERROR]


def test_close_drains_every_write_of_a_burst():
    rig = Rig()
    rig.unblocked.clear()
    rig.tell(*(tool_error("s", turn) for turn in range(100)), agent_error("s", 100))
    closed = rig.service.close()
    assert not closed.done()
    rig.unblocked.set()
    closed.result(10)
    assert [capture.trigger.turn for capture in rig.captures] == list(range(101))


def test_memory_is_bounded_and_goes_with_the_session():
    rig = Rig(max_events=5)
    for turn in range(300):
        rig.tell(tool_error("s", turn), agent_error("s", turn), turn_end("s", turn))
        rig.clock.advance(1000)
    rig.service.settled().result(10)
    session = rig.service._sessions["s"]
    kept = (
        session.ended_writes,
        session.window.events,
        session.ledger.turns,
        session.ledger.others,
        session.awaiting,
    )
    assert max(map(len, kept)) < 150
    rig.tell(SessionClosed("s"))
    assert not rig.service._sessions


def test_outcome_from_before_a_session_was_reopened_is_not_taken_for_its_own():
    rig = Rig()
    write, failures = rig.write, [OSError("No space left on device")]

    def fail_once(capture):
        assert rig.unblocked.wait(10)
        if failures:
            raise failures.pop()
        return write(capture)

    rig.write = fail_once
    rig.unblocked.clear()
    rig.tell(turn_end("a", 0), SessionClosed("a"), turn_end("a", 0))
    rig.unblocked.set()
    packed = rig.play(["settle", (agent_error, "a", 0), 500])
    assert [trigger.kind for trigger in packed] == [Kind.TURN_ERROR]
