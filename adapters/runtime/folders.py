"""Where a folder that a user has named is."""

import errno
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...core.settings import CapsuleSettings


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
    return (workspace or Path()) / expanded(settings.output_dir)
