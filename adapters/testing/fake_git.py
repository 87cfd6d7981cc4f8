"""Git evidence without git."""

import os
from pathlib import Path

from ...core.capsule.git_evidence import GitEvidence, GitOutput


class FakeGit:
    """`Git` for the repositories that a test has added. `reads` lists the folders asked for."""

    def __init__(self) -> None:
        self.reads: list[Path] = []
        self._repositories: dict[Path, dict[str, str]] = {}

    def add_repository(
        self,
        folder: str | os.PathLike[str],
        *,
        branch: str = "main",
        head: str = "1" * 40,
        status: str = "",
        working_tree_patch: str = "",
        index_patch: str = "",
    ) -> None:
        """`status` is lines of `git status --porcelain`. Adding a folder again replaces it."""
        self._repositories[Path(os.path.abspath(folder))] = {
            "head.txt": f"{head}\n",
            "branch.txt": f"{branch}\n",
            "status.txt": f"## {branch}\n{status}",
            "recent-commits.txt": f"{head} 2000-01-01T00:00:00Z Start\n",
            "working-tree.patch": working_tree_patch,
            "index.patch": index_patch,
        }

    def read(self, folder: Path, max_bytes: int) -> GitEvidence:
        self.reads.append(folder)
        folder = Path(os.path.abspath(folder))
        for place in (folder, *folder.parents):
            if texts := self._repositories.get(place):
                return GitEvidence({name: _output(text, max_bytes) for name, text in texts.items()})
        return GitEvidence(unavailable="not a git repository")


def _output(text: str, max_bytes: int) -> GitOutput:
    content = text.encode(errors="replace")
    return GitOutput(content[:max_bytes], cut=len(content) > max_bytes)
