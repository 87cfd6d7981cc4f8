"""The queue of a rate limit, in the real harness."""

import os
import signal

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool, HttpError
from dsh_lifeline.adapters.route_store import VARIABLE
from support.harness import helper_plugin, in_background, retries, until

pytestmark = pytest.mark.dsh


def ban(seconds):
    return HttpError(429, "Rate limit reached", {"Retry-After": str(seconds)})


def has_failed(stage):
    return retries(stage.events) or retries(stage.events, ours=False)


def test_other_sessions_wait_out_a_retry_after_and_log_no_retry(stage, provider):
    provider.script.append(ban(3))
    with stage.harness() as harness:
        first = in_background(stage.turn, harness, "s1")
        until(lambda: has_failed(stage))
        others = [in_background(stage.turn, harness, f"s{n}") for n in (2, 3, 4)]
        results = [turn.result(60) for turn in (first, *others)]
    assert [result.final_response for result in results] == ["Done."] * 4
    refused, *later = provider.request_times
    assert (len(later), min(later) - refused >= 3) == (4, True)
    assert sum(event["type"] == "llm/retry" for event in stage.events) == 1
    assert "waits its turn under a rate limit" in "".join(harness.client._stderr_lines)
    stage.wait_for_exit()
    stage.assert_session_opens("s2")


def test_a_subagent_waits_too(stage, provider):
    task = {"description": "Look", "prompt": "Look around."}
    provider.script += [ban(2), CallTool("subagent", task), ban(2)]
    assert stage.run().finish_reason == "completed"
    times = provider.request_times
    assert len(times) >= 5
    assert min(times[1] - times[0], min(times[3:]) - times[2]) >= 2


def meet_a_ban_in_another_process(stage, provider, seconds):
    stage.configure(
        reconnect={"sharedState": str(stage.home / "state.db"), "maxRetries": 0}, built_in=NO_RETRY
    )
    provider.script.append(ban(seconds))
    assert stage.run("banned").finish_reason == "error"
    stage.events.clear()


NO_RETRY = {"id": "llm-deepseek", "config": {"retryPolicy": {"mode": "normal", "maxRetries": 0}}}


@pytest.mark.parametrize("by_variable", [False, True])
def test_the_first_request_of_a_new_process_waits_for_a_shared_ban(stage, provider, by_variable):
    meet_a_ban_in_another_process(stage, provider, 8)
    path = str(stage.home / "state.db")
    stage.configure(reconnect=None if by_variable else {"sharedState": path})
    stage.env |= {VARIABLE: path} if by_variable else {}
    assert stage.run().final_response == "Done."
    refused, sent = provider.request_times
    assert (sent - refused >= 7.99, has_failed(stage)) == (True, [])


def test_a_budget_is_not_spent_in_the_queue(stage, provider):
    meet_a_ban_in_another_process(stage, provider, 3600)
    assert stage.run().finish_reason == "error"
    assert len(provider.request_times) == 1
    stage.assert_session_opens()


def test_stop_ends_a_wait_in_the_queue(stage, provider):
    meet_a_ban_in_another_process(stage, provider, 3600)
    stop = helper_plugin("stop_turn", session="s1", marker=str(stage.home / "stop"))
    stage.configure(stop, reconnect={"sharedState": str(stage.home / "state.db")})
    with stage.harness() as harness:
        turn = in_background(stage.turn, harness)
        until(lambda: "waits its turn" in "".join(harness.client._stderr_lines))
        (stage.home / "stop").touch()
        turn.result(60)
    (stage.home / "stop").unlink()
    stage.wait_for_exit()
    [ending] = [event["data"]["reason"] for event in stage.events if event["type"] == "turn/end"]
    assert (ending["kind"], len(provider.request_times)) == ("aborted", 1)
    stage.assert_session_opens()


def test_a_request_is_sent_if_python_dies_while_it_waits(stage, provider):
    meet_a_ban_in_another_process(stage, provider, 3600)
    stage.configure(reconnect={"sharedState": str(stage.home / "state.db")})
    with stage.harness() as harness:
        turn = in_background(stage.turn, harness)
        until(lambda: "waits its turn" in "".join(harness.client._stderr_lines))
        os.kill(stage.python_side(), signal.SIGKILL)
        assert turn.result(60).final_response == "Done."
