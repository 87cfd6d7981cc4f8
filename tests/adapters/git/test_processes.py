"""A git that hangs or floods is ended, with everything that it started."""

import os
import shutil
import subprocess
import time

import pytest

from dsh_lifeline.adapters.git import SubprocessGit
from support.repos import captured, git, script, write

HUNG = b"[incomplete: git timed out and was ended]\n"


@pytest.fixture
def replace_command(tmp_path, monkeypatch):
    """Put a git on the PATH that starts a child and runs `body` in place of one command."""
    real_git = shutil.which("git")

    def replace(command, body):
        pids = tmp_path / "pids"
        script(
            tmp_path / "bin/git",
            f"""case " $* " in *" {command} "*)
                  sleep 60 >/dev/null 2>&1 &
                  echo $$ $! >> '{pids}'
                  {body}
                esac
                exec {real_git} "$@" """,
        )
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
        return pids

    return replace


def assert_ended(pids):
    command = ["ps", "-o", "stat=", "-p", ",".join(pids.read_text().split())]
    deadline = time.monotonic() + 5
    while True:
        states = subprocess.run(command, capture_output=True, text=True).stdout.split()
        if all(state.startswith("Z") for state in states):
            return
        assert time.monotonic() < deadline, states


def test_hung_status_leaves_the_rest(repo, replace_command):
    write(repo, {"a.txt": "staged\n"})
    git(repo, "add", "a.txt")
    pids = replace_command("status", "trap '' TERM; wait")
    files = captured(repo, timeout_s=1.5)
    assert files["status.txt"] == HUNG
    assert files["branch.txt"] == b"main\n"
    assert b"+staged\n" in files["index.patch"]
    assert_ended(pids)


def test_hung_patch_keeps_its_whole_lines(repo, replace_command):
    pids = replace_command("diff-files", "printf 'whole line\\nhalf a li'; wait")
    assert captured(repo, timeout_s=0.7)["working-tree.patch"] == b"whole line\n" + HUNG
    assert_ended(pids)


def test_settings_that_never_load(repo):
    os.mkfifo(repo / ".git/pipe")
    with (repo / ".git/config").open("a") as config:
        config.write("[include]\npath = pipe\n")
    started = time.monotonic()
    assert captured(repo, timeout_s=0.2) == {"unavailable.txt": b"git timed out and was ended\n"}
    assert time.monotonic() - started < 3


def test_only_a_hang_counts_as_a_timeout(repo, tmp_path, replace_command):
    assert not SubprocessGit().read(tmp_path, 1024).timed_out
    replace_command("config", "wait")
    assert SubprocessGit(0.1).read(repo, 1024).timed_out


def test_endless_output_is_ended_at_the_budget(repo, replace_command):
    pids = replace_command("diff-files", "yes +line")
    patch = captured(repo, max_bytes=6000, timeout_s=600)["working-tree.patch"]
    assert patch.startswith(b"+line\n" * 990)
    assert 0 < patch.index(b"[cut: ") <= 6000
    assert_ended(pids)


def test_flood_of_warnings_neither_blocks_nor_hides_the_reason(repo, replace_command):
    flood = "yes warning | head -n 100000 >&2; echo 'fatal: the reason' >&2; exit 3"
    pids = replace_command("diff-files", flood)
    patch = captured(repo)["working-tree.patch"]
    assert patch.startswith(b"[incomplete: git exited with 3: warning\n")
    assert patch.endswith(b"fatal: the reason]\n")
    assert len(patch) < 3000
    assert_ended(pids)


def test_no_descriptor_is_left_open(repo, tmp_path):
    before = os.listdir("/dev/fd")
    captured(repo)
    captured(tmp_path)
    captured(repo, timeout_s=0)
    assert os.listdir("/dev/fd") == before
