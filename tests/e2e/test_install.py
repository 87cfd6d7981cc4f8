"""Installing before DSH's first start, compared with the profile that DSH makes."""

import os
import subprocess

import pytest

import dsh_lifeline
from dsh_lifeline.adapters.demo.replies import HttpError
from dsh_lifeline.adapters.demo.scratch import offline_environment
from dsh_lifeline.adapters.dsh.patch_file import read_yaml
from support.harness import DSH, retries

pytestmark = pytest.mark.dsh


@pytest.mark.parametrize("profile", ["web", "headless", "sdk", "sdk-minimal", "acp"])
def test_the_profile_is_as_whole_as_dsh_makes_it(tmp_path, provider, profile):
    def files_after_a_start(home):
        command = [DSH, "--profile", profile, "--dump-config"]
        environment = os.environ | offline_environment(home, provider.url)
        subprocess.run(command, env=environment, check=True, capture_output=True)
        paths = (home / "profiles" / profile).iterdir()
        return {path.name: read_yaml(path) for path in paths if path.is_file()}

    dsh_lifeline.install(profile, tmp_path / "ours")
    dsh_lifeline.uninstall(profile, tmp_path / "ours")
    assert files_after_a_start(tmp_path / "ours") == files_after_a_start(tmp_path / "theirs")


def test_both_rows_work_in_the_minimal_profile(make_stage, provider):
    stage = make_stage("sdk-minimal")
    provider.script += [HttpError(503), HttpError(503), HttpError(401)]
    with stage.harness(profile="sdk-minimal") as harness:
        stage.turn(harness)
    stage.wait_for_exit()
    assert len(retries(stage.events)) == 1
    assert stage.kinds() == ["turn-error"]
