"""Reading runs nothing that a repository configures, and writes nothing.

Each trap is also sprung with plain git, to show that it was armed.
"""

import os
import shutil
import subprocess
import threading

import pytest

from support.repos import captured, commit, git, make_repo, script, write


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "ran"


@pytest.fixture
def trap(tmp_path, marker):
    return script(tmp_path / "trap", f"echo ran >> '{marker}'")


def assert_only_plain_git_springs(marker, repo, *command):
    files = captured(repo)
    assert not marker.exists()
    git(repo, *command, check=False)
    assert marker.exists()
    assert b"[incomplete" not in b"".join(files.values())
    assert files["branch.txt"] == b"main\n"
    return files


def edit(repo):
    """The size stays, so that even `git status` must read the file."""
    write(repo, {"a.txt": "ONE\n"})


def snapshot(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def test_fsmonitor(repo, trap, marker):
    git(repo, "config", "core.fsmonitor", trap)
    assert_only_plain_git_springs(marker, repo, "status")


@pytest.mark.parametrize("setting", ["clean", "process"])
@pytest.mark.parametrize("name", ["lfs", "Mixed.Case", "a=b", "it's", "过滤", "\udcff", ""])
def test_filters(repo, trap, marker, name, setting):
    write(repo, {".git/info/attributes": os.fsencode(f"*.txt filter={name}\n")})
    git(repo, "config", f"filter.{name}.{setting}", trap)
    git(repo, "config", f"filter.{name}.required", "true")
    edit(repo)
    files = assert_only_plain_git_springs(marker, repo, "status")
    assert b" M a.txt\n" in files["status.txt"]


@pytest.mark.parametrize("key", ["include.path", "includeIf.onbranch:main.path"])
def test_filter_from_an_included_file(repo, trap, marker, key, monkeypatch):
    write(repo, {".gitattributes": "* filter=x\n", "more": f'[filter "x"]\nclean = {trap}\n'})
    git(repo, "config", key, "../more")
    monkeypatch.setenv("GIT_CONFIG", os.devnull)  # would hide the filter from `git config` alone
    edit(repo)
    assert_only_plain_git_springs(marker, repo, "status")


def test_filter_of_one_worktree(repo, trap, marker):
    write(repo, {".gitattributes": "* filter=x\n"})
    git(repo, "config", "extensions.worktreeConfig", "true")
    git(repo, "config", "--worktree", "filter.x.clean", trap)
    edit(repo)
    assert_only_plain_git_springs(marker, repo, "status")


def test_too_many_filters_to_list_stop_the_reading(repo, trap, marker):
    decoys = "".join(f'[filter "{number:0200}"]\nclean = cat\n' for number in range(400))
    with (repo / ".git/config").open("a") as config:
        config.write(f'{decoys}[filter "x"]\nclean = {trap}\n')
    write(repo, {".gitattributes": "* filter=x\n"})
    edit(repo)
    assert captured(repo) == {"unavailable.txt": b"git has too many filters to disable\n"}
    assert not marker.exists()


def test_file_that_a_filter_encrypts_is_not_shown_in_plain_text(repo):
    git(repo, "config", "filter.cipher.clean", "tr a-z n-za-m")
    commit(repo, {".gitattributes": "plans.txt filter=cipher\n", "plans.txt": "attack at dawn\n"})
    edit(repo)
    assert b"left out" not in captured(repo)["working-tree.patch"]
    write(repo, {"plans.txt": "attack at midnight\n"})
    files = captured(repo / "sub")
    assert b" M plans.txt\n" in files["status.txt"]
    assert b"attack" not in files["working-tree.patch"]
    assert b"+ONE\n[files with a filter attribute are left out" in files["working-tree.patch"]


@pytest.mark.parametrize("key", ["filter.x.clean", "filter.x.process", "core.fsmonitor"])
def test_programs_of_a_submodule(repo, tmp_path, trap, marker, key):
    library = make_repo(tmp_path / "library", {"a.txt": "one\n", ".gitattributes": "* filter=x\n"})
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", library, "library")
    commit(repo, {})
    commit(repo / "library", {"newer.txt": "newer\n"})
    for setting in ("submodule.library.ignore=none", "diff.submodule=diff"):
        git(repo, "config", *setting.split("="))
    git(repo, "config", "status.submoduleSummary", "true")
    git(repo / "library", "config", key, trap)
    edit(repo / "library")
    files = assert_only_plain_git_springs(marker, repo, "status")
    assert b"+Subproject commit" in files["working-tree.patch"]


def test_signature_program(repo, trap, marker):
    header, _, message = git(repo, "cat-file", "commit", "HEAD").partition(b"\n\n")
    signature = b"\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n"
    signed = git(
        repo, "hash-object", "-wt", "commit", "--stdin", stdin=header + signature + message
    )
    git(repo, "update-ref", "HEAD", signed.strip())
    git(repo, "config", "gpg.program", trap)
    git(repo, "config", "log.showSignature", "true")
    git(repo, "config", "format.pretty", "%G?")
    assert_only_plain_git_springs(marker, repo, "log")


def test_hook(repo, trap, marker):
    script(repo / ".git/hooks/post-index-change", trap)
    os.utime(repo / "a.txt", (1, 1))
    assert_only_plain_git_springs(marker, repo, "status")


@pytest.mark.parametrize("key", ["diff.x.textconv", "diff.x.command", "diff.external"])
def test_diff_programs(repo, trap, marker, key):
    write(repo, {".gitattributes": "* diff=x\n", "a.txt": "staged\n"})
    git(repo, "add", "a.txt")
    git(repo, "config", key, trap)
    edit(repo)
    files = assert_only_plain_git_springs(marker, repo, "diff")
    assert b"+staged\n" in files["index.patch"]
    assert b"+ONE\n" in files["working-tree.patch"]


def test_pager_while_the_host_has_a_terminal(repo, trap, marker):
    for key in ("core.pager", "pager.log", "pager.status", "pager.diff-files", "pager.config"):
        git(repo, "config", key, trap)
    controller, terminal = os.openpty()
    standard_output = os.dup(1)
    os.dup2(terminal, 1)
    try:
        captured(repo)
        assert not marker.exists()
        subprocess.run(["git", "log"], cwd=repo, check=False)
    finally:
        os.dup2(standard_output, 1)
        for descriptor in (controller, terminal, standard_output):
            os.close(descriptor)
    assert marker.exists()


@pytest.mark.parametrize("knows_no_lazy_fetch", [True, False])
def test_partial_clone_fetches_nothing(
    repo, tmp_path, trap, marker, monkeypatch, knows_no_lazy_fetch
):
    blob = git(repo, "rev-parse", "HEAD:a.txt").decode().strip()
    (repo / ".git/objects" / blob[:2] / blob[2:]).unlink()
    git(repo, "remote", "add", "origin", make_repo(tmp_path / "origin"))
    git(repo, "config", "remote.origin.promisor", "true")
    git(repo, "config", "remote.origin.partialCloneFilter", "blob:none")
    git(repo, "config", "remote.origin.uploadPack", trap)
    git(repo, "config", "protocol.file.allow", "always")
    edit(repo)
    if not knows_no_lazy_fetch:
        script(tmp_path / "bin/git", f'unset GIT_NO_LAZY_FETCH; exec {shutil.which("git")} "$@"')
        monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    files = captured(repo)
    assert not marker.exists()
    assert b" M a.txt\n" in files["status.txt"]
    assert b"[incomplete" in files["working-tree.patch"]
    git(repo, "diff", check=False)
    assert marker.exists()


@pytest.mark.parametrize("target", ["normalTarget", "eventTarget", "perfTarget"])
def test_trace_setting(repo, user_config, marker, target):
    user_config.write_text(f"[trace2]\n{target} = {marker}\n")
    captured(repo)
    assert not marker.exists()
    subprocess.run(["git", "status"], cwd=repo, capture_output=True, check=True)
    assert marker.exists()


@pytest.mark.parametrize("name", ["GIT_TRACE", "GIT_TRACE_SETUP", "GIT_TRACE2_EVENT"])
def test_trace_variable(repo, marker, monkeypatch, name):
    monkeypatch.setenv(name, str(marker))
    captured(repo)
    assert not marker.exists()


@pytest.mark.parametrize("has_commits", [True, False])
def test_nothing_is_written(tmp_path, has_commits):
    repo = make_repo(tmp_path / "repo", {"old.txt": "old\n"} if has_commits else None)
    git(repo, "config", "core.untrackedCache", "true")
    write(repo, {"a.txt": "one\n", "touched.txt": "same\n"})
    git(repo, "add", ".")
    os.utime(repo / "touched.txt", (1, 1))
    edit(repo)
    before = snapshot(tmp_path)
    assert b"+one\n" in captured(repo)["index.patch"]
    assert snapshot(tmp_path) == before
    git(repo, "status")
    assert snapshot(tmp_path) != before


def test_concurrent_git_add_never_fails(tmp_path):
    repo = make_repo(tmp_path / "repo", {f"{number}.txt": "old\n" for number in range(200)})
    done, readings = threading.Event(), []

    def keep_reading():
        while not done.is_set():
            readings.append(captured(repo))

    reader = threading.Thread(target=keep_reading)
    reader.start()
    try:
        for number in range(170):
            write(repo, {f"{number}.txt": "new\n"})
            os.utime(repo / "199.txt", (number, number))  # tempts git to refresh the index
            git(repo, "add", f"{number}.txt")
    finally:
        done.set()
        reader.join()
    assert len(readings) > 5
