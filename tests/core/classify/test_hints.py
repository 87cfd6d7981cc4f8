import pytest

from dsh_lifeline.core.classify import classify_reply

NEW_YEAR_2030_MS = 1_893_456_000_000


def hint(headers=None, body=None):
    return classify_reply(429, headers, body, NEW_YEAR_2030_MS).retry_after_ms


@pytest.mark.parametrize(
    ("value", "wait_ms"),
    [
        (" 2 ", 2000),
        (3, 3000),
        ("1.1", 1100),
        ("0.0001", 1),
        ("1m30s", 90_000),
        ("Tue, 01 Jan 2030 00:01:00 GMT", 60_000),
        ("Tue Jan  1 00:01:00 2030", 60_000),
        ("Tue, 01 Jan 2030 01:01:00 +0100", 60_000),
        ("Mon, 31 Dec 2029 23:59:00 GMT", None),
        *((nonsense, None) for nonsense in ["", "0", "-5", "nan", "inf", "1e400", "soon", None]),
    ],
)
def test_retry_after(value, wait_ms):
    assert hint({"Retry-After": value}) == wait_ms


@pytest.mark.parametrize(
    ("body", "wait_ms"),
    [
        ("Try again in 6hr 29min.", 23_340_000),
        ("Resets in 1 hour and 5 minutes", 3_900_000),
        ("retry after 20 milliseconds", 20),
        ("请在2分钟后重试", 120_000),
        ("Try again in 3 months", None),
        ("Gave up after 30 seconds", None),
        ({"details": [{"retryDelay": {"seconds": 4}}]}, 4000),
        ({"error": {"resets_at": NEW_YEAR_2030_MS // 1000 + 90}}, 90_000),
        ({"error": {"resets_in_seconds": True}}, None),
        ({"error": {"resets_in_seconds": float("nan")}}, None),
    ],
)
def test_a_hint_in_the_body(body, wait_ms):
    assert hint(body=body) == wait_ms


def test_the_first_usable_hint_wins():
    body = {"retry_after": 3, "message": "retry in 4s"}
    assert hint({"retry-after-ms": "bad", "retry-after": "2"}, body) == 2000
    assert hint({"retry-after": "bad"}, body) == 3000
