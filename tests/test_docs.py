"""Runs the examples, and every Python block of the docs, against a provider on loopback.

A page's blocks run in order as one module under pytest, so the tests that they define run too.
Folders that they name under /srv are moved to a scratch folder.
"""

import json
import os
import re
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.scratch import offline_environment
from support.client_server import Answer, Error, ProviderServer
from support.wire.server import WireServer

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "docs" / "examples"
BLOCK = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
SERVER_PATH = re.compile(r'(?<=")/(srv/[^"]*)')
NO_TESTS = 5


def python(*arguments, server, folder):
    """Run with a scratch home, and with the clients pointed at `server`."""
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env |= {"HOME": str(folder), **offline_environment(folder / "dsh-home", server.url)}
    for client in ("OPENAI", "ANTHROPIC", "GEMINI"):
        env |= {f"{client}_BASE_URL": server.url, f"{client}_API_KEY": "unused"}
    env |= {"GOOGLE_GEMINI_BASE_URL": server.url, "OPENAI_AGENTS_DISABLE_TRACING": "1"}
    env |= {"LANGSMITH_TRACING": "false"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=150)


def code_of(page):
    """Each block on the lines that it has in the page, so that a traceback points there."""
    text, code = page.read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        code += "\n" * (text.count("\n", 0, block.start(2)) - code.count("\n"))
        code += textwrap.dedent(block[2])
    return code


def runs_dsh(code):
    return "deepseek_harness" in code


def pages():
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))):
        if code := code_of(page):
            marks = [pytest.mark.dsh] if runs_dsh(code) else []
            marks += [pytest.mark.frameworks] if page.name == "frameworks.md" else []
            yield pytest.param(code, id=page.relative_to(ROOT).as_posix(), marks=marks)


@pytest.mark.parametrize("code", list(pages()))
def test_the_python_blocks_of_a_page_run(code, tmp_path):
    for folder in SERVER_PATH.findall(code):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    code = SERVER_PATH.sub(lambda path: (tmp_path / path[1]).as_posix(), code)
    (tmp_path / "page.py").write_text(code, encoding="utf-8")
    with LoopbackProvider() if runs_dsh(code) else WireServer() as server:
        done = python("-m", "pytest", "-q", "page.py", server=server, folder=tmp_path)
    assert done.returncode in (0, NO_TESTS), done.stdout + done.stderr


def test_every_example_has_a_test_here():
    assert [example.name for example in EXAMPLES.glob("*.py")] == ["agent_loop.py"]


def reads(path):
    function = {"name": "read_file", "arguments": json.dumps({"path": path})}
    call = {"id": "call-1", "type": "function", "function": function}
    return Error(200, {"choices": [{"message": {"role": "assistant", "tool_calls": [call]}}]})


def test_the_agent_loop_outlasts_an_outage_and_packs_a_tool_error(tmp_path):
    (tmp_path / "notes.txt").write_text("Buy milk.")
    script = [Error(529), reads("missing.txt"), reads("notes.txt"), Answer("It says milk.")]
    with ProviderServer(*script) as server:
        done = python(EXAMPLES / "agent_loop.py", "m", "Read.", server=server, folder=tmp_path)
    assert done.stdout == "It says milk.\n", done.stderr
    assert server.requests[-1].body["messages"][-1]["content"] == "Buy milk."
    warning, path = done.stderr.splitlines()
    assert "SERVER 529; retry 1 in 1 s" in warning
    with zipfile.ZipFile(path) as capsule:
        assert json.loads(capsule.read("retries.json"))["attempts"][0]["status"] == 529
        assert b"missing.txt" in capsule.read("diagnosis.md")
