"""Recording, reporting and closing."""

import asyncio
import errno
import os
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from types import MappingProxyType

import pytest

from dsh_lifeline import FailureCapsules, Plugin, SettingsError, events
from dsh_lifeline.adapters.testing import FakeGit, ScriptedEventSource
from support.embedding import KEY, Capsules
from support.repos import make_repo, write


def tool_error(**numbers):
    return {"type": "tool/result", "data": {"message": {"isError": True}}, **numbers}


def timeline_after(*recorded):
    rig = Capsules()
    for event in recorded:
        rig.session.record(event)
    return rig.entries(rig.session.report(ValueError()).result())["timeline.jsonl"]


class SlowGit(FakeGit):
    def __init__(self):
        super().__init__()
        self.go_on = threading.Event()

    def read(self, folder, max_bytes):
        assert self.go_on.wait(60)
        return super().read(folder, max_bytes)


def test_by_default_a_capsule_lands_in_the_current_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(make_repo(tmp_path, {"app.py": "old\n"}))
    write(tmp_path, {"app.py": "new\n"})
    with FailureCapsules() as capsules:
        assert capsules.session().id != capsules.session().id
        path = capsules.session().report(ValueError("broken")).result()
    assert capsules.paths == [path]
    assert path.parent == tmp_path.resolve() / ".dsh" / "failure-capsules"
    with zipfile.ZipFile(path) as capsule:
        assert b"+new" in capsule.read("git/working-tree.patch")


def test_the_host_describes_itself_and_names_its_secrets():
    plugins = ["search", Plugin("2", "shell", enabled=False)]
    rig = Capsules(harness="mine", harness_version="3", plugins=plugins, secrets="blue-heron-42")
    rig.session.record(events.UserMessage(f"use blue-heron-42 or {KEY}"))
    rig.session.report(ValueError("blue-heron-42 was refused"))
    [capsule] = rig.written()
    assert [(p["moduleName"], p["enabled"]) for p in capsule["plugins.json"]] == [
        ("search", True),
        ("shell", False),
    ]
    assert capsule["runtime.json"]["harness"] == "mine"
    assert "blue-heron" not in str(capsule)
    assert KEY not in str(capsule)


def test_a_typed_tool_error_reaches_the_listener_with_its_call():
    told = []
    rig = Capsules(on_capsule=told.append)
    rig.session.record(events.ToolCall("c1", "read", {"path": "a.txt"}))
    rig.session.record(events.ToolResult("c0", 'says "isError": true'))
    rig.session.record(events.ToolResult("c1", f"no file for {KEY}", is_error=True))
    [capsule] = rig.written()
    assert 'read {"path":"a.txt"}' in capsule["diagnosis.md"]
    assert [(e.path, e.session, e.kind) for e in told] == [(*rig.capsules.paths, "s", "tool-error")]
    assert "no file for" in told[0].summary
    assert KEY not in told[0].summary


@pytest.mark.parametrize("numbers", [{}, {"seq": 7}, {"time": 5}, {"seq": 7, "time": 5}])
def test_the_record_is_a_copy_and_the_hosts_dict_is_left_alone(numbers):
    rig, event = Capsules(), {"type": "note", "data": {"words": ["before"]}, **numbers}
    rig.session.record(event)
    assert set(event) == {"type", "data", *numbers}
    event["data"]["words"][0] = "after"
    rig.session.report(ValueError())
    expected = {"type": "note", "data": {"words": ["before"]}, "seq": 0}
    assert rig.written()[0]["timeline.jsonl"] == [
        {**expected, "time": rig.clock.wall_ms()} | numbers
    ]


def test_an_event_that_is_recorded_twice_packs_once():
    rig = Capsules()
    for seq in (5, 5, 3, 5, 3):
        rig.session.record(tool_error(seq=seq, time=1))
    assert [capsule["failure.json"]["eventSeq"] for capsule in rig.written()] == [5, 3]


def test_the_hosts_numbers_and_ours_never_collide():
    rig = Capsules()
    for seq in (0, 1, 1, 2):
        rig.session.record(tool_error(seq=seq))
        rig.session.record(events.UserMessage("between"))
    capsules = rig.written()
    assert len(capsules) == 3
    assert [event["seq"] for event in capsules[-1]["timeline.jsonl"]] == list(range(6))


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


def cyclic():
    value = {"kept": "yes"}
    value["self"] = [value, value]
    return value


def tangled():
    members = [{"name": number} for number in range(30)]
    for member in members:
        member["peers"] = [other for other in members if other is not member]
    return members


ODD_DATA = {
    "surrogate": lambda: {"\udc00": "a\ud800b"},
    "nul": lambda: "a\0b",
    "giant": lambda: "many words " * 5_000_000,
    "deep": lambda: nested(100_000),
    "cycle": cyclic,
    "all list each other": tangled,
    "doubling": lambda: reduce(lambda half, _: [half, half], range(80), "word"),
    "objects": lambda: {1: b"\xff", (): {object()}, "n": [10**40, float("nan")]},
}


@pytest.mark.parametrize("make", ODD_DATA.values(), ids=ODD_DATA)
def test_odd_data_is_recorded_and_packed(make, caplog):
    rig = Capsules()
    rig.session.record({"type": "tool/result", "data": {"isError": True, "odd": make()}})
    [capsule] = rig.written()
    assert capsule["timeline.jsonl"][0]["data"]["odd"]
    assert len(str(capsule)) < 200_000
    assert not caplog.records


def test_any_mapping_is_an_event():
    assert timeline_after(MappingProxyType({"type": "note"}))[0]["type"] == "note"


class Unprintable:
    def __str__(self):
        raise ArithmeticError("no")


def test_an_object_that_cannot_be_printed_costs_only_itself():
    [event] = timeline_after({"type": "x", "data": {"odd": Unprintable(), "kept": 1}})
    assert event["data"] == {"odd": "[unreadable: Unprintable raised ArithmeticError]", "kept": 1}


@pytest.mark.parametrize("bad", [None, {}, {"type": 3}])
def test_a_bad_event_costs_one_warning_and_only_itself(bad, caplog):
    assert [event["type"] for event in timeline_after(bad, bad, {"type": "good"})] == ["good"]
    assert [record.message[:30] for record in caplog.records] == ["an event could not be recorded"]


def test_a_report_that_names_its_turn_shares_one_capsule_with_the_turns_end():
    def fail(rig):
        capsule = rig.session.report(KeyError("lost"), turn=4)
        rig.session.record({"type": "turn/end", "data": {"turn": 4, "reason": {"kind": "error"}}})
        return rig.entries(capsule.result())["failure.json"]["error"]["name"], rig.kinds()

    async def fail_in_a_loop():
        return fail(Capsules())

    assert fail(Capsules()) == ("KeyError", ["agent-error"])
    assert asyncio.run(fail_in_a_loop()) == ("KeyError", ["turn-error"])


def test_a_changed_setting_applies_to_the_next_failure(tmp_path):
    rig = Capsules(trigger_on_agent_error=False)
    assert rig.session.report(ValueError()).result(0) is None
    rig.capsules.configure(trigger_on_agent_error=True, output_dir=tmp_path)
    assert rig.session.report(ValueError()).result().parent == tmp_path
    with pytest.raises(SettingsError, match="max_events must be an integer from 1 to 10000"):
        rig.capsules.configure(max_events=0)


def test_recording_a_burst_never_waits_for_git_and_every_failure_gets_its_capsule():
    git = SlowGit()
    rig = Capsules(git=git, max_events=2)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rig.session.record, [tool_error()] * 1000))
    assert rig.capsules.paths == []
    git.go_on.set()
    rig.capsules.close()
    assert len(set(rig.capsules.paths)) == 1000
    assert len(git.reads) <= 2


def test_an_async_host_awaits_a_path_and_drains_without_blocking_its_loop():
    git = SlowGit()
    rig = Capsules(git=git)

    async def main():
        async with rig.capsules:
            capsule = rig.session.report(ValueError())
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(capsule, 0.01)
            asyncio.get_running_loop().call_soon(git.go_on.set)
        return await capsule

    assert [asyncio.run(main())] == rig.capsules.paths


def test_a_full_disk_is_one_warning_and_capture_resumes(caplog):
    rig = Capsules()
    rig.files.fault = OSError(errno.ENOSPC, "No space left on device")
    assert [rig.session.report(ValueError()).result() for _ in range(3)] == [None] * 3
    rig.files.fault = None
    assert rig.session.report(ValueError()).result() is not None
    rig.capsules.close()
    [warning] = caplog.records
    assert "No space left" in warning.message


def test_a_listener_may_close_the_capsules_and_may_fail(caplog):
    def listener(_):
        rig.capsules.close()
        raise ValueError("my own bug")

    rig = Capsules(on_capsule=listener)
    rig.session.report(ValueError())
    assert rig.kinds() == ["agent-error"]
    assert "a listener failed: ValueError: my own bug" in caplog.text


@pytest.mark.parametrize("closed", ["session", "capsules"])
def test_after_close_nothing_is_kept_and_nothing_raises(closed, caplog):
    rig = Capsules()
    getattr(rig, closed).close()
    rig.session.record(tool_error())
    with pytest.raises(KeyError), rig.session.turn(), rig.session.tool_call("read"):
        raise KeyError
    assert rig.session.report(ValueError()).result(0) is None
    assert not rig.capsules._context.service._sessions
    rig.capsules.close()
    rig.capsules.session().record(tool_error())
    rig.capsules.consume(ScriptedEventSource().session("late").error(ValueError()))
    assert rig.written() == []
    assert caplog.messages == ["a failure gets no capsule, because its session is closed"]


def test_an_id_finds_its_open_session():
    rig = Capsules()
    rig.session.record(events.AssistantMessage("hello"))
    rig.capsules.session("s").report(ValueError())
    assert len(rig.written()[0]["timeline.jsonl"]) == 1


def test_a_host_that_dies_of_the_error_without_closing_still_gets_its_capsule(tmp_path):
    program = "import dsh_lifeline as d\nwith d.FailureCapsules().session().turn(): 1 / 0"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stderr.strip().endswith(b"ZeroDivisionError: division by zero")
    assert len(list(tmp_path.glob(".dsh/failure-capsules/*turn-error*.zip"))) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_writes_its_own_capsules_and_not_its_parents():
    git = SlowGit()
    rig = Capsules(git=git)
    for _ in range(3):
        rig.session.record(tool_error())
    if (child := os.fork()) == 0:
        try:
            rig.capsules.configure(capture_git=False)
            rig.session.report(ValueError("child"))
            rig.capsules.close()
        finally:
            os._exit(len(rig.capsules.paths))
    git.go_on.set()
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1
    assert len(rig.written()) == 3


def test_recording_leaves_the_hosts_event_as_it_was():
    plain, numbered = {"type": "step/start"}, {"type": "step/end", "seq": 0}
    with FailureCapsules() as capsules, capsules.session() as session:
        session.record(plain)
        session.record(numbered)
    assert (plain, numbered) == ({"type": "step/start"}, {"type": "step/end", "seq": 0})
