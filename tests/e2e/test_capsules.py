"""Capsules inside the real harness."""

import json
import os
import re
import secrets
import signal
import stat
import subprocess

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from dsh_lifeline.adapters.demo.scratch import QUICK_BUILT_IN_RETRY, commit_workspace
from support.command_line import packed
from support.harness import (
    entries_of,
    helper_plugin,
    in_background,
    is_old_harness,
    json_in,
    retries,
    until,
)

pytestmark = pytest.mark.dsh

READ_MISSING = CallTool("read", {"file_path": "missing.txt"})
NO_SUCH_TEXT = {"old_string": "goodbye", "new_string": "bonjour"}
REQUEST_ID = "req_011CSHoEeqs5C35K2UUqR7Fy"
LAYOUT = {
    *("manifest.json", "failure.json", "timeline.jsonl", "diagnosis.md", "runtime.json"),
    *("plugins.json", "redaction-report.json", "session/header.json", "retries.json"),
    *("git/head.txt", "git/branch.txt", "git/status.txt", "git/recent-commits.txt"),
    *("git/working-tree.patch", "git/index.patch"),
}


def timeline(capsule):
    return [json.loads(line) for line in entries_of(capsule)["timeline.jsonl"].splitlines()]


def test_a_tool_error_gives_one_whole_capsule(stage, provider):
    (stage.workspace / "app.py").write_text("print('changed')\n")
    (stage.workspace / "package.json").write_text('{"name": "shop", "version": "2.1.0"}')
    provider.script.append(READ_MISSING)
    assert stage.run().finish_reason == "completed"

    [capsule] = stage.capsules()
    entries, last = entries_of(capsule), timeline(capsule)[-1]
    assert re.fullmatch(
        rf"[\d-]{{10}}T[\d-]{{12}}Z_s1_tool-error_event-{last['seq']}.zip", capsule.name
    )
    assert set(entries) == LAYOUT
    assert last["type"] == "tool/result"
    assert stat.S_IMODE(capsule.stat().st_mode) == 0o600
    assert b"+print('changed')" in entries["git/working-tree.patch"]
    assert b'read {"file_path": "missing.txt"}' in entries["diagnosis.md"]
    assert str(stage.workspace).encode() not in b"".join(entries.values())
    runtime = json_in(capsule, "runtime.json")
    assert runtime["project"] == {"name": "shop", "version": "2.1.0"}
    assert runtime["harnessVersion"].startswith("0.1.5" if is_old_harness() else "0.2.1")
    assert runtime["nodeVersion"].startswith("v")
    plugins = {plugin["moduleName"]: plugin for plugin in json_in(capsule, "plugins.json")}
    ours = plugins["dsh-lifeline/reconnect"]
    assert (ours["enabled"], ours["phase"]) == (
        True,
        "active",
    )
    assert stage.stderr.count(capsule.name) == 1
    status = subprocess.check_output(["git", "status", "--short"], cwd=stage.workspace)
    assert b".dsh" not in status


def test_a_failed_turn_gives_one_capsule_with_the_live_stack_and_the_attempts(stage, provider):
    provider.script += [HttpError(503), HttpError(503), HttpError(401, "Invalid API key")]
    assert stage.run().finish_reason == "error"

    [capsule] = stage.capsules()
    failure = json_in(capsule, "failure.json")
    assert (failure["kind"], failure["error"]["code"]) == ("turn-error", "AUTH")
    assert "dsh-agent-loop" in failure["error"]["stack"]
    assert json_in(capsule, "stack-trace.json")["frames"]
    attempts = json_in(capsule, "retries.json")["attempts"]
    assert [(a["code"], a["status"]) for a in attempts] == [("SERVER", 503)] * 2 + [("AUTH", 401)]
    assert [attempt["waitMs"] for attempt in attempts[1:]] == [1000, None]
    assert "own policy" in attempts[0]["reason"]
    assert "permanent: the same request" in attempts[2]["reason"]


def test_without_the_turn_trigger_the_agent_error_is_packed(stage, provider):
    stage.configure(capsule={"triggerOnTurnFailure": False})
    provider.script.append(HttpError(401))
    stage.run()

    assert [capsule.name.split("_", 1)[1] for capsule in stage.capsules()] == [
        "s1_agent-error_live.zip"
    ]


def test_a_killed_turn_is_packed_on_the_first_resume_only(stage, provider):
    provider.script.append(CallTool("read", {"file_path": "app.py"}))
    provider.otherwise = lambda body: HttpError(503)
    with stage.harness() as harness:
        in_background(stage.turn, harness)
        until(lambda: len(retries(stage.events)) == 2)
        os.kill(harness.client._proc.pid, signal.SIGKILL)
    stage.wait_for_exit()
    assert stage.capsules() == []

    stage.assert_session_opens()
    assert stage.kinds() == ["turn-interrupted"]
    [capsule] = stage.capsules()
    assert "tool/call" in [event["type"] for event in timeline(capsule)]
    assert json_in(capsule, "runtime.json")["harness"] == "DeepSeek Harness"
    assert "dsh-lifeline" in [plugin["moduleName"] for plugin in json_in(capsule, "plugins.json")]

    capsule.unlink()  # so that a second packing would show
    stage.assert_session_opens()
    stage.assert_session_opens()
    assert stage.capsules() == []


def test_a_headless_run_that_exits_on_failure_leaves_its_capsule(make_stage, provider):
    stage = make_stage("headless")
    provider.script += [READ_MISSING, HttpError(401)]

    assert stage.headless().returncode != 0
    assert stage.kinds() == ["tool-error", "turn-error"]
    assert stage.processes() == []


def test_no_secret_can_be_rebuilt_from_streamed_fragments(stage, provider):
    token, known = f"sk-{secrets.token_hex(16)}", secrets.token_hex(12)
    stage.env["ORDERS_API_TOKEN"] = known
    provider.script += [
        Say(f"I will use {token} and {known} and then", cut=True),
        CallTool("read", {"file_path": f"{token}/{known}.txt"}),
    ]
    stage.run()

    [capsule] = stage.capsules()
    squeezed = re.sub(rb"[^0-9a-z]", b"", b"".join(entries_of(capsule).values())).decode()
    for secret in (token[3:], known):
        assert not any(secret[start : start + 7] in squeezed for start in range(len(secret) - 6))
    assert b"I will use" in entries_of(capsule)["timeline.jsonl"]


def test_a_long_outage_gives_one_stalled_capsule(stage, provider):
    stage.configure(reconnect={"maxDelayMs": 1000}, capsule={"stalledAfterMs": 1200})
    provider.script += [HttpError(503)] * 5
    assert stage.run().finish_reason == "completed"

    assert stage.kinds() == ["retry-stalled"]
    assert json_in(stage.capsules()[0], "failure.json")["error"]["code"] == "SERVER"


@pytest.mark.parametrize(("enabled", "kinds"), [(False, []), (True, ["tool-error"])])
def test_a_failing_shell_command_is_packed_only_on_request(stage, provider, enabled, kinds):
    stage.env["DSH_PERMISSION_MODE"] = "danger-full-access"
    stage.configure(capsule={"triggerOnShellExit": enabled})
    provider.script += [
        CallTool("bash", {"command": command, "description": "Try"})
        for command in ("echo fine", "echo broken; exit 3")
    ]
    stage.run()

    assert stage.kinds() == kinds
    for capsule in stage.capsules():
        assert json_in(capsule, "failure.json")["summary"].startswith("Command exited with 3")


def test_keys_in_the_credential_store_are_removed_also_once_replaced(stage, provider):
    store, keys = stage.home / ".credentials.yaml", [secrets.token_hex(16) for _ in range(2)]
    store.touch(0o600)
    with stage.harness() as harness:
        for count, key in enumerate(keys, 1):
            store.write_text(f"version: 1\nrefs:\n  GATEWAY: '{key}'\n")
            provider.script.append(HttpError(401, f"We do not know {key} here"))
            stage.turn(harness)
            until(lambda count=count: len(stage.capsules()) == count)
    stage.wait_for_exit()

    told = "\n".join(harness.client._stderr_lines)
    for capsule in stage.capsules():
        told += b"".join(entries_of(capsule).values()).decode()
    assert "We do not know" in told
    assert [key for key in keys if key in told] == []


@pytest.mark.parametrize(("wanted", "kinds"), [(False, []), (True, ["turn-aborted"])])
def test_stopping_a_turn_during_a_call_is_no_tool_error(stage, provider, wanted, kinds):
    stage.env["DSH_PERMISSION_MODE"] = "danger-full-access"
    stop = helper_plugin("stop_turn", session="s1", marker=str(stage.workspace / "begun"))
    stage.configure(stop, capsule={"triggerOnAborted": wanted})
    provider.script.append(CallTool("bash", {"command": ": >begun; sleep 60", "description": "Go"}))

    assert stage.run().finish_reason == "aborted"
    assert stage.kinds() == kinds
    for capsule in stage.capsules():
        assert b"sleep 60" in entries_of(capsule)["diagnosis.md"]


@pytest.mark.skipif(is_old_harness(), reason="its sessions cannot change their directory")
def test_git_is_read_where_the_session_has_moved_to(stage, provider):
    stage.configure(capsule={"maxEvents": 1})
    other = stage.workspace.with_name("other")
    commit_workspace(other, {"other.py": "old\n"})
    (other / "other.py").write_text("new\n")
    provider.script += [CallTool("working_directory", {"cd": str(other)}), READ_MISSING]
    provider.script += [CallTool("read", {"file_path": "other.py"})] * 20  # out of the history
    stage.run()
    with stage.harness() as harness:
        harness.resume_session("s1")
        provider.script += [READ_MISSING, CallTool("working_directory", {"cd": "../workspace"})]
        provider.script.append(READ_MISSING)
        stage.turn(harness)
    stage.wait_for_exit()

    found = [entries_of(capsule) for capsule in stage.capsules()]
    assert [b"+new" in each["git/working-tree.patch"] for each in found] == [True, True, False]
    assert [b"had moved to" in each["diagnosis.md"] for each in found] == [True, True, False]


def test_a_long_turn_keeps_its_request_its_call_and_what_tells(stage, provider):
    provider.script += [CallTool("read", {"file_path": "app.py"})] * 60
    provider.script.append(CallTool("edit", {"file_path": "app.py", **NO_SUCH_TEXT}))
    stage.run(prompt="Greet in French.")

    [capsule] = stage.capsules()
    kinds = [event["type"] for event in timeline(capsule)]
    assert (len(kinds), kinds[0]) == (80, "user/message")
    assert set(kinds[1:]) == {"assistant/message", "tool/call", "tool/result"}
    diagnosis = entries_of(capsule)["diagnosis.md"].decode()
    for part in ("Greet in French.", "goodbye", "the text to replace is not in it", "left out"):
        assert part in diagnosis
    [again] = packed(stage.home / "sessions", "--out", stage.home / "again")
    assert [event["seq"] for event in timeline(again)] == [e["seq"] for e in timeline(capsule)]


def test_a_long_outage_keeps_the_request_and_what_support_asks_for(stage, provider):
    policy = {**QUICK_BUILT_IN_RETRY["config"]["retryPolicy"], "maxRetries": 60}
    built_in = {**QUICK_BUILT_IN_RETRY, "config": {"retryPolicy": policy}}
    stage.configure(reconnect={"maxRetries": 1}, built_in=built_in)
    provider.script.append(CallTool("read", {"file_path": "app.py"}))
    provider.otherwise = lambda body: HttpError(503, headers={"x-request-id": REQUEST_ID})
    assert stage.run(prompt="Greet in French.").finish_reason == "error"

    [capsule] = stage.capsules()
    assert len(json_in(capsule, "retries.json")["attempts"]) == 62
    assert "tool/call" in [event["type"] for event in timeline(capsule)]
    target = json_in(capsule, "runtime.json")["target"]
    assert (target["route"], target["endpoint"]) == ("deepseek-official", provider.url)
    diagnosis = entries_of(capsule)["diagnosis.md"].decode()
    for part in ("Greet in French.", "Model: deepseek-v4", REQUEST_ID, "A retry budget ended"):
        assert part in diagnosis


def test_agents_in_one_outage_share_a_stalled_capsule(stage, provider):
    stage.configure(reconnect={"maxDelayMs": 1000}, capsule={"stalledAfterMs": 4000})
    provider.otherwise = lambda body: Say("Back.") if stage.capsules() else HttpError(503)
    with stage.harness() as harness:
        turns = [in_background(stage.turn, harness, f"s{number}") for number in range(4)]
        assert {turn.result(90).finish_reason for turn in turns} == {"completed"}
    stage.wait_for_exit()

    [capsule] = stage.capsules()
    assert "with 4 requests waiting" in json_in(capsule, "failure.json")["summary"]
