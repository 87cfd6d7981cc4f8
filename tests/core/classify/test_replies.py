"""`classify_reply` on the model-labelled replies, and on bodies of any shape and size."""

import json
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.core.classify import classify_reply
from dsh_lifeline.core.classify.text import MAX_MESSAGE_CHARS

FILES = sorted((Path(__file__).parents[2] / "cases").glob("*provider_errors.json"))
CASES = [case for path in FILES for case in json.loads(path.read_bytes())]


def classify(body, status=None, headers=None):
    return classify_reply(status, headers, body, now_ms=0)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_labelled_reply_in_each_form(case):
    parsed = case["body"]
    text = parsed if isinstance(parsed, str) else json.dumps(parsed)
    for body in (parsed, text, text.encode()):
        failure = classify(body, case["status"], case["headers"])
        assert failure.code in [case["expect"], *case.get("also_ok", [])], failure.reason
        assert failure.retry_after_ms == case["retry_after_ms"]
        assert failure.status == case["status"]


def test_a_refusal_that_says_nothing_is_permanent_unless_its_status_means_later():
    codes = {status: classify("", status).code for status in range(400, 500)}
    others = {status for status, code in codes.items() if code not in ("INVALID_REQUEST", "AUTH")}
    assert others == {402, 408, 409, 421, 425, 429, 499}


def test_an_empty_200_is_an_empty_response():
    assert classify(b"", 200).code == "EMPTY_RESPONSE"


@pytest.mark.parametrize(
    ("status", "body", "should_retry", "code"),
    [
        (429, "", "false", "QUOTA"),
        (200, {"error": {"type": "overloaded_error"}}, "false", "SERVER"),
        (401, "", "true", "AUTH"),
        (400, "Content blocked", "true", "INVALID_REQUEST"),
    ],
)
def test_the_limits_of_x_should_retry(status, body, should_retry, code):
    assert classify(body, status, {"x-should-retry": should_retry}).code == code


def test_the_reason_quotes_the_evidence():
    assert '"insufficient balance"' in classify("Sorry: Insufficient Balance", 401).reason


def test_the_reason_holds_no_token_that_a_match_spans():
    failure = classify("Model Abc123xyz not found", 404)
    assert failure.reason == 'no such model: the reply says "model … not found"'


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"error": {"message": "it broke", "code": "c"}}, "it broke"),
        ({"error": {"message": '{"error": {"message": "inner"}}'}}, "inner"),
        ({"error": {"code": "only_a_code"}}, "only_a_code"),
        ("<html><title>Gateway\n down</title><p>pages of text</html>", "Gateway down"),
        (b"caf\xc3\xa9 \xff", "café \ufffd"),
        ("  ", "HTTP 500"),
        (None, "HTTP 500"),
    ],
)
def test_the_message(body, message):
    assert classify(body, 500).message == message


@pytest.mark.parametrize("filler", ["word ", "字"])
def test_a_long_message_is_cut_between_tokens(filler):
    token = "Token-0123456789/abc="
    padding = filler * ((MAX_MESSAGE_CHARS - 10) // len(filler))
    message = classify(f"{padding}{token} end", 500).message
    assert message == padding.strip() + "…"


def test_the_request_id_comes_from_a_header_or_the_body():
    assert classify({"request_id": "b"}, 500, {b"Request-Id": b"h"}).request_id == "h"
    assert classify({"request_id": "b"}, 500).request_id == "b"


def test_an_error_at_the_end_of_a_long_stream_is_found():
    stream = 'data: {"text": "rate limit"}\n\n' * 50_000
    body = stream + 'data: {"error": {"message": "prompt is too long"}}\n\ndata: [DONE]\n\n'
    assert classify(body, 200).code == "CONTEXT_WINDOW_EXCEEDED"


def nested(depth):
    body = {}
    for _ in range(depth):
        body = {"error": [body]}
    return body


def circular():
    body = {}
    body["error"] = [body] * 1000
    return body


AWKWARD = {
    "deep": lambda: nested(5000),
    "circular": circular,
    "wide": lambda: {"errors": [{"message": "x " * 500_000}] * 100_000},
    "deep-text": lambda: '{"error":' * 500_000,
    "brackets": lambda: b"[" * 5_000_000,
    "one-token": lambda: "9" * 5_000_000,
    "tags": lambda: "<" * 5_000_000,
    "near-misses": lambda: "model: quota retry in 1 '" * 200_000,
    "huge-number": lambda: {"code": 10**5000, "retry_after": 10**5000},
    "surrogate": lambda: '{"message": "\ud800"}',
}


@pytest.mark.parametrize("make", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_body_takes_bounded_time(make):
    body = make()
    started = time.process_time()
    failure = classify(body, 503)
    assert time.process_time() - started < 0.5
    assert (failure.code, failure.retry_after_ms) == ("SERVER", None)
    assert 0 < len(failure.message) <= MAX_MESSAGE_CHARS


KEYS = st.sampled_from(["error", "message", "code", "retryDelay", "resets_at", "request_id", 7])
WORDS = st.sampled_from(["", "quota", "Limit 0", "retry in 1s", '{"', "data:", "<", "429", "1e999"])
TEXTS = st.lists(WORDS | st.text(max_size=5), max_size=4).map(" ".join)
BODIES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(st.none() | st.integers(100, 599), TEXTS, BODIES)
def test_any_reply_gives_a_well_formed_failure(status, retry_after, body):
    failure = classify(body, status, {"retry-after": retry_after, "date": retry_after})
    assert failure.message.strip()
    assert failure.reason
    hint = failure.retry_after_ms
    assert hint is None or (type(hint) is int and hint > 0)
