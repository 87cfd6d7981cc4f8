"""A standard stream that is closed outright counts as the null device."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize(
    ("command", "status"), [("redact", 0), ("serve", 0), ("list .", 0), ("pack missing", 2)]
)
def test_exit_status_is_the_usual_one(tmp_path, command, status, closing):
    shell = ["sh", "-c", f'"$0" -m dsh_lifeline {command} {closing}', sys.executable]
    done = subprocess.run(shell, cwd=tmp_path, input=b"", capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (status, False)
