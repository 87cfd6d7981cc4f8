"""What the fakes offer beyond their ports."""

import asyncio
import subprocess
import sys
from concurrent.futures import Future

import pytest

from dsh_lifeline import events
from dsh_lifeline.adapters.testing import ManualClock, ScriptedEventSource
from support.embedding import Capsules, settle


def test_the_fakes_import_without_pytest():
    program = "import sys; sys.modules['pytest'] = None; import dsh_lifeline.adapters.testing"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_advancing_fires_each_timer_at_its_own_time():
    clock, fired = ManualClock(wall_ms=1000), []
    for due_ms in (30, 10, 31):
        clock.call_at(due_ms, lambda: fired.append(clock.wall_ms()))
    clock.advance(30, hold=True)
    assert fired == [1010]
    clock.advance(0)
    assert fired == [1010, 1030]
    with pytest.raises(ValueError, match="cannot go back"):
        clock.advance(-1)


@pytest.mark.parametrize("auto_advance", [False, True])
def test_a_wait_moves_the_clock_only_with_auto_advance_and_only_to_its_end(auto_advance):
    clock, done = ManualClock(auto_advance=auto_advance), Future()
    clock.call_at(5, lambda: done.set_result(None))
    clock.call_at(9, lambda: None)

    async def main():
        task = asyncio.create_task(clock.wait_async(done))
        await settle()
        await settle()
        return task.done()

    assert (asyncio.run(main()), clock.monotonic_ms()) == (auto_advance, 5 * auto_advance)


def test_a_script_gives_the_same_capsule_every_time():
    script = ScriptedEventSource().session("a", cwd="/project")
    script.event(events.ToolResult("c", "no such file", is_error=True))
    rigs = [Capsules(), Capsules()]
    for rig in rigs:
        rig.git.add_repository("/project", status=" M app.py\n")
        rig.capsules.consume(script)
        assert "modified  app.py" in rig.written()[0]["diagnosis.md"]
    assert rigs[0].files.files == rigs[1].files.files


def test_a_script_starts_with_a_session():
    with pytest.raises(ValueError, match="name a session"):
        ScriptedEventSource().event({"type": "note"})
