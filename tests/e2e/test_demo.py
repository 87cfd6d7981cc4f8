import subprocess
import sys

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
