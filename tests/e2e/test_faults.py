"""Whatever happens to the Python side or the disk, the harness goes on."""

import os
import shutil
import signal
import sys
import time

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from support.harness import entries_of, helper_plugin, in_background, json_in, retries, until

pytestmark = pytest.mark.dsh

READ_MISSING = CallTool("read", {"file_path": "missing.txt"})


def told(harness):
    return "\n".join(harness.client._stderr_lines)


def gate_git(stage):
    """Make git wait while the returned file exists, and touch `entered` when it does."""
    folder = stage.home / "bin"
    gate, entered = folder / "gate", folder / "entered"
    folder.mkdir()
    (folder / "git").write_text(
        f'#!/bin/sh\nwhile [ -e "{gate}" ]; do : > "{entered}"; sleep 0.05; done\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    (folder / "git").chmod(0o755)
    gate.touch()
    stage.env["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return gate, entered


@pytest.mark.parametrize(
    ("program", "warning"),
    [
        (None, "could not be started"),
        ("raise SystemExit(3)", "exited with 3"),
        ("import time; time.sleep(600)", "stopped answering"),
        ("while True: print('nonsense')", "printed garbage"),
        ("while True: print('x' * 65536, end='')", "printed garbage"),
        ("import sys\nfor _ in sys.stdin: print('null', flush=True)", "not a message"),
    ],
)
def test_a_useless_python_side_never_hangs_the_turn(stage, provider, program, warning):
    stage.replace_python(*([sys.executable, "-c", program] if program else ["/no/such/python"]))
    provider.script += [READ_MISSING, HttpError(503), HttpError(503)]

    assert stage.run().finish_reason == "error"
    assert warning in stage.stderr
    stage.replace_python("/no/such/python")
    stage.assert_session_opens()


def test_a_misnumbered_answer_never_reaches_the_log(stage, provider):
    liar = """
import json, sys
for line in sys.stdin:
    told = json.loads(line)
    place = {key: told.get(key) for key in ("turn", "step", "provider")}
    event = {**place, "retryId": "r", "retry": 7, "policyKey": "dsh-lifeline"}
    kind = {"configure": "configured", "request-failed": "wait"}.get(told["type"], "done")
    if "id" in told:
        reply = {"type": kind, "id": told["id"], "historyEvents": 0, "delayMs": 1}
        print(json.dumps({**reply, "retryEvent": event, "startedEvent": event}), flush=True)
"""
    stage.replace_python(sys.executable, "-c", liar)
    provider.script += [HttpError(503)] * 2

    assert stage.run().finish_reason == "error"
    assert retries(stage.events) == []
    assert "not retried" in stage.stderr


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP])
def test_a_chain_carries_on_when_the_python_side_is_lost_mid_wait(stage, provider, blow):
    provider.script += [*[HttpError(503)] * 4, READ_MISSING]
    with stage.harness() as harness:
        turn = in_background(stage.turn, harness)
        until(lambda: len(retries(stage.events)) == 2)
        os.kill(stage.python_side(), blow)
        assert turn.result(90).finish_reason == "completed"
    stage.wait_for_exit()

    chain = retries(stage.events)
    assert [(d["retry"], d["delayMs"]) for d in chain] == [(1, 1000), (2, 2000), (3, 4000)]
    assert len({data["retryId"] for data in chain}) == 1
    assert provider.request_times[3] - provider.request_times[2] >= 2
    assert "restarting it" in told(harness)
    assert stage.kinds() == ["tool-error"]
    stage.assert_session_opens()


def test_failures_while_the_python_side_hangs_still_get_their_capsules(stage, provider):
    with stage.harness() as harness:
        provider.script.append(READ_MISSING)
        stage.turn(harness, "before")
        until(stage.capsules)
        os.kill(stage.python_side(), signal.SIGSTOP)
        provider.script.append(READ_MISSING)
        assert stage.turn(harness, "during").finish_reason == "completed"
        until(lambda: len(stage.capsules()) == 2)
    stage.wait_for_exit()

    assert [capsule.name.split("_")[1] for capsule in stage.capsules()] == ["before", "during"]


def test_time_in_which_the_harness_stood_still_is_not_held_against_python(stage, provider):
    no_retry = {"retryPolicy": {"mode": "normal", "maxRetries": 0}}
    stage.configure({"id": "llm-deepseek", "config": no_retry})
    provider.script += [READ_MISSING, Say("Ready."), HttpError(503)]
    with stage.harness() as harness:
        stage.turn(harness)
        until(stage.capsules)
        both = [harness.client._proc.pid, stage.python_side()]
        os.kill(both[1], signal.SIGSTOP)
        turn = in_background(stage.turn, harness)
        until(lambda: len(provider.request_times) == 3)
        time.sleep(3.5)  # the review has been given up, and the question is on its way
        os.kill(both[0], signal.SIGSTOP)
        time.sleep(5)
        for process in both:
            os.kill(process, signal.SIGCONT)
            time.sleep(0.5)
        assert turn.result(60).finish_reason == "completed"
        assert stage.python_side() == both[1]

    assert "warning" not in told(harness)


def test_a_missing_python_side_catches_up_however_often_it_was_asked_for(stage, provider):
    python, asked = stage.home / "python", stage.home / "asked"
    stage.replace_python(str(python))
    stage.configure(helper_plugin("list_capsules", times=6, report=str(asked)))
    provider.script.append(READ_MISSING)
    with stage.harness() as harness:
        stage.turn(harness)
        until(asked.exists)
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m dsh_lifeline serve\n')
        python.chmod(0o755)
    stage.wait_for_exit()

    assert stage.kinds() == ["tool-error"]


def test_a_capsule_that_was_being_packed_at_the_kill_is_packed_again(stage, provider):
    gate, entered = gate_git(stage)
    provider.script.append(HttpError(401))
    with stage.harness() as harness:
        stage.turn(harness)
        until(entered.exists)
        os.kill(stage.python_side(), signal.SIGKILL)
        gate.unlink()
        [capsule] = until(stage.capsules)
    stage.wait_for_exit()

    assert sorted(os.listdir(capsule.parent)) == [".gitignore", capsule.name]
    assert json_in(capsule, "failure.json")["error"]["stack"]


def test_when_the_harness_is_killed_its_capsules_are_finished(stage, provider):
    gate, entered = gate_git(stage)
    provider.script.append(READ_MISSING)
    with stage.harness() as harness:
        stage.turn(harness)
        until(entered.exists)
        os.kill(harness.client._proc.pid, signal.SIGKILL)
        harness.client._proc.wait()
        gate.unlink()
        stage.wait_for_exit()

    assert "git/head.txt" in entries_of(*stage.capsules())


def test_closing_while_the_python_side_is_stopped_leaves_no_orphan(stage, provider):
    provider.script.append(READ_MISSING)
    with stage.harness() as harness:
        stage.turn(harness)
        until(stage.capsules)
        os.kill(stage.python_side(), signal.SIGSTOP)

    stage.wait_for_exit()


def test_a_hung_git_delays_no_retry_and_is_reported_once(stage, provider):
    gate, _ = gate_git(stage)
    provider.script += [READ_MISSING, HttpError(503), HttpError(503)]
    with stage.harness() as harness:
        assert stage.turn(harness).finish_reason == "completed"
        assert (len(retries(stage.events)), stage.capsules()) == (1, [])
        [late] = until(stage.capsules, timeout=60)
        gate.unlink()
        provider.script.append(READ_MISSING)
        stage.turn(harness)
    stage.wait_for_exit()

    assert b"timed out" in b"".join(entries_of(late).values())
    assert told(harness).count("warning: git evidence is incomplete") == 1
    assert len(entries_of(stage.capsules()[1])["git/head.txt"].strip()) == 40


def test_an_unusable_folder_warns_once_and_capture_resumes(stage, provider):
    obstacle = stage.workspace / ".dsh"
    obstacle.touch()
    with stage.harness() as harness:
        provider.script += [READ_MISSING, READ_MISSING, HttpError(503), HttpError(503)]
        assert stage.turn(harness).finish_reason == "completed"
        until(lambda: "could not write" in told(harness))
        obstacle.unlink()
        for _ in range(2):
            provider.script.append(READ_MISSING)
            stage.turn(harness)
            until(stage.capsules)
            shutil.rmtree(obstacle)

    assert told(harness).count("warning") == 1


def test_odd_and_giant_events_still_give_a_capsule(stage, provider):
    deep = "bottom"
    for _ in range(900):
        deep = [deep]
    provider.script += [
        Say("lone \ud83d surrogate, NUL \0", cut=True),
        CallTool("read", {"file_path": "no\ud800such\0", "padding": "word " * 10**7, "deep": deep}),
    ]
    with stage.harness() as harness:
        assert stage.turn(harness).finish_reason == "completed"
        [capsule] = until(stage.capsules, timeout=90)

    timeline = entries_of(capsule)["timeline.jsonl"]
    assert b"[cut: the whole text had" in timeline
    assert len(timeline) < 2**20
    assert "warning" not in told(harness)


def test_a_failure_while_the_row_reloads_gets_its_capsule(stage, provider):
    gate, entered = gate_git(stage)
    marker = stage.home / "reload"
    stage.configure(helper_plugin("reload_row", row="failure-capsule", marker=str(marker)))
    provider.script += [READ_MISSING, Say("One."), READ_MISSING, Say("Two.")]

    with stage.harness() as harness:
        stage.turn(harness)
        until(entered.exists)
        marker.touch()
        until(lambda: not marker.exists())
        stage.turn(harness)
        gate.unlink()
        until(lambda: len(stage.capsules()) == 2, timeout=10)
    stage.wait_for_exit()
    assert stage.kinds() == ["tool-error"] * 2
