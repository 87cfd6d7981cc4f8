import base64
import hashlib
from contextlib import suppress

import pytest

from dsh_lifeline.core.redaction import redact_documents, redact_text
from dsh_lifeline.core.stack import ErrorInfo, Frame, ResolvedFrame, StackTrace, stack_entries
from dsh_lifeline.core.stack.source_lines import byte_offset, source_around
from dsh_lifeline.core.stack.trace import UnresolvedError

FILLER = b"a=b(c);" * 100


def noise(seed, size):
    return base64.b64encode(hashlib.shake_128(str(seed).encode()).digest(size))[:size]


def shared(lines, number, offset=0):
    """What a capsule's reader gets to see."""
    with suppress(UnresolvedError):
        frame = ResolvedFrame(Frame(), source=source_around(lines, number, offset))
        entries = stack_entries(StackTrace(ErrorInfo(), (frame,)))
        return b"".join(redact_documents(entries).documents.values())
    return b""


def test_window_stops_at_long_lines_and_the_end():
    source = source_around([b"one", FILLER, b"three", b"four", b"five"], 4, 0)
    assert (source.first_line, source.text) == (3, "three\nfour\nfive")


def test_long_line_shows_whole_statements_around_the_position():
    text = source_around([FILLER + b"throw Error(d);" + FILLER], 1, len(FILLER)).text
    assert text.startswith(" … a=b(c);")
    assert text.endswith("a=b(c); … ")
    assert "throw Error(d);" in text
    assert len(text) < 330


def test_no_position_in_a_minified_line_shows_part_of_a_secret():
    pieces = [noise(seed, 12) for seed in range(3)]
    line = FILLER + b'login({password:"' + b";".join(pieces) + b'"});' + FILLER
    texts = [shared([line], 1, offset) for offset in range(500, 950, 3)]
    assert not any(piece[:6] in text for piece in pieces for text in texts)
    assert sum(b"login({password:" in text for text in texts) > 50


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        (b'KEY = """-----BEGIN ' + b"PRIVATE KEY-----", b"-----END " + b'PRIVATE KEY-----"""'),
        (b"api_key: |", b"other: 1"),
    ],
)
def test_window_that_starts_inside_a_secret(opening, closing):
    body = [b"  " + noise(seed, 40) for seed in range(6)]
    lines = [opening, *body, closing, b"load()", b"run()"]
    assert body[-1].strip().decode() not in redact_text(b"\n".join(lines).decode())
    for number in range(1, len(lines) + 1):
        assert not any(line.strip() in shared(lines, number) for line in body)
    assert b"load()\nrun()" in shared(lines, 9)


def test_javascript_columns_count_utf16_units():
    line = "é价🍵x".encode()
    assert [byte_offset(line, units) for units in (0, 1, 2, 4, 99)] == [0, 2, 5, 9, 10]
