"""What a capsule keeps of git's output when there is more than `maxGitBytes`."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline import FailureCapsules
from dsh_lifeline.adapters.git import SubprocessGit
from dsh_lifeline.adapters.testing import FakeGit
from dsh_lifeline.core.capsule import limits
from dsh_lifeline.core.capsule.git_evidence import GitEvidence, GitOutput, git_entries
from dsh_lifeline.core.capsule.git_status import changed_files, folded
from dsh_lifeline.core.capsule.report import NOT_HELD
from support.command_line import run
from support.harness import entries_of
from support.repos import captured, commit, git, write
from support.session_events import say
from support.whole_capsules import embedded, leaking_entries, texts_of

BUDGET = 2**19
CUT = b"[cut: the output passed maxGitBytes]\n"
FILE_CUT = b"[cut: the changes to this file go on]\n"


def lines(size):
    return "a line of 16 b.\n" * (size // 16)


def edit(repo, files, staged=False):
    commit(repo, dict.fromkeys(files, ""))
    write(repo, files)
    if staged:
        git(repo, "add", "--all")
    return "index.patch" if staged else "working-tree.patch"


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("size", [2**20, 17 * 2**20])
@pytest.mark.parametrize("large", ["package-lock.json", "data.csv"])
def test_a_large_change_leaves_room_for_a_small_one(repo, large, size, staged):
    name = edit(repo, {large: lines(size), "src/app.py": "the edit\n"}, staged)
    files = captured(repo / "sub")
    assert git(repo, "diff", "HEAD", "--full-index", "--", "src") in files[name]
    assert files[name].endswith(CUT)
    assert files[name].index(FILE_CUT) + len(FILE_CUT) <= BUDGET
    assert len(files[name]) > 0.99 * BUDGET
    assert files[name].count(f"diff --git a/{large}".encode()) == 1


def test_written_files_share_equally_and_generated_ones_get_the_rest(repo):
    name = edit(repo, {"Cargo.lock": lines(9000), "x.py": lines(20_000), "y.py": lines(30_000)})
    x, y = captured(repo, 16_000)[name].removesuffix(CUT).split(FILE_CUT)[:-1]
    assert x.startswith(b"diff --git a/x.py")
    assert 7900 < len(x) == len(y) < 8000
    patch = captured(repo, 56_000)[name]
    assert patch.startswith(git(repo, "diff", "--full-index", "--", "x.py", "y.py"))
    assert b"a/Cargo.lock" in patch
    assert patch.endswith(FILE_CUT + CUT)


def test_of_too_many_files_the_smallest_changes_are_kept(repo):
    many = {f"many/{number}.py": lines(2000) for number in range(100)}
    name = edit(repo, {**many, "z.py": "edit\n"})
    patch = captured(repo, 4096)[name]
    assert patch.startswith(git(repo, "diff", "--full-index", "--", "z.py"))
    assert patch.count(FILE_CUT) == 9


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 3000))), st.integers(1024, 9000))
def test_no_patch_passes_its_budget(files, budget):
    patch = "".join(
        f"diff --git a/{name} b/{name}\n@@\n+{'word ' * words}\n"
        for is_lock, words in files
        for name in ["a.lock" if is_lock else "a.py"]
    ).encode()
    evidence = GitEvidence({"index.patch": GitOutput(patch)})
    kept = git_entries(evidence, budget).files["git/index.patch"]
    assert kept == patch if len(patch) <= budget else kept.endswith(CUT)
    assert len(kept.removesuffix(CUT)) <= budget


@pytest.mark.parametrize("code", ["??", "A "])
@pytest.mark.parametrize("folder", ["node_modules", "web/node_modules", "web/cache"])
def test_a_crowded_folder_leaves_room_for_a_new_file(repo, folder, code):
    write(repo, {f"{folder}/package-{n // 3}/file-{n}.js": "" for n in range(600)})
    if code == "A ":
        git(repo, "add", "--all")
    write(repo, {"web/new.py": "", "a.txt": "edited\n"})
    header, *rows, mark = captured(repo, 1024)["status.txt"].decode().splitlines()
    assert set(rows) == {" M a.txt", f"{code} {folder}/ (600 files)", "?? web/new.py"}
    assert (header, f"{mark}\n") == ("## main", CUT.decode())


def test_a_status_too_long_to_read_lists_new_folders(repo):
    write(repo, {f"node_modules/{n}.js": "" for n in range(100)} | {"sub/new.py": ""})
    status = SubprocessGit().read(repo, 1024).outputs["status.txt"]
    assert status.content == b"## main\n?? node_modules/\n?? sub/new.py\n"
    assert status.cut


def test_a_status_of_very_many_lines_stays_readable():
    status = b"".join(b" M %d\n" % n for n in range(limits.MAX_STATUS_LINES + 1))
    limits.check_contents(git_entries(GitEvidence({"status.txt": GitOutput(status)}), 2**24).files)


def test_folding_keeps_unusual_names_and_counts():
    status = "".join(f'?? "my \\"logs/{n % 3}/{n}"\n' for n in range(30)) + '?? "a\\nb"\n'
    twice = folded(folded(status, 5), 2)
    assert [each.path for each in changed_files(twice)] == ["a\nb", 'my "logs/ (30 files)']


def test_every_view_names_the_new_files_that_are_not_held(repo, tmp_path):
    write(
        repo, {f"node_modules/{n}.js": "" for n in range(50)} | {"sub/new.py": "kq7zv-wm3xj-pl9rd"}
    )
    [capsule] = embedded(repo, [])
    run("show", capsule, "--html", tmp_path / "page")
    texts, page = texts_of(capsule), (tmp_path / "page").read_text()
    for view in (texts["diagnosis.md"], run("show", capsule).stdout, page):
        listed = view.partition(NOT_HELD)[2]
        assert "sub/new.py" in listed
        assert "node_modules/ (50 files)" in listed
    assert "?? node_modules/49.js\n" in texts["git/status.txt"]
    assert leaking_entries([capsule], ["kq7zv-wm3xj-pl9rd"]) == []


@pytest.mark.parametrize("max_git_bytes", [1024, BUDGET])
@pytest.mark.parametrize("name", ["yarn.lock", "z.py"])
def test_a_secret_past_the_cut_is_learnt(repo, name, max_git_bytes):
    password = "nutmeg_otter_lagoon"
    late = f"{lines(20_000)}https://ci:{password}@registry.example/a.tgz\n"
    edit(repo, {"big.txt": lines(300_000), name: late})
    capsules = embedded(repo, say(f"Trying {password}"), max_git_bytes=max_git_bytes)
    assert leaking_entries(capsules, [password]) == []


def test_any_git_adapter_has_its_output_shared(tmp_path):
    noise = "+a line\n" * 500
    small = "diff --git a/z.py b/z.py\n@@\n+the edit\n"
    fake = FakeGit()
    fake.add_repository(tmp_path, index_patch=f"diff --git a/a.lock b/a.lock\n@@\n{noise}{small}")
    [capsule] = embedded(tmp_path, [], git=fake, max_git_bytes=1024)
    assert texts_of(capsule)["git/index.patch"].startswith(small)


def test_a_sweep_through_one_folder_leaves_room_for_a_larger_edit_elsewhere(repo):
    sweep = {f"data/{number}.txt": "x\n" for number in range(100)}
    name = edit(repo, {**sweep, "src/app.py": "the edit\n" * 40})
    assert b"+the edit" in captured(repo, 4000)[name]


def test_no_view_says_that_nothing_changed_when_git_failed(repo, tmp_path):
    edit(repo, {"app.py": "the edit\n"})
    (repo / ".git/index").write_bytes(b"damaged")
    capsules = FailureCapsules(output_dir=tmp_path / "out")
    path = capsules.session(cwd=repo).report(KeyError()).result()
    for text in (entries_of(path)["diagnosis.md"].decode(), run("show", path).stdout):
        assert "Git failed" in text
        assert "None." not in text
