"""What the services rely on in a `Git`."""

import os
import subprocess
from pathlib import Path

import pytest

from ....core.capsule.git_evidence import OUTPUT_NAMES
from ....ports.outbound.git import Git

_ENOUGH = 1 << 20


class GitContract:
    """Needs the fixture `git`. Override `repository` if it does not read the local disk."""

    NOTES = "a changed line\n" * 500

    @pytest.fixture
    def repository(self, tmp_path: Path) -> Path:
        """On `main`, with one commit of `docs/notes.txt`, which now holds `NOTES`, unstaged."""
        folder = tmp_path / "repository"
        (folder / "docs").mkdir(parents=True)
        (folder / "docs" / "notes.txt").write_bytes(b"the first line\n")
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
        for command in ("init -q -b main", "add .", "commit -q -m Start"):
            subprocess.run([*git, *command.split()], cwd=folder, env=env, check=True)
        (folder / "docs" / "notes.txt").write_bytes(self.NOTES.encode())
        return folder

    def test_a_repository_gives_every_output_whole(self, git: Git, repository: Path) -> None:
        evidence = git.read(repository, _ENOUGH)
        assert evidence.unavailable is None
        assert sorted(evidence.outputs) == sorted(OUTPUT_NAMES)
        assert not any(output.cut or output.problem for output in evidence.outputs.values())

    def test_the_outputs_describe_the_repository(self, git: Git, repository: Path) -> None:
        text = {name: each.content for name, each in git.read(repository, _ENOUGH).outputs.items()}
        assert text["branch.txt"] == b"main\n"
        assert len(text["head.txt"].strip()) in (40, 64)
        assert text["recent-commits.txt"].startswith(text["head.txt"].strip())
        assert b" M docs/notes.txt" in text["status.txt"].splitlines()
        assert b"+a changed line" in text["working-tree.patch"].splitlines()
        assert text["index.patch"] == b""

    def test_a_folder_inside_gives_the_same_repository(self, git: Git, repository: Path) -> None:
        inside, top = git.read(repository / "docs", _ENOUGH), git.read(repository, _ENOUGH)
        assert inside.outputs["head.txt"] == top.outputs["head.txt"]

    def test_only_an_output_over_the_budget_is_cut(self, git: Git, repository: Path) -> None:
        outputs = git.read(repository, 1024).outputs
        assert [name for name, output in outputs.items() if output.cut] == ["working-tree.patch"]
        assert 0 < len(outputs["working-tree.patch"].content) <= 1024

    def test_reading_changes_nothing(self, git: Git, repository: Path) -> None:
        first = git.read(repository, _ENOUGH)
        assert git.read(repository, _ENOUGH) == first

    def test_no_repository_is_a_reason_and_not_an_error(self, git: Git, tmp_path: Path) -> None:
        evidence = git.read(tmp_path / "missing", _ENOUGH)
        assert evidence.unavailable
        assert not evidence.outputs
