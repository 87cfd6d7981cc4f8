"""Bounds the text of a failure."""

import string

MAX_MESSAGE_CHARS = 2000

_TOKEN_CHARACTERS = string.ascii_letters + string.digits + string.punctuation


def shortened(text: str, limit: int = MAX_MESSAGE_CHARS) -> str:
    """`text` in at most `limit` characters. Half a secret would escape redaction, so a token
    that does not fit is dropped whole."""
    if len(text) <= limit:
        return text.strip()
    kept = text[: limit - 1]
    if text[limit - 1] in _TOKEN_CHARACTERS:
        kept = kept.rstrip(_TOKEN_CHARACTERS)
    return kept.strip() + "…"


def both_ends(text: str, limit: int) -> str:
    """The parts of a long text that are worth searching: an echoed prompt fills the middle."""
    if len(text) <= limit:
        return text
    tail = limit // 4
    return f"{text[: limit - tail]} … {text[-tail:]}"
