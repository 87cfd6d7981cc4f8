"""`pack` and `replay` on logs that the real harness wrote."""

import json
import os
import signal
from contextlib import suppress

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from support.command_line import packed, run_json
from support.harness import entries_of, in_background, retries, until

pytestmark = pytest.mark.dsh


def timeline(capsule):
    return [json.loads(line) for line in entries_of(capsule)["timeline.jsonl"].splitlines()]


def test_pack_finds_what_the_live_plugin_found(stage, provider, tmp_path):
    stage.configure(capsule={"stalledAfterMs": 400})
    config = stage.profile_folder / "cordis.patch.yml"
    provider.script += [HttpError(503), HttpError(503), CallTool("read", {"file_path": "gone.txt"})]
    provider.script.append(HttpError(401, "Invalid API key"))
    stage.run()
    live = stage.capsules()
    assert stage.kinds() == ["retry-stalled", "tool-error", "turn-error"]

    again = run_json("pack", stage.home, "--config", config)
    assert ([each["status"] for each in again["capsules"]], again["problems"]) == (
        ["existed"] * 3,
        [],
    )
    later = packed(stage.home, "--config", config, "--out", tmp_path / "later")
    assert [capsule.name for capsule in later] == [capsule.name for capsule in live]
    assert list(map(timeline, later)) == list(map(timeline, live))
    for capsule in (*live, *later):
        assert run_json("verify", capsule)["ok"]

    decisions = run_json("replay", stage.home)["decisions"]
    assert [each["action"] for each in decisions] == ["provider", "retry", "give-up"]
    assert not any(each["differs"] for each in decisions)


def test_failures_from_before_the_plugin_was_installed_are_packed(make_stage, provider):
    stage = make_stage(install=False)
    provider.script += [CallTool("read", {"file_path": "gone.txt"}), Say("It is missing.")]
    stage.run()
    assert stage.capsules() == []
    (capsule,) = packed(stage.home)
    assert stage.capsules() == [capsule]
    assert run_json("show", capsule)["call"]["name"] == "read"


def test_a_crash_has_the_same_capsule_once_the_session_is_resumed(stage, provider):
    def waits_in_the_log():
        return any(stage.home.glob("sessions/*/*/*.zstd")) and retries(stage.events)

    provider.otherwise = lambda body: HttpError(503)
    with suppress(OSError), stage.harness() as harness:
        in_background(stage.turn, harness)
        until(waits_in_the_log)
        for process in stage.processes():
            os.kill(process, signal.SIGKILL)
    crashed = run_json("pack", stage.home)
    assert crashed["capsules"] == []
    assert "last turn has not ended" in crashed["problems"][-1]["message"]

    stage.assert_session_opens()
    assert stage.kinds() == ["turn-interrupted"]
    assert [each["status"] for each in run_json("pack", stage.home)["capsules"]] == ["existed"]
