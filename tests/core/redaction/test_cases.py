"""Every example, as it is and as logs and patches carry it."""

import json
import random
import string

import pytest

from cases import leaks, more_leaks, more_leaks_fourth, more_leaks_second, more_leaks_third
from dsh_lifeline.core.redaction import RedactionContext, redact_text, secret_env_values

BATCHES = [leaks, more_leaks, more_leaks_second, more_leaks_third, more_leaks_fourth]
SEEDS = range(3)


def nested(depth, ensure_ascii=True):
    def wrap(text):
        for _ in range(depth):
            text = json.dumps({"text": text, "seq": 1}, ensure_ascii=ensure_ascii)
        return text

    return wrap


def as_diff(mark):
    return lambda text: "".join(f"{mark}{line}\n" for line in text.split("\n"))


WRAPPINGS = {
    "plain": str,
    "json": nested(1),
    "json-twice": nested(2, ensure_ascii=False),
    "json-thrice": nested(3),
    "added": as_diff("+"),
    "removed": as_diff("-"),
    "crlf": lambda text: f"{text}\n".replace("\n", "\r\n"),
}
each_batch = pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.__name__)
each_wrapping = pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)


def context_of(case):
    return RedactionContext(secret_env_values(case.get("env", {})), home=case.get("home"))


@each_batch
@each_wrapping
def test_secrets_are_removed_once_and_for_all(batch, wrap):
    leaked, unsettled = [], []
    for seed in SEEDS:
        for case in batch.cases(seed):
            output = redact_text(wrap(case["text"]), context_of(case))
            if leaks.leaked(case, output):
                leaked.append((case["id"], output))
            if redact_text(output, context_of(case)) != output:
                unsettled.append((case["id"], output))
    assert (leaked, unsettled) == ([], [])


@each_batch
@each_wrapping
def test_harmless_text_is_unchanged(batch, wrap):
    texts = [wrap(case["text"]) for seed in SEEDS for case in batch.benign(seed)]
    assert [redact_text(text) for text in texts] == texts


@each_batch
def test_json_stays_valid_at_every_depth(batch):
    for case in batch.cases(0):
        text = redact_text(nested(3)(case["text"]), context_of(case))
        for _ in range(3):
            outer = json.loads(text)
            assert outer["seq"] == 1
            text = outer["text"]
        if case["text"].startswith('{"') and case["text"].endswith("}"):
            assert len(json.loads(text)) == len(json.loads(case["text"]))


@each_batch
def test_neighbours_neither_hide_a_secret_nor_lose_evidence(batch):
    cases = [case for case in batch.cases(7) if not {"env", "home"} & set(case)]
    harmless = [case["text"] for case in leaks.benign(7)]
    output = redact_text("\n\n".join([*(case["text"] for case in cases), *harmless]))
    assert [case["id"] for case in cases if leaks.leaked(case, output)] == []
    assert [text for text in harmless if text not in output] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("postgres://app:{}@db:5432/app", "postgres://app:[REDACTED-1]@db:5432/app"),
        ("GET /a?token={}&page=2 403", "GET /a?token=[REDACTED-1]&page=2 403"),
        ("GET /a?token={}#top", "GET /a?token=[REDACTED-1]#top"),
        ("[Authorization: Bearer {},Host:a]", "[Authorization: Bearer [REDACTED-1],Host:a]"),
        ("Server=db;Password={};User=sa", "Server=db;Password=[REDACTED-1];User=sa"),
        ("Cookie: theme=dark; sid={}; a=b", "Cookie: theme=dark; sid=[REDACTED-1]; a=b"),
        ("Authorization: Bearer {}\nHost: a", "Authorization: Bearer [REDACTED-1]\nHost: a"),
        ("login(password='{}', tries=3)", "login(password='[REDACTED-1]', tries=3)"),
        ("密码：{}，请连接", "密码：[REDACTED-1]，请连接"),
        ("\ud800 password={}\0\udfff", "\ud800 password=[REDACTED-1]\0\udfff"),
    ],
)
def test_only_the_value_goes(text, expected):
    assert redact_text(text.format(leaks._Draw(0, "value").password())) == expected


def test_a_key_in_a_patch_keeps_its_lines():
    case = next(case for case in leaks.cases() if case["id"] == "private-key/diff-added")
    before, after = case["text"].splitlines(), redact_text(case["text"]).splitlines()
    assert after == [*before[:2], *["+[REDACTED-1]"] * (len(before) - 3), before[-1]]


def test_a_token_needs_no_digit():
    token = "".join(random.Random(0).sample(string.ascii_letters, 12))
    assert redact_text(f'--token "{token}"') == '--token "[REDACTED-1]"'
