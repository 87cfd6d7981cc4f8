"""Which failures have one cause (docs/spec/grouping.md)."""

from .fingerprint import RULES, Fingerprint, fingerprint

__all__ = ["RULES", "Fingerprint", "fingerprint"]
