"""A child that is forked while another thread imports a module waits for ever on its lock."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.repos import HAS_GIT, git

PROGRAM = Path(__file__).with_name("first_failure.py")
ROOT = Path(__file__).parents[3]


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "büro").mkdir()
    return tmp_path / "büro"


@pytest.fixture
def run(workspace):
    """In a repository with files of each sort that a capsule reads."""
    (workspace / "host.py").write_bytes(PROGRAM.read_bytes())
    (workspace / "pyproject.toml").write_text('[project]\nname = "host"\n', "utf-8-sig")
    (workspace / ".env").write_text("API_TOKEN=a1b2c3d4e5f6a7b8\n", "utf-16")
    (workspace / "credentials.json").write_text('{"password": "f6e5d4c3b2a1"}', "utf-8-sig")
    if HAS_GIT:
        git(workspace, "init")
        git(workspace, "add", ".")
        git(workspace, "commit", "--message=Start")
    with (workspace / "host.py").open("a") as file:
        file.write("# edited\n")

    def run(mode):
        command = [sys.executable, "host.py", mode]
        done = subprocess.run(command, cwd=workspace, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_first_retries_and_capsules_import_nothing(run):
    assert run("imports").split() == []


def test_no_source_uses_the_cached_property_that_holds_a_lock_in_python_3_11():
    sources = [*ROOT.glob("core/**/*.py"), *ROOT.glob("adapters/**/*.py")]
    use = re.compile(rb"functools( import .*|\.)cached_property")
    assert sources
    assert [path for path in sources if use.search(path.read_bytes())] == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_during_the_first_capsule_writes_its_own(run, workspace):
    run("forks")
    assert len(list(workspace.glob(".dsh/failure-capsules/*.zip"))) >= 2
