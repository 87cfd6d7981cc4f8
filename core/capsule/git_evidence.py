"""What git said about the workspace, and the capsule entries made from it."""

from collections.abc import Mapping

from attrs import field, frozen

OUTPUT_NAMES = (
    "head.txt",
    "branch.txt",
    "status.txt",
    "recent-commits.txt",
    "working-tree.patch",
    "index.patch",
)


@frozen
class GitOutput:
    """One command's output. `cut` is set at the budget; `problem` when it failed or hung."""

    content: bytes = b""
    cut: bool = False
    problem: str | None = None


@frozen
class GitEvidence:
    """An output for each of `OUTPUT_NAMES`, or the reason that there are none."""

    outputs: Mapping[str, GitOutput] = field(factory=dict)
    unavailable: str | None = None
