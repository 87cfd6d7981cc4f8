"""The relay's Python process, under the Node on the PATH."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from dsh_lifeline.adapters.dsh.install.installer import install
from dsh_lifeline.adapters.dsh.install.plugin_files import serve_command
from support.harness import until
from support.served import tool_error

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="it needs Node")


def host(folder, failure, when):
    relay = install("sdk", folder / "home") / "plugins/dsh-lifeline/python.js"
    script = Path(__file__).with_name("leaving_host.mjs")
    plan = json.dumps([relay.as_uri(), serve_command(), str(folder), failure, when])
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(["node", script, plan], **pipes)


def test_a_pending_capsule_is_written_after_the_host_has_gone(tmp_path):
    # It waits for the end of its turn, on a clock that stands still, until the input ends.
    error = {"type": "agent-error", "session": "s", "time": 1, "turn": 1, "error": {}}
    with host(tmp_path, error, "at once") as node:
        assert node.wait() == 0
    until(lambda: list(tmp_path.rglob("*.zip")))


def test_its_notices_reach_the_standard_error_of_the_host(tmp_path):
    event = {"type": "event", "session": "s", "event": tool_error(1, "找不到文件")}
    with host(tmp_path, event, "later") as node:
        assert "找不到文件" in node.stderr.readline().decode()
