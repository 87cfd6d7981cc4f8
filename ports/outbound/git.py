"""The git port."""

from pathlib import Path
from typing import Protocol

from ...core.capsule.git_evidence import GitEvidence


class Git(Protocol):
    """Reads the state of a repository without changing it or running what it configures."""

    def read(self, folder: Path, max_bytes: int) -> GitEvidence:
        """Evidence from the repository around `folder`, at most `max_bytes` for each output.

        Never raises and never hangs: a fault is reported in the evidence.
        """
