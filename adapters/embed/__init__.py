"""Both halves for a Python harness. See docs/embedding.md."""

from . import events

__all__ = ["events"]
