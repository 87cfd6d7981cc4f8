"""What one check of `doctor` found."""

from typing import Literal

from attrs import frozen

from ....core.version import NAME
from ...shell import command_line
from ..profile import Profile, default_home

Check = Literal["installed", "current", "python", "settings", "store", "git", "output"]


@frozen
class CheckResult:
    """Only a `problem` fails the run, and it always has a `fix`."""

    check: Check
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


def reinstall(profile: Profile) -> str:
    """The advice to install, with a command that can be pasted."""
    words = [NAME, "install", "--profile", profile.name]
    if profile.home != default_home():
        words += ["--dsh-home", str(profile.home)]
    return f"Run `{command_line(*words)}`, then restart DSH."
