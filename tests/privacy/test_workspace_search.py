"""Which files are read for their secrets, and which never are."""

import os

import pytest

from dsh_lifeline.adapters.filesystem import LocalFileSystem
from dsh_lifeline.adapters.runtime.workspace_secrets import workspace_secrets
from dsh_lifeline.adapters.testing import FakeGit, MemoryFileSystem
from dsh_lifeline.core.capsule.privacy import workspace as rules
from support.repos import git, make_repo, write
from support.session_events import say
from support.whole_capsules import capsules_of, embedded, leaking_entries, set_up, texts_of

PASSWORD = "nutmeg_otter_lagoon"  # its look gives nothing away, so only a file can teach it
PHRASE = "nutmeg-otter-lagoon"
ENV = f"DB_PASS={PASSWORD}\n"
ECHO = say(f"Trying {PASSWORD}")


class WatchedFiles(LocalFileSystem):
    def __init__(self):
        self.opened, self.listed = [], []

    def read(self, path, limit):
        self.opened.append(path)
        return super().read(path, limit)

    def listing(self, folder):
        self.listed.append(folder)
        return super().listing(folder)


class FilesWithoutListing:
    """An adapter with the five methods that the port requires."""

    def __init__(self):
        for name in ("read", "resolve", "exists", "sizes", "publish"):
            setattr(self, name, getattr(LocalFileSystem(), name))


def opened(workspace, home):
    files = WatchedFiles()
    workspace_secrets(files, workspace, str(home))
    return {path.relative_to(workspace).as_posix() for path in files.opened}


def test_source_code_and_other_peoples_files_are_not_opened(tmp_path):
    wanted = {".env", "apps/api/.env.local", "infra/prod.tfvars", "secrets/db", "compose.yml"}
    wanted |= {".env.example", ".git/config", "Procfile"}
    others = ["app.py", "yarn.lock", "node_modules/a/.env", ".git/HEAD", ".ssh/id_rsa"]
    write(tmp_path / "work", dict.fromkeys([*wanted, *others, "../.env"], ENV))
    assert opened(tmp_path / "work", tmp_path) == wanted


@pytest.mark.parametrize("workspace", [".", "home", "home/.aws", "home/.config/gh"])
def test_the_users_own_stores_are_not_read_wherever_the_workspace_is(tmp_path, workspace):
    stores = [".aws/credentials", ".ssh/id_rsa", ".netrc", ".pgpass", ".npmrc", ".git-credentials"]
    stores += [".config/gh/hosts.yml", ".docker/config.json", ".dsh/.env", "Library/a/token"]
    write(tmp_path / "home", dict.fromkeys([*stores, "shop/.env", ".env"], ENV))
    read = {(tmp_path / workspace / p) for p in opened(tmp_path / workspace, tmp_path / "home")}
    projects = {tmp_path / "home/shop/.env", tmp_path / "home/.env"}
    assert read == (set() if "/." in workspace else projects)


@pytest.mark.parametrize("files", [LocalFileSystem(), FilesWithoutListing()])
def test_links_are_not_followed_and_a_pipe_is_not_waited_for(tmp_path, files):
    write(tmp_path, {"outside/.env": ENV, "work/config/.env": "API_TOKEN=Zq7Lw2Xk9xKp4Rt8"})
    workspace = tmp_path / "work"
    (workspace / ".env").symlink_to(tmp_path / "outside/.env")
    (workspace / "secrets").symlink_to(tmp_path / "outside")
    (workspace / "loop").symlink_to(workspace)
    os.mkfifo(workspace / ".env.local")
    assert workspace_secrets(files, workspace, None).values == ("Zq7Lw2Xk9xKp4Rt8",)


def test_the_search_is_bounded_and_starts_at_the_top(tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "MAX_FOLDERS", 5)
    monkeypatch.setattr(rules, "MAX_FILES", 3)
    monkeypatch.setattr(rules, "MAX_OTHER_FILES", 2)
    write(tmp_path, {"compose.yml": "", ".env": ENV} | {f"a{n}/.env": "" for n in range(20)})
    files = WatchedFiles()
    assert workspace_secrets(files, tmp_path, None).values == (PASSWORD,)
    assert len(files.listed) == 5
    assert [path.name for path in files.opened] == [".env"] * 4


def test_a_missing_workspace_teaches_nothing(tmp_path):
    assert workspace_secrets(LocalFileSystem(), tmp_path / "gone", None).values == ()


@pytest.mark.parametrize(
    "files",
    [
        {".env.example": (f"DB_PASS={PHRASE}\n",) * 2},
        {"ops/tool.cfg.in": f"DB_PASS={PHRASE}\n"},
        {"vpn/office": f"builder\n{PHRASE}\n"},
        {".gitignore": ("/mine.py\n",) * 2, "mine.py": f"login('ops', '{PHRASE}')\n"},
    ],
    ids=["template", "unlisted", "lone word", "ignored source"],
)
def test_files_that_no_table_lists_teach_their_secrets(tmp_path, files):
    home, workspace = set_up(tmp_path, files)
    assert PHRASE in workspace_secrets(LocalFileSystem(), workspace, str(home)).values


def test_the_git_config_teaches_its_tokens_and_not_its_branches(tmp_path):
    remote = f'[remote "origin"]\n\turl = https://ci:{PASSWORD}@git.example/shop\n'
    write(tmp_path, {".git/config": f'{remote}[branch "walnut-harbor-falcon"]\n'})
    assert workspace_secrets(LocalFileSystem(), tmp_path, None).values == (PASSWORD,)


def test_the_setting_turns_the_search_off(tmp_path):
    files = WatchedFiles()
    write(tmp_path, {".env": ENV})
    paths = embedded(tmp_path, ECHO, files=files, read_secret_files=False)
    assert leaking_entries(paths, [PASSWORD]) == ["timeline.jsonl"]
    assert not files.listed
    assert tmp_path / ".env" not in files.opened


def test_a_password_that_is_also_a_folder_spares_the_paths(tmp_path):
    files = {".env": "POSTGRES_PASSWORD=ledger2\n", "src/ledger2/invoice.py": ("", "")}
    [capsule] = capsules_of(tmp_path, say("See src/ledger2/invoice.py"), files)
    assert "See src/ledger2/invoice.py" in texts_of(capsule)["timeline.jsonl"]


@pytest.mark.parametrize("staged", [False, True])
@pytest.mark.parametrize("max_git_bytes", [1024, 512 * 1024])
def test_what_is_learnt_does_not_depend_on_the_git_budget(tmp_path, staged, max_git_bytes):
    many = {f"a/file-{number}.txt": "" for number in range(100)}  # they fill a small status
    repo = make_repo(tmp_path, {**many, "big.txt": "", "z/.env": ENV})
    write(repo, {**dict.fromkeys(many, "x"), "big.txt": "line\n" * 500_000, "z/.env": "A=1\n"})
    if staged:
        git(repo, "add", "--all")
    assert leaking_entries(embedded(repo, ECHO, max_git_bytes=max_git_bytes), [PASSWORD]) == []


def test_with_the_fakes_and_a_git_adapter_that_only_cuts(tmp_path):
    files, fake = MemoryFileSystem({"/shop/api/.env": b"API_TOKEN=Zq7Lw2Xk9xKp4Rt8"}), FakeGit()
    patch = "diff --git a/a b/a\n@@\n" + "+line\n" * 500 + f"diff --git a/.env b/.env\n@@\n-{ENV}"
    fake.add_repository("/shop", working_tree_patch=patch)
    events = say(f"Trying {PASSWORD}, Zq7Lw2Xk9xKp4Rt8")
    [path] = embedded("/shop", events, files=files, git=fake, max_git_bytes=1024)
    assert "Trying [REDACTED-1], [REDACTED-2]" in files.unzip(path)["timeline.jsonl"]
