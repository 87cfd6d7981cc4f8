"""Which failures have one cause (FORMAT-29)."""

from .fingerprint import RULES, Fingerprint, fingerprint

__all__ = ["RULES", "Fingerprint", "fingerprint"]
