"""Removes secrets and local paths from text. `pipeline` says how."""

from .cutting import cut_safely
from .document import Document
from .learning import find_secrets, looks_secret, secret_env_values
from .model import Redacted, RedactionContext, Removal
from .pipeline import ParseDocument, redact_documents, redact_text

__all__ = [
    "Document",
    "ParseDocument",
    "Redacted",
    "RedactionContext",
    "Removal",
    "cut_safely",
    "find_secrets",
    "looks_secret",
    "redact_documents",
    "redact_text",
    "secret_env_values",
]
