"""Real git repositories for tests and benchmarks."""

import os
import random
import shutil
import subprocess
import time

import pytest

from dsh_lifeline.adapters.git import SubprocessGit
from dsh_lifeline.core.capsule.git_evidence import READ_BYTES, git_entries

HAS_GIT = bool(shutil.which("git"))
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
}
_WORDS = ["order", "item", "price", "total", "user", "cart", "stock", "batch", "queue", "report"]


def git(repo, *arguments, check=True, stdin=b""):
    """Plain git's standard output, whatever the machine's settings and GIT_* variables are."""
    if not HAS_GIT:
        pytest.skip("it needs git")
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *arguments],
        cwd=repo,
        env=env | _ENVIRONMENT,
        input=stdin,
        capture_output=True,
    )
    assert done.returncode == 0 or not check, done.stderr.decode(errors="replace")
    return done.stdout


def write(repo, files):
    """Write `files`, a mapping of relative path to text or bytes."""
    for name, content in files.items():
        path = repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def commit(repo, files, message="Change files"):
    """Write and commit `files`, dated in the past so that git trusts its index for them."""
    write(repo, files)
    past = time.time() - 60
    for name in files:
        os.utime(repo / name, (past, past))
    git(repo, "add", "--all", "--force")
    git(repo, "commit", "--quiet", "--allow-empty", "-m", message)


def make_repo(path, files=None, *init_options):
    """A repository on `main`, with one commit of `files` if they are given."""
    path.mkdir(parents=True, exist_ok=True)
    git(path, "init", "--quiet", "--initial-branch=main", "--template=", *init_options)
    if files is not None:
        commit(path, files, "Start")
    return path


def small_repo(path):
    """30 files and five commits; three files modified, one staged and one untracked."""
    return _project(path, files=30, modified=3)


def large_repo(path):
    """8,000 files and five commits; a 470 KiB diff, one file staged and one untracked."""
    return _project(path, files=8000, modified=180)


def _project(path, files, modified):
    chance = random.Random(files)
    names = [f"src/package_{number // 40}/module_{number}.py" for number in range(files)]
    sources = {name: _source(chance, functions=10) for name in names}
    make_repo(path, sources)
    for number in range(4):
        commit(
            path, {names[-1]: _source(chance, functions=10)}, f"Rework the report, part {number}"
        )
    write(path, {names[-2]: sources[names[-2]] + _source(chance, functions=2)})
    git(path, "add", names[-2])
    os.utime(path / names[-2], (time.time() - 30,) * 2)
    git(path, "update-index", "--refresh")
    if files > 1000:  # git packs a repository of this size by itself
        git(path, "repack", "-adq", "--window=0")
    changed = names[:: files // modified][:modified]
    write(path, {name: sources[name] + _source(chance, functions=19) for name in changed})
    write(path, {"notes.txt": "Not added yet.\n"})
    return path


def _source(chance, functions):
    def function():
        a, b, c, d = chance.sample(_WORDS, 4)
        return (
            f"def {a}_{b}({c}, {d}):\n"
            f"    {a} = {c}.{b} * {chance.randrange(1000)} + len({d})\n"
            f"    return {{'{b}': {a}, '{d}': {d}}}\n\n\n"
        )

    return "".join(function() for _ in range(functions))


def conflict(repo, name, ours, theirs):
    """Leave `repo` in a merge in which both sides changed the file `name`."""
    git(repo, "switch", "--quiet", "--create", "other")
    commit(repo, {name: theirs})
    git(repo, "switch", "--quiet", "main")
    commit(repo, {name: ours})
    git(repo, "merge", "other", check=False)


def script(path, body):
    """An executable shell script."""
    write(path.parent, {path.name: f"#!/bin/sh\n{body}\n"})
    path.chmod(0o755)
    return path


def captured(folder, max_bytes=1 << 19, timeout_s=10):
    """The `git/` entries of a capsule for `folder`, by their short names."""
    entries = git_entries(SubprocessGit(timeout_s).read(folder, READ_BYTES), max_bytes)
    return {name.removeprefix("git/"): content for name, content in entries.files.items()}
