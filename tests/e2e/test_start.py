"""The Python side starts only when it is needed, and that loses no failure."""

import sys

import pytest

from dsh_lifeline.adapters.demo.replies import CallTool
from support.harness import until

pytestmark = pytest.mark.dsh

SERVE = b"dsh_lifeline\0serve"


def test_it_starts_with_the_first_request_and_not_with_the_harness(stage):
    with stage.harness() as harness:
        harness.start()
        assert stage.processes(SERVE) == []
        stage.turn(harness)
        until(lambda: stage.processes(SERVE))
    stage.wait_for_exit()


@pytest.mark.parametrize("rows", [[], [{"id": "reconnect", "disabled": True}]])
def test_a_run_that_is_over_before_it_has_started_gets_its_capsule(stage, provider, rows):
    slow = f'sleep 3; exec "{sys.executable}" -m dsh_lifeline serve'
    stage.replace_python("/bin/sh", "-c", slow)
    stage.configure(*rows)
    provider.script.append(CallTool("read", {"file_path": "missing.txt"}))
    stage.run()
    assert stage.kinds() == ["tool-error"]
