import os
import signal
from contextlib import suppress

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from support.harness import Stage, is_old_harness


@pytest.fixture
def provider():
    with LoopbackProvider() as provider:
        yield provider


@pytest.fixture
def make_stage(tmp_path, provider):
    stages = []

    def make(profile="sdk", **options):
        if profile == "headless" and is_old_harness():
            pytest.skip("the headless profile of this harness does not boot")
        stages.append(Stage(tmp_path / f"stage{len(stages)}", provider, profile, **options))
        return stages[-1]

    yield make
    for stage in stages:
        for process in stage.processes():
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)


@pytest.fixture
def stage(make_stage):
    return make_stage()
