"""Turns and tool calls as blocks, and the model requests inside them."""

import asyncio
import contextlib
import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from dsh_lifeline import ModelFailure, Reconnect
from support.embedding import Capsules, Model, outage


def broken_tool():
    raise FileNotFoundError(2, "No such file", "notes.txt")


def call_tool(session, tool=broken_tool):
    with session.tool_call("read", {"path": "notes.txt"}):
        tool()


def connected(**options):
    rig = Capsules(**options)
    return rig, Reconnect(capsules=rig.capsules, clock=rig.clock)


def attempts_in(capsule):
    return [(a["code"], a.get("waitMs")) for a in capsule["retries.json"]["attempts"]]


def test_blocks_that_go_well_only_fill_the_timeline():
    rig = Capsules()
    with rig.session.turn() as turn, rig.session.tool_call("add", [1, 2], call_id="c") as call:
        call.result = {"sum": 3}
    assert turn.capsule.result(0) is None
    rig.session.report(ValueError())
    [capsule] = rig.written()
    timeline = capsule["timeline.jsonl"]
    assert [e["type"] for e in timeline] == ["turn/start", "tool/call", "tool/result", "turn/end"]
    assert {event["data"]["turn"] for event in timeline} == {1}
    assert timeline[2]["data"]["message"]["content"][0]["text"] == '{"sum":3}'


def directly(session):
    call_tool(session)


def through_another_tool(session):
    call_tool(session, lambda: call_tool(session))


def wrapped(session):
    try:
        call_tool(session)
    except OSError as error:
        raise RuntimeError("the step failed") from error


def in_a_pool(session):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(call_tool, session).result()


def in_a_task_group(session):
    async def call():
        async with session.tool_call("read", {"path": "notes.txt"}):
            broken_tool()

    async def main():
        async with asyncio.TaskGroup() as group:
            group.create_task(call())

    asyncio.run(main())


@pytest.mark.parametrize(
    "run", [directly, through_another_tool, wrapped, in_a_pool, in_a_task_group]
)
def test_one_exception_is_one_capsule_with_its_stack(run):
    rig = Capsules()
    with pytest.raises((OSError, RuntimeError, ExceptionGroup)) as raised:  # noqa: SIM117
        with rig.session.turn() as turn:
            run(rig.session)
    reported = rig.session.report(raised.value)
    [capsule] = rig.written()
    assert [turn.capsule.result(0)] == [reported.result(0)] == rig.capsules.paths
    failure = capsule["failure.json"]
    assert (failure["kind"], failure["turn"]) == ("tool-error", 1)
    assert failure["error"]["code"] == "ENOENT"
    assert "broken_tool" in capsule["stack-trace.md"]
    assert 'read {"path":"notes.txt"}' in capsule["diagnosis.md"]


def test_another_exception_in_the_same_turn_is_another_failure():
    rig = Capsules()
    with contextlib.suppress(KeyError), rig.session.turn():
        try:
            call_tool(rig.session)
        except OSError:
            {}["a bug in the handler"]
    assert rig.kinds() == ["tool-error", "turn-error"]


def test_one_exception_object_that_fails_two_calls_is_two_failures():
    rig, error = Capsules(), OSError()
    with rig.session.turn():
        for _ in range(2):
            with contextlib.suppress(OSError):
                call_tool(rig.session, Model(error).ask)
    assert rig.kinds() == ["tool-error"] * 2


def test_the_turn_captures_what_the_settings_spare_the_tool_call():
    rig = Capsules(ignore_tool_error_codes=["ENOENT"])
    with pytest.raises(FileNotFoundError), rig.session.turn():
        call_tool(rig.session)
    [capsule] = rig.written()
    assert capsule["failure.json"]["kind"] == "turn-error"
    assert attempts_in(capsule) == []


@pytest.mark.parametrize("stop", [KeyboardInterrupt, asyncio.CancelledError, SystemExit])
@pytest.mark.parametrize("wanted", [False, True])
def test_a_stop_is_an_abort(stop, wanted):
    rig = Capsules(trigger_on_aborted=wanted)
    with pytest.raises(stop), rig.session.turn():
        call_tool(rig.session, Model(stop()).ask)
    assert rig.kinds() == ["turn-aborted"] * wanted


def test_turns_that_fail_in_any_order_each_get_a_capsule():
    rig = Capsules(max_events=1)

    async def turn(number):
        async with rig.session.turn():
            for _ in range(50 - number):
                await asyncio.sleep(0)
            raise ValueError(number)

    async def main():
        await asyncio.gather(*map(turn, range(50)), return_exceptions=True)

    asyncio.run(main())
    assert rig.kinds() == ["turn-error"] * 50


def test_a_captured_exception_is_not_kept_alive():
    class ToolError(Exception):
        pass

    rig, model = Capsules(), Model(ToolError())
    reference = weakref.ref(model.errors[0])
    with rig.session.turn():
        with contextlib.suppress(ToolError):
            call_tool(rig.session, model.ask)
        gc.collect()
        assert reference() is None


def test_a_generator_may_leave_its_turn_on_another_thread(caplog):
    rig = Capsules(trigger_on_aborted=True)

    def stream():
        with rig.session.turn():
            yield

    pieces = stream()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(next, pieces).result()
    pieces.close()
    assert (rig.kinds(), caplog.records) == (["turn-aborted"], [])


def test_a_failed_turn_holds_its_own_attempts():
    rig, reconnect = connected()
    with rig.session.turn():
        reconnect(Model(ModelFailure("TIMEOUT")).ask)()
    with pytest.raises(ModelFailure), rig.session.turn():
        reconnect(Model(*outage(2), ModelFailure("AUTH", "bad key")).ask)()
    [capsule] = rig.written()
    assert attempts_in(capsule) == [("SERVER", 1000), ("SERVER", 2000), ("AUTH", None)]
    assert capsule["failure.json"]["error"]["code"] == "AUTH"
    assert "gave up after 2 retries" in capsule["failure.json"]["error"]["stack"]


def test_the_only_session_gets_the_attempts_without_any_block():
    rig, reconnect = connected()
    rig.session.record({"type": "turn/start", "data": {"turn": 8}})
    reconnect(Model(*outage()).ask)()
    rig.session.record({"type": "turn/end", "data": {"turn": 8, "reason": {"kind": "blocked"}}})
    assert attempts_in(rig.written()[0]) == [("SERVER", 1000)]


@pytest.mark.parametrize("runs_in", ["threads", "tasks"])
def test_attempts_reach_the_session_that_made_them(runs_in):
    rig, reconnect = connected()
    names, all_inside = [f"agent{n}" for n in range(4)], threading.Barrier(4)

    def model(name):
        return Model(ModelFailure("SERVER", name), ModelFailure("SERVER", name))

    def in_a_thread(name):
        session = rig.capsules.session(name)
        with session.active():
            all_inside.wait(30)
            reconnect(model(name).ask)()
        session.report(ValueError())

    async def in_a_task(name):
        async with rig.capsules.session(name) as session:
            await asyncio.sleep(0)
            await asyncio.create_task(reconnect(model(name).ask_async)())
            session.report(ValueError())

    async def tasks():
        await asyncio.gather(*map(in_a_task, names))

    if runs_in == "tasks":
        asyncio.run(tasks())
    else:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(in_a_thread, names))
    found = {
        c["failure.json"]["sessionId"]: [a["message"] for a in c["retries.json"]["attempts"]]
        for c in rig.written()
    }
    assert found == {name: [name, name] for name in names}


@pytest.mark.parametrize(("failures", "kinds"), [(3, []), (40, ["retry-stalled"])])
def test_a_request_that_retries_for_long_gets_one_capsule(failures, kinds):
    rig, reconnect = connected()
    with rig.session.turn():
        reconnect(Model(*outage(failures)).ask)()
        rig.clock.advance(3_600_000)
    assert rig.kinds() == kinds


def test_the_capsules_secrets_stay_out_of_the_retry_log(caplog):
    _, reconnect = connected(secrets=["blue-heron-42"], redact_patterns=[r"ticket-\d+"])
    reconnect(Model(ModelFailure("SERVER", "no blue-heron-42 in ticket-77")).ask)()
    assert "retry 1" in caplog.text
    assert "blue-heron" not in caplog.text
    assert "ticket-77" not in caplog.text


@pytest.mark.parametrize("place", ["turn", "tool call", "report"])
def test_a_session_that_is_opened_again_at_once_loses_no_capsule(place):
    rig, futures = Capsules(), []
    for message in "abc":
        with rig.capsules.session("user", cwd="/project") as session:
            if place == "report":
                futures.append(session.report(ValueError(message)))
                continue
            block = session.turn() if place == "turn" else session.tool_call("read")
            with contextlib.suppress(ValueError), block:
                raise ValueError(message)
            futures.append(block.capsule)
    rig.capsules.close()
    failures = [rig.entries(future.result(0))["failure.json"] for future in futures]
    assert [failure["error"]["message"] for failure in failures] == ["a", "b", "c"]
