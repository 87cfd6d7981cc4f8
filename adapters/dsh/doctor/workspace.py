"""Whether a session in a given folder would get git evidence, and a place for its capsules."""

import os
from collections.abc import Collection
from pathlib import Path

from attrs import frozen

from ....core.capsule.folder_budget import is_over_budget
from ....core.capsule.git_evidence import READ_BYTES
from ....core.capsule.triggers import Kind
from ....core.settings import CapsuleSettings
from ....core.version import NAME
from ...filesystem import LocalFileSystem, try_writing
from ...git import SubprocessGit
from ...git.safety import find_git
from ...runtime.folders import output_folder
from ...shell import command_line
from .finding import CheckResult

_KEPT_CAPSULES = 20
_OR_GO_WITHOUT = "or set `captureGit: false`."


@frozen
class CapsulePlan:
    """For the `unknown` keys, which are `!!js` expressions, `settings` has the default."""

    settings: CapsuleSettings
    unknown: Collection[str]


def check_git(plan: CapsulePlan, workspace: Path) -> CheckResult:
    if not plan.settings.capture_git:
        return CheckResult("git", "ok", "not needed, because captureGit is off")
    if find_git() is None:
        return CheckResult(
            "git", "problem", "git is not on the PATH", f"Install it, {_OR_GO_WITHOUT}"
        )
    trouble = SubprocessGit().read(workspace, READ_BYTES).problem
    if trouble is None:
        return CheckResult("git", "ok", f"reads the repository at {workspace}")
    if "not a git repository" in trouble:
        detail = (
            f"git works; {workspace} is in no repository, so capsules there get no git evidence"
        )
        return CheckResult("git", "note", detail)
    fix = f"Make `git status` work in {workspace}, {_OR_GO_WITHOUT}"
    return CheckResult("git", "problem", " ".join(trouble.split()), fix)


def check_output(plan: CapsulePlan, workspace: Path) -> CheckResult:
    if "outputDir" in plan.unknown:
        return CheckResult("output", "note", "outputDir is a !!js expression, and is not checked")
    folder = Path(plan.settings.output_dir)
    try:
        folder = Path(os.path.realpath(output_folder(plan.settings, workspace)))
        # Where a file can be made, so can the missing folders.
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        try_writing(nearest)
        used = sum(LocalFileSystem().sizes(folder).values())
    except (OSError, ValueError) as error:
        detail = f"cannot write to {folder}: {getattr(error, 'strerror', error)}"
        return CheckResult(
            "output", "problem", detail, "Make it a writable folder, or set outputDir."
        )
    is_full = is_over_budget(Kind.TOOL_ERROR, used, plan.settings)
    if is_full and "maxFolderBytes" not in plan.unknown:
        detail = f"{folder} holds {used} bytes, so tool errors get no capsule"
        prune = command_line(NAME, "prune", folder, "--keep", _KEPT_CAPSULES)
        return CheckResult("output", "problem", detail, f"Run `{prune}`, or raise maxFolderBytes.")
    return CheckResult("output", "ok", f"can write to {folder}")
