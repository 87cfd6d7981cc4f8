"""The public API as a type checker sees it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import dsh_lifeline


def test_mypy_accepts_right_uses_and_catches_wrong_ones(tmp_path):
    pytest.importorskip("mypy")
    options = ["--strict", "--follow-imports=silent", "--config-file=", "--cache-dir", os.devnull]
    usage = tmp_path / "typed_usage.py"
    usage.write_bytes(Path(__file__).with_name(usage.name).read_bytes())
    command = [sys.executable, "-m", "mypy", *options, usage.name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_public_name_loads():
    assert all(getattr(dsh_lifeline, name) for name in dsh_lifeline.__all__)
