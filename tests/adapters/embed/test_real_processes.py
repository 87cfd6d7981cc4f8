"""No capsule is lost as a real process forks, is signalled, runs short of memory or ends."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

from support.harness import entries_of, json_in
from support.repos import HAS_GIT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or rlimits")


def host(folder, program):
    """Runs a program in a process of its own, and gives the capsules that it left."""
    start = "import atexit, os, sys\nfrom dsh_lifeline import FailureCapsules, events\n"
    (folder / "host.py").write_text(start + textwrap.dedent(program))
    done = subprocess.run([sys.executable, "host.py"], cwd=folder, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr[-2000:]
    return sorted(folder.glob(".dsh/failure-capsules/*.zip"))


@posix_only
def test_the_workers_of_a_pool_lose_none(tmp_path):
    program = """
        import multiprocessing
        capsules = FailureCapsules()

        def work(number):
            try:
                with capsules.session().turn():
                    raise ValueError(number)
            except ValueError:
                pass

        with multiprocessing.get_context("fork").Pool(4) as pool:
            pool.map(work, range(40))
    """
    assert len(host(tmp_path, program)) == 40


ENDINGS = {
    "report, then the hardest exit": """
        FailureCapsules().session().report(KeyError(), turn=1)
        os._exit(0)
    """,
    "report in a loop, which does not wait": """
        import asyncio
        async def main():
            FailureCapsules().session().report(KeyError(), turn=1)
        asyncio.run(main())
    """,
    "report in an exit handler": """
        atexit.register(lambda: FailureCapsules().session().report(KeyError()))
    """,
    "record in the last exit handler": """
        session = FailureCapsules().session()
        atexit._clear()
        atexit.register(session.record, events.ToolResult("call", "broke", is_error=True))
    """,
}


@pytest.mark.parametrize("program", ENDINGS.values(), ids=ENDINGS)
def test_a_failure_as_the_process_ends(program, tmp_path, request):
    [path] = host(request.getfixturevalue("edited") if HAS_GIT else tmp_path, program)
    if HAS_GIT:
        assert b"+new" in entries_of(path)["git/working-tree.patch"]


@posix_only
def test_processes_with_one_session_id_each_get_their_own_capsules(tmp_path):
    program = """
        import json, multiprocessing, zipfile
        from dsh_lifeline.adapters.testing import ManualClock

        def work(worker):
            session = FailureCapsules(clock=ManualClock(), capture_git=False).session("shared")
            for number in range(25):
                try:
                    with session.turn() as turn:
                        raise ValueError(f"{worker} {number}")
                except ValueError as error:
                    failure = zipfile.ZipFile(turn.capsule.result()).read("failure.json")
                    assert json.loads(failure)["error"]["message"] == str(error)

        with multiprocessing.get_context("fork").Pool(4) as pool:
            pool.map(work, range(4), chunksize=1)
    """
    paths = host(tmp_path, program)
    assert len({json_in(path, "failure.json")["summary"] for path in paths}) == len(paths) == 100


@posix_only
def test_a_signal_handler_may_close_wherever_it_interrupts_recording(tmp_path):
    program = """
        import signal, time
        from dsh_lifeline.adapters.testing import FakeGit, MemoryFileSystem

        def interrupted_at(stop):
            capsules = FailureCapsules(files=MemoryFileSystem(), git=FakeGit())
            session, lines, written = capsules.session(), iter(range(10**6)), []
            session.record(events.ToolResult("first", "broke", is_error=True))

            def handler(*_):
                capsules.close()
                written.append(len(capsules.paths))

            def trace(frame, event, _):
                if "dsh_lifeline" in frame.f_code.co_filename and next(lines) == stop:
                    signal.raise_signal(signal.SIGTERM)
                return trace

            signal.signal(signal.SIGTERM, handler)
            sys.settrace(trace)
            session.record(events.ToolResult("second", "broke", is_error=True))
            sys.settrace(None)
            assert written != [0]
            return written

        stop = 0
        while interrupted_at(stop):
            stop += 7
        assert stop > 200
    """
    host(tmp_path, program)


@posix_only
def test_a_giant_exception_fits_in_little_memory_and_keeps_both_ends(tmp_path):
    program = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
        session = FailureCapsules().session()
        text = "The start.\\n" + "many harmless words\\n" * 2_500_000 + "fatal: the disk is full"
        for block in (session.turn(), session.tool_call("run", {"input": text}), session.active()):
            try:
                with block:
                    raise RuntimeError(text) from OSError(text)
            except RuntimeError:
                pass
    """
    paths = host(tmp_path, program)
    assert len(paths) == 3
    for path in paths:
        failure = json.loads(entries_of(path)["failure.json"])
        assert failure["error"]["message"].startswith("The start.")
        assert failure["summary"].endswith(": fatal: the disk is full")


def test_a_stuck_listener_does_not_keep_the_process_alive(tmp_path):
    program = """
        import threading
        from dsh_lifeline.adapters.embed import capsule_context
        capsule_context.STUCK_S = 0.2
        capsules = FailureCapsules(on_capsule=lambda event: threading.Event().wait())
        capsules.session().report(KeyError())
    """
    assert len(host(tmp_path, program)) == 1


@posix_only
def test_a_child_process_drains_as_it_ends(tmp_path):
    program = """
        import asyncio, multiprocessing, time
        capsules = FailureCapsules(on_capsule=lambda event: time.sleep(0.2) or os.mkdir("told"))

        async def fail():
            capsules.session().report(KeyError(), turn=1)

        child = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(fail()))
        child.start()
        child.join()
    """
    assert len(host(tmp_path, program)) == 1
    assert (tmp_path / "told").exists()
