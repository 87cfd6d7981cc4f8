"""Fallbacks in the real harness, with two providers on loopback."""

import itertools
import json
import os
import signal
import time

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Raw, Say
from support.harness import helper_plugin, in_background, json_in, retries, until
from support.routes import SSE, spare_provider

pytestmark = pytest.mark.dsh

DOWN, SPENT = HttpError(503), HttpError(402, "Insufficient Balance")
READ = CallTool("read", {"file_path": "app.py"})
SPARE = {"provider": "spare", "model": "m2"}


@pytest.fixture
def spare():
    with LoopbackProvider() as spare:
        spare.otherwise = lambda body: Say("From the spare.")
        yield spare


def configure(stage, spare, *rows, **settings):
    settings = {"fallbacks": [SPARE], "fallbackAfterMs": 2000, **settings}
    stage.configure(spare_provider(spare), *rows, reconnect=settings)


def waited_ms(stage):
    return sum(each["delayMs"] for each in retries(stage.events))


def test_a_primary_that_stays_down_costs_one_wait_in_fifty_steps(stage, provider, spare):
    configure(stage, spare)
    provider.otherwise = lambda body: DOWN
    spare.script += [READ] * 49
    assert stage.run().final_response == "From the spare."
    assert (len(spare.request_times), len(provider.request_times) < 12) == (50, True)
    assert 1500 < waited_ms(stage) <= 2000
    assert retries(stage.events, ours=False) == []
    assert any(
        "Switching to spare/m2" in each["failure"]["message"] for each in retries(stage.events)
    )
    assert stage.stderr.count("goes to spare/m2") == 1
    notes = [event["data"]["text"] for event in stage.events if event["type"] == "command/done"]
    assert notes.count("Falling back to spare/m2") == 1
    stage.assert_session_opens()


def test_a_spent_quota_costs_no_wait_and_the_session_returns_to_its_own_model(
    stage, provider, spare
):
    configure(stage, spare)
    asked = []
    provider.script.append(SPENT)
    provider.otherwise = lambda body: asked.append(json.loads(body)) or Say("Done.")
    with stage.harness() as harness:
        assert stage.turn(harness).final_response == "From the spare."
        time.sleep(1.1)  # until a probe is due
        assert [stage.turn(harness).final_response for _ in range(2)] == ["Done."] * 2
    configs = [e["data"]["header"]["config"] for e in stage.events if e["type"] == "request/header"]
    assert (configs[-1], waited_ms(stage)) == (configs[0], 0)
    assert "answers again" in "".join(harness.client._stderr_lines)
    stage.wait_for_exit()
    stage.assert_session_opens()


@pytest.mark.parametrize("back", ["primary", "spare"])
def test_when_both_are_down_either_may_come_back(stage, provider, spare, back):
    configure(stage, spare, fallbackAfterMs=500, maxDelayMs=1000)
    first, other = (provider, spare) if back == "primary" else (spare, provider)
    first.script += [DOWN] * 3
    other.otherwise = lambda body: DOWN
    assert stage.run().final_response == ("Done." if back == "primary" else "From the spare.")
    assert len(other.request_times) >= 2
    stage.assert_session_opens()


def test_two_models_of_one_provider_keep_the_log_whole(stage, provider):
    stage.configure(reconnect={"fallbacks": ["deepseek-v4-pro"], "fallbackAfterMs": 0})
    models = []

    def reply(body):
        models.append(json.loads(body)["model"])
        return DOWN if len(models) < 4 else Say("Done.")

    provider.otherwise = reply
    assert stage.run().final_response == "Done."
    assert (models[1::2], len(set(models))) == (["deepseek-v4-pro"] * 2, 2)
    assert [each["retry"] for each in retries(stage.events)] == [1, 2, 3]
    stage.assert_session_opens()


def test_misconfigured_fallbacks_are_reported_and_skipped(stage, provider, spare):
    unknown = [{"provider": "nobody", "model": "m"}, {"provider": "spare", "model": "typo"}]
    configure(stage, spare, fallbacks=[*unknown, SPARE], fallbackAfterMs=0)
    provider.script += [DOWN] * 2
    spare.otherwise = lambda body: HttpError(401, "Bad key")
    assert stage.run().final_response == "Done."
    assert len(spare.request_times) == 1
    assert all(
        f"the fallback {name} is skipped" in stage.stderr for name in ("nobody/m", "spare/typo")
    )
    assert "spare/m2, session s1) failed with AUTH" in stage.stderr
    stage.assert_session_opens()


def test_a_bad_request_never_moves(stage, provider, spare):
    configure(stage, spare, fallbackAfterMs=0)
    provider.script.append(HttpError(400, "Invalid parameter"))
    assert (stage.run().finish_reason, spare.request_times) == ("error", [])


def test_the_capsule_has_the_model_of_each_attempt(stage, provider, spare):
    configure(stage, spare)
    provider.script.append(SPENT)
    spare.script.append(SPENT)
    stage.run()
    attempts = json_in(stage.capsules()[0], "retries.json")["attempts"]
    assert [each["target"]["model"] == "m2" for each in attempts] == [False, True]


@pytest.mark.parametrize("when", ["before the move", "on the fallback"])
def test_stop_during_a_switch(stage, provider, spare, when):
    marker = stage.home / "stop"
    stop = helper_plugin("stop_turn", session="s1", marker=str(marker))
    is_early = when == "before the move"
    configure(stage, spare, stop, fallbackAfterMs=60_000)
    provider.script.append(HttpError(503, headers={"Retry-After": "60" if is_early else "61"}))
    spare.script.append(Raw(200, "", SSE, itertools.repeat(": wait\n\n", 600), 0.1))
    with stage.harness() as harness:
        turn = in_background(stage.turn, harness)
        until(lambda: retries(stage.events) if is_early else spare.request_times)
        marker.touch()
        turn.result(30)
    marker.unlink()
    [ending] = [event["data"]["reason"] for event in stage.events if event["type"] == "turn/end"]
    assert ending["kind"] == "aborted"
    assert (len(provider.request_times), len(spare.request_times)) == (1, int(not is_early))
    stage.wait_for_exit()
    stage.assert_session_opens()


def test_the_request_goes_on_when_python_is_killed_between_routes(stage, provider, spare):
    configure(stage, spare, fallbackAfterMs=0, maxDelayMs=1000)
    provider.otherwise = lambda body: DOWN
    spare.script += [DOWN] * 3
    with stage.harness() as harness:
        turn = in_background(stage.turn, harness)
        until(lambda: len(retries(stage.events)) >= 2)
        os.kill(stage.python_side(), signal.SIGKILL)
        assert turn.result(60).final_response == "From the spare."
    stage.wait_for_exit()
    stage.assert_session_opens()
