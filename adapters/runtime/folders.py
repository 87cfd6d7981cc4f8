"""Where a folder that a user has named is."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...core.settings import CapsuleSettings

# As a POSIX shell, PowerShell or cmd.exe spells it. `$(...)` is there only to be refused.
_VARIABLE = re.compile(
    r"\$\{(?:env:)?([^}]+)\}|\$(?:env:)?([A-Z_]\w*|\([^)]+\))|%([A-Z_][\w()]*)%",
    re.ASCII | re.IGNORECASE,
)


def expanded(path: str | os.PathLike[str]) -> Path:
    """With its `~` or `~user` filled in. Raises `OSError` if there is no such home."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise FileNotFoundError(errno.ENOENT, "no such home folder", os.fspath(path)) from None


def stand_ins(home: str | None) -> Iterator[Path]:
    """For a workspace that is gone."""
    with suppress(OSError):  # it may have been the current folder too
        yield Path.cwd()
    if home:
        yield Path(home)


def output_folder(settings: CapsuleSettings, workspace: Path | None = None) -> Path:
    """Without a `workspace`, a relative `outputDir` stays relative."""
    return (workspace or Path()) / expanded(with_variables(settings.output_dir, "outputDir"))


def cause_of(error: BaseException) -> str:
    """Why a folder cannot be used. The error's own text would hold its path."""
    return (isinstance(error, OSError) and error.strerror) or type(error).__name__


def with_variables(path: str, setting: str) -> str:
    """Raises `OSError` for one that is not set. In an absolute path, a real name is no variable."""

    def value_of(found: re.Match[str]) -> str:
        rest_of_name = re.split(r"[/\\]", path[found.end() :])[0]
        if os.path.isabs(path) and os.path.lexists(path[: found.end()] + rest_of_name):
            return found[0]
        name = "".join(found.groups(""))
        if value := os.environ.get(name):
            return value
        raise FileNotFoundError(errno.ENOENT, f"the variable {name} in {setting} is not set", path)

    return _VARIABLE.sub(value_of, path)
