"""A failure's capsule is on disk, and true, whatever the host does next."""

import asyncio
import gc
import logging
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from dsh_lifeline import FailureCapsules, events
from dsh_lifeline.adapters.embed import capsule_context, capsule_future
from dsh_lifeline.adapters.embed.registry import UNHELD_SESSIONS
from dsh_lifeline.adapters.testing import FakeGit, MemoryFileSystem
from support.embedding import Capsules, HeldGit, settle
from support.harness import entries_of

TOOL_ERROR = events.ToolResult("call", "it broke", is_error=True)


BLOCKS = {
    "turn": lambda session: session.turn(),
    "tool_call": lambda session: session.tool_call("edit"),
    "active": lambda session: session.active(),
    "session": lambda session: session,
}


every_block = pytest.mark.parametrize("block", BLOCKS.values(), ids=BLOCKS)


def patch_after_a_checkout(capsules, repository):
    subprocess.run(["git", "checkout", "."], cwd=repository, check=True, capture_output=True)
    [path] = capsules.paths
    return entries_of(path)["git/working-tree.patch"]


@every_block
def test_the_hosts_cleanup_comes_after_the_capsule(block, edited):
    capsules = FailureCapsules()
    with pytest.raises(KeyError), block(capsules.session(cwd=edited)):
        raise KeyError
    assert b"+new" in patch_after_a_checkout(capsules, edited)


@every_block
def test_so_it_does_after_an_async_block(block, edited):
    async def main():
        with pytest.raises(KeyError):
            async with block(capsules.session(cwd=edited)):
                raise KeyError
        return patch_after_a_checkout(capsules, edited)

    capsules = FailureCapsules()
    assert b"+new" in asyncio.run(main())


@pytest.mark.parametrize(
    "tell",
    [
        lambda session: session.report(KeyError()),
        lambda session: session.report(KeyError(), turn=1),
        lambda session: session.turn().start().end(KeyError()),
    ],
)
def test_and_after_a_report(tell, edited):
    capsules = FailureCapsules()
    tell(capsules.session(cwd=edited))
    assert b"+new" in patch_after_a_checkout(capsules, edited)


def test_one_exception_gets_one_capsule_from_all_the_blocks_that_it_escapes():
    rig = Capsules()
    with suppress(KeyError), rig.capsules, ExitStack() as stack:
        for block in reversed(BLOCKS.values()):
            stack.enter_context(block(rig.session))
        raise KeyError
    assert rig.kinds() == ["turn-error"]


def test_and_none_more_after_a_turn_that_the_host_ended_itself():
    rig = Capsules()
    with suppress(KeyError), rig.session:
        rig.session.record({"type": "turn/start", "data": {"turn": 1}})
        rig.session.record({"type": "turn/end", "data": {"turn": 1, "reason": {"kind": "error"}}})
        raise KeyError
    assert rig.kinds() == ["turn-error"]


def test_an_interrupt_that_leaves_a_session_is_no_failure():
    rig = Capsules()
    with pytest.raises(KeyboardInterrupt), rig.session:
        raise KeyboardInterrupt
    assert rig.kinds() == []


def test_no_wait_blocks_an_event_loop_and_a_late_reading_of_git_is_dated():
    async def fail():
        with suppress(KeyError):
            async with rig.session.turn():
                raise KeyError

    async def main():
        with suppress(KeyError), rig.session.turn():
            raise KeyError
        waiting = asyncio.create_task(fail())
        await settle()
        assert not await rig.capsules.aflush(0.01)
        assert (waiting.done(), rig.capsules.paths) == (False, [])
        rig.clock.advance(6500)
        git.go_on.set()
        await waiting

    git = HeldGit()
    rig = Capsules(git=git)
    asyncio.run(main())
    assert len(rig.capsules.paths) == 2
    for capsule in rig.written():
        assert capsule["manifest.json"]["evidence"]["gitWithinS"] == 7
        assert "Git was read up to 7 s after the failure." in capsule["diagnosis.md"]


def test_every_wait_ends_though_git_never_does(monkeypatch):
    monkeypatch.setattr(capsule_future, "LONGEST_WAIT_S", 0.05)
    monkeypatch.setattr(capsule_context, "STUCK_S", 0.05)
    git = HeldGit()
    rig = Capsules(git=git)
    with pytest.raises(KeyError), rig.session.turn() as turn:
        raise KeyError
    assert (turn.capsule.done(), rig.capsules.flush()) == (False, False)
    rig.capsules.close()
    git.go_on.set()
    assert [turn.capsule.result(30)] == rig.capsules.paths


def test_flush_waits_for_recorded_failures_and_leaves_the_sessions_open():
    told = []
    rig = Capsules(on_capsule=told.append)
    for count in (1, 2):
        rig.session.record(TOOL_ERROR)
        assert (rig.capsules.flush(), len(rig.capsules.paths), len(told)) == (True, count, count)


def test_a_slow_listener_holds_up_no_capsule():
    go_on, told = threading.Event(), []
    rig = Capsules(on_capsule=lambda event: told.append(go_on.wait(60) and event.path))
    paths = [rig.session.report(KeyError()).result(0) for _ in range(3)]
    go_on.set()
    rig.capsules.close()
    assert told == paths


def test_a_listener_that_exits_stops_nothing(caplog):
    rig = Capsules(on_capsule=sys.exit)
    for _ in range(2):
        rig.session.record(TOOL_ERROR)
    assert rig.kinds() == ["tool-error"] * 2
    assert "SystemExit" in caplog.text


@pytest.mark.parametrize("in_it", [False, True])
def test_a_removed_workspace_is_not_made_again(in_it, tmp_path, monkeypatch, caplog):
    workspace, other = tmp_path / "workspace", tmp_path / "other"
    if in_it and sys.platform == "win32":
        pytest.skip("Windows does not remove the current folder")
    for folder in (workspace, other):
        folder.mkdir()
    monkeypatch.chdir(workspace if in_it else other)
    monkeypatch.setenv("HOME", str(other if in_it else tmp_path))

    class Removing(FakeGit):
        def read(self, folder, max_bytes):
            shutil.rmtree(workspace)
            return super().read(folder, max_bytes)

    with FailureCapsules(git=Removing()) as capsules:
        path = capsules.session(cwd=workspace).report(KeyError()).result(0)
    assert not workspace.exists()
    assert path.parent == other.resolve() / ".dsh/failure-capsules"
    assert f"its capsules are in {path.parent}" in caplog.text


def test_each_folder_that_cannot_be_written_gets_one_warning(caplog):
    rig = Capsules(files=MemoryFileSystem({"/a/.dsh": b"", "/b/.dsh": b""}))
    for folder in ("/a", "/b", "/fine", "/a", "/b"):
        rig.capsules.session(cwd=folder).report(KeyError())
    rig.capsules.close()
    warnings = [each.message for each in caplog.records if each.levelno >= logging.WARNING]
    named = [Path(text.split()[6].removesuffix(":")) for text in warnings]
    assert named == [Path(f"/{x}/.dsh/failure-capsules").absolute() for x in "ab"]


def test_a_crowded_folder_is_measured_once_and_still_fills_up():
    class Counting(MemoryFileSystem):
        scans = 0

        def sizes(self, folder):
            self.scans += 1
            return dict.fromkeys(map(str, range(50_000)), 1)

    files = Counting()
    rig = Capsules(files=files, max_folder_bytes=60_000, read_secret_files=False)
    for _ in range(20):
        rig.session.record(TOOL_ERROR)
        rig.capsules.flush()
    assert files.scans == 1
    assert 1 < len(rig.capsules.paths) < 10


def test_dropped_sessions_are_closed_and_held_or_recent_ones_are_not():
    rig = Capsules()
    rig.session.record(events.UserMessage("held"))
    for number in range(5 * UNHELD_SESSIONS):
        rig.capsules.session().record(events.UserMessage("dropped"))
        if number % 100 == 0:
            rig.capsules.session("found by id").record(events.UserMessage("again"))
    gc.collect()
    by_id = rig.capsules.session("found by id")
    assert len(rig.capsules._context.service._sessions) <= UNHELD_SESSIONS + 1
    for session in (rig.session, by_id):
        session.report(KeyError())
    assert [len(capsule["timeline.jsonl"]) for capsule in rig.written()] == [1, 13]


def test_an_event_that_the_host_dated_is_packed_once_by_two_runs():
    event = {"type": "tool/result", "seq": 3, "time": 5, "data": {"isError": True}}
    files = MemoryFileSystem()
    for _ in range(2):
        rig = Capsules(files=files)
        rig.session.record(event)
        rig.capsules.close()
    assert len([path for path in files.files if path.suffix == ".zip"]) == 1


def test_a_session_stays_open_until_the_last_task_that_shares_its_id_has_left():
    async def request(fails):
        async with rig.capsules.session("chat") as session, session.turn():
            await asyncio.sleep(0)
            if fails:
                await settle()
                raise KeyError

    async def main():
        await asyncio.gather(request(False), request(True), return_exceptions=True)

    rig = Capsules()
    asyncio.run(main())
    assert rig.kinds() == ["turn-error"]


@every_block
def test_an_error_in_a_group_with_an_exit_is_a_failure(block):
    rig = Capsules()
    with pytest.raises(BaseExceptionGroup), block(rig.session):
        raise BaseExceptionGroup("tasks", [SystemExit(), KeyError()])
    assert len(rig.kinds()) == 1


def test_objects_that_list_each_other_are_copied_within_the_budget():
    nodes = [SimpleNamespace(name=f"node {number}") for number in range(20)]
    for node in nodes:
        node.peers = nodes.copy()
    rig = Capsules()
    rig.session.record({"type": "graph", "data": {"first": nodes[0]}})
    rig.session.report(KeyError())
    assert "node 19" in str(rig.written()[0]["timeline.jsonl"])
