"""The git commands that give the evidence, and how one is started."""

import re

from attrs import define

from ...core.capsule.generated_files import GENERATED_FOLDERS, GENERATED_NAMES
from . import safety
from .processes import Child, Children

LOG = (
    *("log", "-5", "--format=%H %aI %s", "--encoding=UTF-8"),
    *("--no-show-signature", "--no-notes", "--no-decorate", "--no-color"),
    *("--ignore-missing", "HEAD", "--"),
)
STATUS = ("status", "--porcelain", "--branch", safety.SKIP_SUBMODULE_CONTENT)
PATCH = (
    *("--patch", "--find-renames", "--ita-invisible-in-index", *safety.PATCH_OPTIONS),
    "--full-index",  # to shorten an id, git lists a folder of loose objects for each file
)
LARGE_FILE_BYTES = 2**20
NO_LARGE_FILES = ("-c", f"core.bigFileThreshold={LARGE_FILE_BYTES}")
NOT_GENERATED = (
    *(f":(top,exclude,glob)**/{name}" for name in GENERATED_NAMES),
    *(f":(top,exclude,glob)**/{folder}/**" for folder in GENERATED_FOLDERS),
)

STAGED_LINE = re.compile(rb"\n[^ ?]")
UNSTAGED_LINE = re.compile(rb"\n.[^ ?]")


@define
class Commands:
    """`prefix` is the program and the options that make it safe."""

    children: Children
    prefix: list[str]
    environment: dict[str, str]
    max_bytes: int

    def start(self, *arguments: str, max_bytes: int | None = None) -> Child:
        command = [*self.prefix, *arguments]
        return self.children.start(command, self.environment, max_bytes or self.max_bytes)
