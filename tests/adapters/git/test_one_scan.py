"""In a large tree the status comes from the patch's own scan, and is still what git prints."""

import os
import random
import shutil
from contextlib import suppress

import pytest

from dsh_lifeline.adapters.git import SubprocessGit, one_scan
from support.repos import captured, commit, conflict, git, make_repo, script, write

NAMES = ["a", "a b", "a-b", "a.b", "d/a", "d/e f", "d.x", "Z", "说明", "a -> b", "*", ":x", "x "]
QUOTED_NAMES = ['q"q', "t\tt", "b\\ b"]


@pytest.fixture
def scans(tmp_path, monkeypatch):
    """Counts, since it was last asked, the commands that looked at every tracked file."""
    log = tmp_path / "commands"
    script(tmp_path / "bin/git", f'echo "$*" >> \'{log}\'; exec {shutil.which("git")} "$@"')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)

    def count(folder):
        log.write_text("")
        captured(folder)
        return sum(log.read_text().count(word) for word in ("diff-files", "-uall"))

    return count


@pytest.fixture
def scanning():
    """These tests choose for themselves."""


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(one_scan, "LARGE_INDEX_BYTES", 0)
    monkeypatch.setattr(one_scan, "SHARE_OF_TIME", 0.5)


def both_ways(folder, max_bytes=1 << 19):
    readings = []
    for index_bytes in (0, 1 << 40):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(one_scan, "LARGE_INDEX_BYTES", index_bytes)
            readings.append(SubprocessGit().read(folder, max_bytes))
    return readings


def test_only_a_large_tree_is_scanned_once(repo, scans, monkeypatch):
    monkeypatch.setattr(one_scan, "SHARE_OF_TIME", 0.5)
    assert scans(repo) == 2
    commit(repo, {f"{'x' * 200}/{'y' * 200}/{number:0200}": "" for number in range(400)})
    assert scans(repo / "sub") == 1


def test_everyday_changes_take_one_scan(repo, large, scans):
    commit(repo, dict.fromkeys(["gone", "touched", "with space"], "old\n"))
    write(repo, {"a.txt": "staged\n", "added": "new\n"})
    git(repo, "add", ".")
    write(repo, {"a.txt": "again\n", "with space": "new\n", "un tracked": "", 'q"': ""})
    (repo / "gone").unlink()
    os.utime(repo / "touched", (1, 1))
    assert scans(repo) == 1
    assert captured(repo)["status.txt"] == git(repo, "status", "--short", "--branch", "-uall")


def test_after_a_cut_patch_both_scans_start_at_once(repo, tmp_path, large, scans):
    reader, log = SubprocessGit(), tmp_path / "commands"

    def tries_one_scan():
        log.write_text("")
        reader.read(repo, 1024)
        return "--raw" in log.read_text()

    write(repo, {"a.txt": "line\n" * 1000})
    assert [tries_one_scan(), tries_one_scan()] == [True, False]
    write(repo, {"a.txt": "line\n"})
    assert [tries_one_scan(), tries_one_scan()] == [False, True]


def test_file_whose_line_ends_alone_differ_is_modified(repo, large):
    git(repo, "config", "core.autocrlf", "input")
    write(repo, {"a.txt": "one\r\n"})
    files = captured(repo)
    assert (files["status.txt"], files["working-tree.patch"]) == (b"## main\n M a.txt\n", b"")


def test_copies_show_if_the_user_asks_for_them(repo, large):
    git(repo, "config", "status.renames", "copies")
    write(repo, {"copy": "one\n", "a.txt": "changed\n"})
    git(repo, "add", ".")
    assert b"C  a.txt -> copy\n" in captured(repo)["status.txt"]


@pytest.mark.parametrize("upstream", ["level", "diverged", "gone"])
def test_header_tells_of_the_upstream(repo, large, scans, upstream):
    git(repo, "switch", "--create", "work", "--track", "main")
    if upstream == "diverged":
        commit(repo, {}, "Ours")
        git(repo, "branch", "-f", "main", git(repo, "commit-tree", "-mx", "@^{tree}").strip())
    if upstream == "gone":
        git(repo, "branch", "-D", "main")
    assert scans(repo) == 1
    assert captured(repo)["status.txt"] == git(repo, "status", "--short", "--branch")


def test_slow_listing_is_given_up_and_is_no_timeout(repo, tmp_path, large, monkeypatch):
    body = f'case "$*" in *--raw*) sleep 60; esac; exec {shutil.which("git")} "$@"'
    script(tmp_path / "bin/git", body)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setattr(one_scan, "SHARE_OF_TIME", 0.01)
    write(repo, {"a.txt": "edited\n"})
    one, two = both_ways(repo)
    assert one == two
    assert not one.timed_out


def remove(path):
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def disturb(repo, name, chance):
    path = repo / name

    def run(*words):
        git(repo, "--literal-pathspecs", *words, check=False)

    def edit():
        write(repo, {name: f"{name}\n" * chance.randrange(30)})

    everyday = [
        edit,
        lambda: (edit(), run("add", "--", name)),
        lambda: remove(path),
        lambda: os.utime(path, (1, 1)),
        lambda: path.chmod(0o755),
        lambda: run("add", "--", name),
        lambda: run("rm", "--cached", "--", name),
        lambda: write(repo, {f"{name} new": "", f"new/{chance.choice(QUOTED_NAMES)}": ""}),
    ]
    rare = [
        lambda: run("mv", "--", name, f"{name}.moved"),
        lambda: (run("rm", "--cached", "--", name), run("add", "--intent-to-add", "--", name)),
        lambda: (edit(), run("add", "--intent-to-add", "--", name), remove(path)),
        lambda: (remove(path), path.symlink_to("a")),
        lambda: (remove(path), write(path, {"inside": "x\n"})),
        lambda: (remove(path), make_repo(path, {"inside": "x\n"})),
        lambda: (make_repo(repo / "module", {"x": name}), run("add", "module")),
        lambda: commit(repo / "module", {"x": "newer"}) if (repo / "module").exists() else None,
        lambda: write(repo, {".gitignore": "new/\nd/\n", name: b"\0binary"}),
        lambda: write(repo, {".gitattributes": "* text\n", name: f"{name}\r\n" * 9}),
        lambda: run("update-index", "--assume-unchanged", "--", name),
        lambda: run("update-index", "--skip-worktree", "--", name),
        lambda: run("config", "core.fileMode", "false"),
        lambda: run("commit", "-m", "More"),
    ]
    with suppress(OSError):  # an earlier step took the file away
        chance.choice(everyday * 5 + rare)()


@pytest.mark.parametrize("seed", range(int(os.environ.get("STATUS_SEEDS", "40"))))
def test_any_history_of_changes_reads_the_same_both_ways(tmp_path, seed):
    chance = random.Random(seed)
    names = NAMES + QUOTED_NAMES * (seed % 5 == 0)
    files = {name: f"{name}\n" * 9 for name in chance.sample(names, 10)}
    repo = make_repo(tmp_path / "repo", {"keep/it": "", "both": "", **files})
    if seed % 10 == 1:
        conflict(repo, "both", "ours\n", "theirs\n")
    for _ in range(8):
        disturb(repo, chance.choice(names), chance)
        one, two = both_ways(repo / chance.choice([".", "keep"]), chance.choice([90, 9000, 9000]))
        assert one == two
    options = ("-c", "core.quotePath=false", "--no-optional-locks")
    status = git(
        repo, *options, "status", "--porcelain", "-b", "-uall", "--ignore-submodules=dirty"
    )
    assert both_ways(repo)[0].outputs["status.txt"].content == status
