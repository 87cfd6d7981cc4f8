"""Shortening text that has not been redacted yet."""

import re

from ..redaction import cut_safely, redact_text

_CONTEXT_CHARS = 8192  # more than a private key
_SHORTEST_END = 64
_PLACEHOLDER_NUMBER = re.compile(r"(?<=\[REDACTED-)\d+")
_BOUNDARIES = (re.compile("\n"), re.compile(r"\s"))


def excerpt(text: str, limit: int, mark: str = "\n[cut]") -> str:
    """At most `limit` bytes of `text`, never ending inside what may be a secret, then `mark`.

    The mark starts a line, so that the redactor still sees a quoted value as unfinished.
    """
    content = text[: limit + 1].encode(errors="replace")
    if len(content) <= limit:
        return text
    return whole_tokens(content[:limit]) + mark


def both_ends(text: str, limit: int, mark: str = "\n[cut]") -> str:
    """Like `excerpt`, with half of the bytes from the end, where an error's cause often is."""
    if excerpt(text, limit) is text:
        return text
    half = max(limit - len(mark) - 1, 0) // 2  # so that cutting it again changes nothing
    start = excerpt(text, half, "")
    end = _safe_end(text, half, start[:_CONTEXT_CHARS])
    return f"{start}{mark}\n{end}" if end else start + mark


def whole_tokens(content: bytes) -> str:
    """`content`, whose end was cut off, without the half secret that it may end in."""
    return cut_safely(content, len(content)).decode(errors="replace")


def masked(text: str) -> str:
    """Redacted so that two results can be compared: is as much found in a part as in the whole?"""
    return _PLACEHOLDER_NUMBER.sub("", redact_text(text))


def _safe_end(text: str, size: int, start: str) -> str:
    """An end that begins after no secret's name, key's first line or table's header."""
    while size >= _SHORTEST_END:
        last = text[-size:].encode(errors="replace")[-size:].decode(errors="ignore")
        cut = next(
            filter(None, (each.search(last, 0, len(last) // 2) for each in _BOUNDARIES)), None
        )
        end = last[cut.end() :] if cut else ""
        at = len(text) - len(end)
        lines = end[:_CONTEXT_CHARS]
        before = text[max(at - _CONTEXT_CHARS, 0) : at]
        if end and masked(f"{start}\n{before}{lines}").endswith(masked(lines)):
            return end
        size //= 2
    return ""
