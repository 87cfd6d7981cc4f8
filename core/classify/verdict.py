"""A code together with the evidence for it."""

from typing import NamedTuple

from .phrases import Phrases, pattern

TRANSIENT = frozenset(
    {"EMPTY_RESPONSE", "RATE_LIMIT", "SERVER", "STREAM_CLOSED", "TIMEOUT", "TRANSPORT"}
)
PERMANENT_CODES = frozenset(
    {
        "ABORTED",
        "ABORTED_BEFORE_DISPATCH",
        "AUTH",
        "CONTEXT_WINDOW_EXCEEDED",
        "INVALID_ARGS",
        "INVALID_CREDENTIAL",
        "INVALID_REPLAY_STATE",
        "INVALID_REQUEST",
        "MISSING_CREDENTIAL",
        "NO_ADAPTER",
        "NO_TOOL",
        "UNKNOWN_TOOL",
    }
)


class Verdict(NamedTuple):
    code: str
    reason: str


def says(code: str, meaning: str, phrases: Phrases, text: str) -> Verdict | None:
    found = phrases.find(text)
    return Verdict(code, f'{meaning}: the reply says "{_quotable(found)}"') if found else None


def _quotable(found: str) -> str:
    """A match may span a name or a key, which in lower case would escape redaction."""
    return pattern(r"[!-~]*\d[!-~]*|[!-~]{32,}").sub("…", found)
