"""In every state of a repository, the evidence is what plain git prints."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.repos import captured, commit, conflict, git, make_repo, script, small_repo, write


def plain_git(repo):
    def run(*arguments):
        return git(repo, "-c", "core.quotePath=false", *arguments, check=False)

    return {
        "head.txt": run("rev-parse", "--verify", "--quiet", "HEAD") or b"[no commits yet]\n",
        "branch.txt": run("branch", "--show-current") or b"[detached HEAD]\n",
        "status.txt": run("status", "--short", "--branch", "-uall"),
        "recent-commits.txt": run("log", "-5", "--format=%H %aI %s"),
        "working-tree.patch": run("diff", "--full-index"),
        "index.patch": run("diff", "--cached", "--full-index"),
    }


def clean(repo):
    pass


def edited(repo):
    write(repo, {"a.txt": "staged\n"})
    git(repo, "add", "a.txt")
    write(repo, {"a.txt": "staged\n\nand more", "sub/b.txt": "edited\n", "new/deep/c.txt": "c\n"})


def only_touched(repo):
    os.utime(repo / "a.txt", (1, 1))


def renamed_and_deleted(repo):
    git(repo, "mv", "a.txt", "moved away.txt")
    (repo / "sub/b.txt").unlink()


def intent_to_add(repo):
    edited(repo)
    git(repo, "add", "--intent-to-add", "new")


def mode_and_type_changed(repo):
    (repo / "a.txt").chmod(0o755)
    (repo / "sub/b.txt").unlink()
    (repo / "sub/b.txt").symlink_to("../a.txt")


def detached(repo):
    git(repo, "switch", "--detach")


def orphan_branch(repo):
    git(repo, "checkout", "--orphan", "fresh")


def ahead_of_upstream(repo):
    git(repo, "switch", "--create", "功能/v1.2", "--track", "main")
    for number in range(6):
        commit(repo, {}, f"步骤 {number}")


def merge_conflict(repo):
    conflict(repo, "a.txt", "ours\n", "theirs\n")


def unusual_names(repo):
    names = ["说明.md", 'quo"te', "tab\tname", "new\nline", "HEAD", "-p"]
    commit(repo, dict.fromkeys(names, "old\n"))
    write(repo, dict.fromkeys(names, "new\n"))
    git(repo, "add", "HEAD")


def other_encodings(repo):
    write(repo, {"a.txt": "中文\r\n".encode("gbk"), "sub/b.txt": b"\0\1\2"})


def sparse_checkout(repo):
    git(repo, "sparse-checkout", "set", "--sparse-index", "elsewhere")
    write(repo, {"a.txt": "edited\n"})


@pytest.mark.parametrize(
    "arrange",
    [
        *(clean, edited, only_touched, renamed_and_deleted, intent_to_add, mode_and_type_changed),
        *(detached, orphan_branch, ahead_of_upstream, merge_conflict, sparse_checkout),
        *(unusual_names, other_encodings),
    ],
)
def test_evidence_equals_plain_git(repo, arrange):
    arrange(repo)
    assert captured(repo) == plain_git(repo)


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_staged_files_show_before_the_first_commit(tmp_path, algorithm):
    repo = make_repo(tmp_path / "new", None, f"--object-format={algorithm}")
    assert captured(repo) == plain_git(repo)
    write(repo, {"a.txt": "first\n"})
    git(repo, "add", "a.txt")
    assert captured(repo) == plain_git(repo)


def test_linked_worktree(repo, tmp_path):
    git(repo, "worktree", "add", "-b", "side", tmp_path / "side")
    edited(tmp_path / "side")
    assert captured(tmp_path / "side") == plain_git(tmp_path / "side")


def test_subfolder_gives_the_whole_repository(repo):
    edited(repo)
    assert captured(repo / "sub") == plain_git(repo)


def test_display_settings_change_nothing(repo):
    edited(repo)
    commit(repo, {}, "说明")
    write(repo, {"a.txt": "staged\n\nagain\n", "说明": ""})
    expected = plain_git(repo)
    for setting in [
        *("color.ui=always", "color.diff=always", "color.status=always", "diff.noprefix=true"),
        *("diff.mnemonicPrefix=true", "diff.relative=true", "diff.suppressBlankEmpty=true"),
        *("status.showUntrackedFiles=no", "log.decorate=full", "format.pretty=raw"),
        *("i18n.logOutputEncoding=GBK", "core.quotePath=true", "diff.srcPrefix=old/"),
    ]:
        git(repo, "config", *setting.split("="))
    assert captured(repo / "sub") == expected


def test_inherited_variables_change_nothing(repo, tmp_path, monkeypatch):
    edited(repo)
    other = make_repo(tmp_path / "other", {"x": "x\n"})
    for name, value in {
        "GIT_DIR": other / ".git",
        "GIT_WORK_TREE": other,
        "GIT_INDEX_FILE": other / ".git/index",
        "GIT_OBJECT_DIRECTORY": other / ".git/objects",
        "GIT_DIFF_OPTS": "-u0",
        "GIT_CONFIG_COUNT": "7",
        "GIT_CONFIG_PARAMETERS": "nonsense",
    }.items():
        monkeypatch.setenv(name, str(value))
    assert captured(repo) == plain_git(repo)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_foreign_repository_is_read_only_if_the_user_trusts_it(repo, monkeypatch):
    os.chown(repo, 12345, 12345)
    assert b"dubious ownership" in captured(repo)["unavailable.txt"]
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", "safe.directory")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", str(repo))
    assert captured(repo)["branch.txt"] == b"main\n"


@pytest.mark.parametrize(
    ("folder", "reason"),
    [(".", b"not a git repository"), ("gone", b"no longer exists"), ("\0", b"not be started")],
)
def test_no_repository(tmp_path, folder, reason):
    [(name, content)] = captured(tmp_path / folder).items()
    assert name == "unavailable.txt"
    assert reason in content


def test_git_in_the_workspace_is_not_git(repo, monkeypatch):
    script(repo / "git", "exit 0")
    monkeypatch.chdir(repo)
    monkeypatch.setenv("PATH", f".{os.pathsep}")
    assert captured(repo) == {"unavailable.txt": b"git is not installed, or is not on the PATH\n"}


def test_broken_index_leaves_the_history(repo):
    write(repo, {".git/index": "damaged"})
    files = captured(repo)
    assert files["branch.txt"] == b"main\n"
    assert files["head.txt"] == git(repo, "rev-parse", "HEAD")
    for name in ("status.txt", "working-tree.patch", "index.patch"):
        assert files[name].startswith(b"[incomplete: git exited with 128: fatal:")


def test_output_is_cut_only_past_the_budget(repo):
    write(repo, {"a.txt": "a line of text\n" * 200})
    whole = plain_git(repo)["working-tree.patch"]
    assert captured(repo, len(whole))["working-tree.patch"] == whole
    kept, _, mark = captured(repo, len(whole) - 1)["working-tree.patch"].partition(b"[cut: ")
    assert kept == whole.removesuffix(b"+a line of text\n" * 3)
    assert b"maxGitBytes" in mark


def test_staged_change_beyond_a_cut_status_is_found(repo):
    names = [f"{number:03}{'x' * 50}" for number in range(40)]
    commit(repo, dict.fromkeys(names, "old\n"))
    write(repo, dict.fromkeys([*names, "sub/b.txt"], "new\n"))
    git(repo, "add", "sub/b.txt")
    files = captured(repo, 1024)
    assert b"sub/b.txt" not in files["status.txt"]
    assert files["index.patch"] == plain_git(repo)["index.patch"]


def test_threads_read_at_once(tmp_path):
    repo = small_repo(tmp_path / "small")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(captured, [repo] * 16)) == [plain_git(repo)] * 16


def test_file_whose_line_ends_alone_differ_is_modified(repo):
    git(repo, "config", "core.autocrlf", "input")
    write(repo, {"a.txt": "one\r\n"})
    files = captured(repo)
    assert (files["status.txt"], files["working-tree.patch"]) == (b"## main\n M a.txt\n", b"")


def test_copies_show_if_the_user_asks_for_them(repo):
    git(repo, "config", "status.renames", "copies")
    write(repo, {"copy": "one\n", "a.txt": "changed\n"})
    git(repo, "add", ".")
    assert b"C  a.txt -> copy\n" in captured(repo)["status.txt"]
