"""The DIR argument of `list` and `prune`."""

from pathlib import Path

from ...core.settings import CapsuleSettings

DEFAULT_FOLDER = Path(CapsuleSettings().output_dir)


def is_there(folder: Path) -> bool:
    """The default folder exists only after the first failure. Any other must exist."""
    if folder == DEFAULT_FOLDER:
        return folder.exists()
    folder.stat()
    return True
