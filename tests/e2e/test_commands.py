"""`/retry` in the real harness."""

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from support.harness import helper_plugin, in_background, retries, until

pytestmark = pytest.mark.dsh

OUTAGE = [HttpError(503)] * 10  # four minutes of waits
TYPES_RETRY = helper_plugin("slash_commands", line="/retry")


def test_retry_ends_each_wait_and_leaves_the_session_valid(stage, provider):
    stage.configure(TYPES_RETRY)
    provider.script += OUTAGE
    assert stage.run().finish_reason == "completed"
    assert [each["retry"] for each in retries(stage.events)] == list(range(1, 10))
    assert provider.request_times[-1] - provider.request_times[-2] < 30
    stage.assert_session_opens()


def test_retry_reaches_a_subagent(stage, provider):
    stage.configure(TYPES_RETRY)
    of_parent = [CallTool("subagent", {"description": "Look", "prompt": "Look around."})]
    of_subagent = list(OUTAGE)

    def reply(body):
        script = of_parent if b"Delegate it" in body else of_subagent
        return script.pop() if script else Say("Done.")

    provider.otherwise = reply
    with stage.harness() as harness:
        in_background(stage.turn, harness, prompt="Delegate it")
        until(lambda: not of_subagent, timeout=60)


def test_a_name_that_another_plugin_has_taken_costs_only_the_command(stage, provider):
    later = {"id": "reconnect", "inject": ["nameTaken"]}
    stage.configure(helper_plugin("slash_commands", takes="retry"), later)
    provider.script += [HttpError(503)] * 2
    assert stage.run().finish_reason == "completed"
    assert "/retry is off" in stage.stderr
