"""Cuts text to a budget without leaving the first half of a secret behind."""

_MIN_LOSS = 512
_MAX_LOSS = 8192
# A password can hold punctuation, so the earlier groups are the better places to cut.
_BOUNDARIES = (b"\n", b" \t\r", b"\"'<>,;(){}")
_PRINTABLE = bytes(range(33, 127))


def cut_safely(content: bytes, limit: int) -> bytes:
    """A prefix of at most `limit` bytes that ends between lines or, failing that, between tokens.

    Content of exactly `limit` bytes counts as cut, since the caller may have stopped reading.
    """
    if len(content) < limit:
        return content
    kept = content[: max(limit, 0)]
    earliest = len(kept) - min(max(_MIN_LOSS, limit // 2), _MAX_LOSS)
    for boundaries in _BOUNDARIES:
        last = max(kept.rfind(boundary, max(0, earliest)) for boundary in boundaries)
        if last >= 0:
            return kept[: last + 1]
    # Any part of an unbroken run may be the start of a secret, so all of it goes.
    return _whole_characters(kept.rstrip(_PRINTABLE))


def _whole_characters(content: bytes) -> bytes:
    for size in range(1, min(4, len(content)) + 1):
        byte = content[-size]
        if byte < 0x80:
            break
        if byte >= 0xC0:
            needed = 2 if byte < 0xE0 else 3 if byte < 0xF0 else 4
            return content if size >= needed else content[:-size]
    return content
