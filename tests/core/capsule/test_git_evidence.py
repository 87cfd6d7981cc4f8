import pytest

from dsh_lifeline.adapters.git import SubprocessGit
from dsh_lifeline.core.capsule.git_evidence import (
    WITHHELD,
    GitEvidence,
    GitOutput,
    git_entries,
)
from dsh_lifeline.core.capsule.git_status import changed_files
from support.repos import captured, commit, conflict, git, make_repo, write

# No redactor could know that these lines are secret: only the file's name tells.
OLD = "".join(f"classified line {number}\n" for number in range(20))
NEW = OLD.replace("line 15", "change")


def everything(files):
    return b"".join(files.values())


@pytest.mark.parametrize("staged", [True, False])
@pytest.mark.parametrize(
    "name", [".env", "配置/.env.生产", "my keys/a b/tls.key", 'q"uo\tte/.npmrc', "\udcff/id_rsa"]
)
def test_secret_file_appears_by_name_only(tmp_path, name, staged):
    repo = make_repo(tmp_path, {name: OLD, "+first.py": "a\n", "\U0001f600 last.py": "a\n"})
    write(repo, {name: NEW, "+first.py": "first\n", "\U0001f600 last.py": "last\n"})
    if staged:
        git(repo, "add", ".")
    entries = git_entries(SubprocessGit().read(repo, 1 << 16))
    patch = entries.files["git/index.patch" if staged else "git/working-tree.patch"]
    assert b"classified" not in everything(entries.files)
    assert name.rpartition("/")[2].encode() in patch
    assert patch.count(WITHHELD) == 1
    assert b"+first\n" in patch
    assert b"+last\n" in patch
    [withheld] = entries.withheld
    assert b"-classified line 15\n+classified change\n" in withheld


def test_added_deleted_and_binary_secret_files_show_no_content_or_hash(tmp_path):
    repo = make_repo(tmp_path, {"old.pem": OLD, "store.p12": b"\0one"})
    write(repo, {".env": "classified\n", "store.p12": b"\0two"})
    (repo / "old.pem").unlink()
    git(repo, "add", "--all", "--force")
    patch = captured(repo)["index.patch"]
    assert patch.count(b"diff --git") == 3
    assert b"classified" not in patch
    assert b"\nindex " not in patch


@pytest.mark.parametrize(("old", "new"), [(".env", "说明 b.txt"), ("notes.txt", "a b/.env")])
@pytest.mark.parametrize("edited_before_staging", [True, False])
def test_renamed_secret_file(tmp_path, old, new, edited_before_staging):
    repo = make_repo(tmp_path, {old: OLD})
    (repo / old).unlink()
    write(repo, {new: NEW if edited_before_staging else OLD})
    git(repo, "add", "--all", "--force")
    write(repo, {new: NEW + "classified addition\n"})
    files = captured(repo)
    assert b"rename from" in files["index.patch"]
    assert WITHHELD in files["working-tree.patch"]
    assert b"classified" not in everything(files)


def test_rename_beyond_a_cut_index_patch(tmp_path):
    repo = make_repo(tmp_path, {".env": OLD, "a.txt": ""})
    git(repo, "mv", ".env", "z.txt")
    write(repo, {"a.txt": "filler\n" * 500})
    git(repo, "add", "a.txt")
    write(repo, {"z.txt": NEW})
    files = git_entries(SubprocessGit().read(repo, 1024)).files
    assert b"rename" not in files["git/index.patch"]
    assert files["git/working-tree.patch"].endswith(WITHHELD)


@pytest.mark.parametrize("name", [".env", 'a "b/.env'])
def test_conflict_in_a_secret_file(tmp_path, name):
    repo = make_repo(tmp_path, {name: OLD})
    conflict(repo, name, NEW, OLD.replace("line 15", "other"))
    files = captured(repo)
    assert files["working-tree.patch"].startswith(b"diff --cc ")
    assert b"classified" not in everything(files)


def test_secret_file_cannot_pose_as_another(tmp_path):
    repo = make_repo(tmp_path, {".env": "-- a/x\n"})
    write(repo, {".env": f"++ b/x\nx\rdiff --git a/x b/x\ndiff --git a/x b/x\nrename to x\n{OLD}"})
    assert b"classified" not in everything(captured(repo))


def test_no_cut_exposes_a_secret_file(tmp_path):
    repo = make_repo(tmp_path, {"+a.txt": "a\n", ".env": OLD})
    write(repo, {"+a.txt": "b\n", ".env": NEW})
    patch = git(repo, "diff", "--no-color")
    assert b"@@ classified" in patch  # the hunk's header quotes the file too
    for end in range(len(patch)):
        evidence = GitEvidence({"working-tree.patch": GitOutput(patch[:end], cut=True)})
        kept = git_entries(evidence).files["git/working-tree.patch"]
        assert b"cla" not in kept
        assert kept.splitlines()[-1].startswith(b"[cut: ")


def test_template_keeps_its_content(tmp_path):
    repo = make_repo(tmp_path, {".env.example": "PORT=\n"})
    write(repo, {".env.example": "PORT=80\n"})
    assert captured(repo)["working-tree.patch"].endswith(b"-PORT=\n+PORT=80\n")


def test_changed_files(tmp_path):
    repo = make_repo(tmp_path, {"both": "", "gone": "gone\n", "a -> b": OLD})
    commit(repo, {"edited": ""})
    conflict(repo, "both", "ours\n", "theirs\n")
    git(repo, "mv", "a -> b", "c -> d")
    (repo / "gone").unlink()
    write(repo, {"edited": "x", "new": "y", '说\t"明\\': ""})
    git(repo, "add", "new")
    expected = [
        ("conflict", "both"),
        ("renamed", "c -> d"),
        ("modified", "edited"),
        ("deleted", "gone"),
        ("added", "new"),
        ("untracked", '说\t"明\\'),
    ]
    for status in (
        captured(repo)["status.txt"].decode() + "[cut: ...]\n",
        git(repo, "status", "--short", "--branch").decode(),
    ):
        assert [(each.state, each.path) for each in changed_files(status)] == expected
