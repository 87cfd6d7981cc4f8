import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.harness import json_in


@pytest.mark.dsh
def test_the_demo_recovers_and_leaves_a_capsule(tmp_path):
    command = [sys.executable, "-m", "dsh_lifeline", "demo", "--dir", tmp_path / "new folder"]
    shown = subprocess.check_output(command, text=True)

    [capsule] = tmp_path.rglob("*.zip")
    assert "retry 3 in 4 s" in shown
    assert "Recovered after 4 failures" in shown
    assert str(capsule) in shown
    assert f"{json_in(capsule, 'redaction-report.json')['total']} redactions" in shown

    path = {"PATH": str(Path(sys.executable).parent)}
    suggested = shown.splitlines()[-1].removeprefix("Read it with: ")
    assert b"deploy.yml" in subprocess.check_output(suggested, shell=True, env=os.environ | path)
