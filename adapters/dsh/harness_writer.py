"""Writes capsules without the credentials that the harness has stored."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

from ...core.capsule.evidence import Capture
from ...ports.inbound.outcomes import Outcome
from ..wiring import DefaultWriter


class HarnessWriter:
    def __init__(self) -> None:
        self.credentials_file: str | None = None
        self._writer = DefaultWriter()

    def write(self, capture: Capture, readings: dict[Hashable, Any]) -> Outcome:
        if self.credentials_file and HarnessWriter not in readings:  # once a batch
            from .stored_credentials import stored_secrets  # needs yaml, which is slow to import

            readings[HarnessWriter] = stored = stored_secrets(Path(self.credentials_file))
            # A key that has been replaced is still in the timelines of later failures.
            self._writer = DefaultWriter(secrets=(*dict.fromkeys(self._writer.secrets + stored),))
        return self._writer.write(capture, readings)
