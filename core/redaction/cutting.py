"""Cuts text to a budget without leaving the first half of a secret behind."""

_MAX_LINE_LOSS = 4096
_MAX_TOKEN_LOSS = 16384
_SPACES = b" \t\r\n"
_SEPARATORS = b"\"'<>,;(){}"


def cut_safely(content: bytes, limit: int) -> bytes:
    """A prefix of at most `limit` bytes that ends between lines or, failing that, between tokens.

    Content of exactly `limit` bytes counts as cut, since the caller may have stopped reading.
    """
    if len(content) < limit:
        return content
    kept = content[: max(limit, 0)]
    line_start = kept.rfind(b"\n") + 1
    if line_start and len(kept) - line_start <= _MAX_LINE_LOSS:
        return kept[:line_start]
    earliest = max(0, len(kept) - _MAX_TOKEN_LOSS)
    # A password can hold punctuation, so a space is the better place.
    for boundaries in (_SPACES, _SEPARATORS):
        last = max(kept.rfind(boundary, earliest) for boundary in boundaries)
        if last >= 0:
            return kept[: last + 1]
    return _whole_characters(kept)


def _whole_characters(content: bytes) -> bytes:
    for size in range(1, min(4, len(content)) + 1):
        byte = content[-size]
        if byte < 0x80:
            break
        if byte >= 0xC0:
            needed = 2 if byte < 0xE0 else 3 if byte < 0xF0 else 4
            return content if size >= needed else content[:-size]
    return content
