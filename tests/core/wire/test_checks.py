"""Whether a reply is whole. The formats' own cases are in `test_cases.py`."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.target import Target
from dsh_lifeline.core.wire import checks
from dsh_lifeline.core.wire.checks import BodyCheck, StreamCheck
from dsh_lifeline.core.wire.requests import FORMATS
from dsh_lifeline.core.wire.timeline import request_events
from support.wire import formats
from support.wire.formats import Calls, Says

WIRES = dict(zip((*formats.STREAMING, formats.EMBEDDINGS), FORMATS, strict=False))
TURNS = st.sampled_from([Says("Naïve 你好 words, said twice twice"), Calls("add", {"a": [1, 22]})])
STREAMS = st.tuples(st.sampled_from(formats.STREAMING), TURNS)
KEYS = """choices delta message content tool_calls function arguments finish_reason index type error
    response item output status candidates parts text finishReason promptFeedback content_block
    partial_json stop_reason name messages input role contents functionCall functionResponse tools
    system requests id output_index""".split()  # noqa: SIM905
WORDS = ["response.x.delta", "response.x.added", "content_block_delta", "content_block_start"]
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from([*WORDS, "tool_result", "x_call", "tool", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)
ANY_OBJECT = st.dictionaries(st.sampled_from(KEYS), ANY_JSON, max_size=5)


def played(wire, chunks, *, is_live=True, skips=True):
    """The check at the end, and what the caller has had."""
    check, passed = StreamCheck(WIRES[wire], is_live=is_live), b""
    for chunk in (*chunks, None):
        if skips and check.is_ready and not check.is_over and chunk and check.passes(chunk):
            passed += chunk
        elif not check.is_over:
            check.end() if chunk is None else check.feed(chunk)
            passed += check.take() if check.is_ready else b""
    return check, passed


@given(STREAMS, st.data(), st.booleans(), st.sampled_from([b"\n", b"\r\n", b"\r"]))
def test_a_whole_stream_passes_unchanged_however_it_is_split(stream, data, is_live, newline):
    wire, turn = stream
    content = b"".join(wire.stream(turn).frames).replace(b"\r", b"").replace(b"\n", newline)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(content)), max_size=30)))
    chunks = [content[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    check, passed = played(wire, chunks, is_live=is_live)
    assert (check.rejection, passed) == (None, content)


@pytest.mark.parametrize("turn", [Says("One two three"), Calls("add", {"a": 1})])
@pytest.mark.parametrize("wire", formats.STREAMING, ids=lambda wire: wire.name)
def test_a_stream_that_is_cut_anywhere_before_its_end_marks_is_rejected(wire, turn):
    stream = wire.stream(turn)
    content = b"".join([*stream.opening, *stream.content])
    for length in range(len(content) + 1):
        check, passed = played(wire, [content[:length]], is_live=False)
        assert check.rejection, length
        assert passed == b""


@pytest.mark.parametrize("wire", WIRES, ids=lambda wire: wire.name)
def test_a_body_counts_only_with_its_last_byte(wire):
    content = json.dumps(wire.whole(Says("One two"))).encode()
    for length in range(len(content) + 1):
        check = BodyCheck(WIRES[wire])
        check.feed(content[:length])
        check.end()
        assert (check.rejection is None) == (length == len(content))


@given(st.sampled_from(formats.STREAMING), st.lists(ANY_OBJECT, max_size=4))
def test_no_shape_of_event_makes_a_check_raise(wire, events):
    check, _ = played(wire, map(formats.frame, events))
    assert check.is_over


@given(st.sampled_from(FORMATS), ANY_OBJECT)
def test_no_shape_of_body_makes_a_reader_raise(wire, body):
    check = BodyCheck(wire)
    check.feed(json.dumps(body).encode())
    check.end()
    assert check.is_over
    events = request_events(wire, json.dumps(body).encode(), Target(), 1)
    assert events[-1]["type"] == "request/header"


@given(STREAMS, st.data())
def test_the_shortcut_for_plain_text_changes_nothing(stream, data):
    wire, turn = stream
    frames = [*wire.stream(turn).frames, wire.error_frame(), formats.DONE, b"data: {]}\n\n"]
    frames += [formats.CHAT.chunk({"content": "x"}, *more) for more in [("error",), (None, 1)]]
    chunks = wire.stream(turn).first_half + data.draw(st.lists(st.sampled_from(frames)))
    (quick, passed), (plain, expected) = played(wire, chunks), played(wire, chunks, skips=False)
    assert (passed, quick.rejection) == (expected, plain.rejection)
    assert quick.progress.text == plain.progress.text


def test_only_content_ends_a_stall():
    check, stream = StreamCheck(WIRES[formats.CHAT], is_live=True), formats.CHAT.stream(Says("Hi"))
    for chunk in (b": ping\n\n", *stream.opening, formats.CHAT.chunk({"content": ""})):
        check.feed(chunk, waited_ms=10)
    assert (check.idle_ms, check.is_ready) == (30, False)
    check.feed(stream.content[0], waited_ms=10)
    assert (check.idle_ms, check.is_ready) == (0, True)


@pytest.mark.parametrize(
    ("piece", "is_live", "is_refused"),
    [
        (formats.CHAT.chunk({"content": "word"}), False, True),
        (formats.CHAT.chunk({"content": "word"}), True, False),
        (b"data: an endless line", True, True),
    ],
)
def test_what_is_held_has_a_limit(piece, is_live, is_refused, monkeypatch):
    monkeypatch.setattr(checks, "MAX_STREAM_BYTES", 2000)
    check, _ = played(formats.CHAT, [*[piece] * 200, formats.DONE], is_live=is_live)
    assert (check.rejection and check.rejection.code) == (
        (is_refused and "UNSUPPORTED_REPLY_SIZE") or None
    )
