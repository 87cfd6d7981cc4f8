import json

import pytest

from support.command_line import packed, refusal, run, run_json
from support.session_logs import Log
from support.stored_capsules import original_capsule

BUILT_IN = '["normal",5]'


@pytest.fixture
def replay(tmp_path):
    def replay(source, **settings):
        path = source.write(tmp_path) if isinstance(source, Log) else source
        (tmp_path / "c.yml").write_text(json.dumps(settings))
        return run_json("replay", path, "--config", tmp_path / "c.yml")["decisions"]

    return replay


@pytest.fixture
def outage(tmp_path):
    log = Log(tmp_path).start().retry(1, 5, policy=BUILT_IN).retry(1, 1000).retry(2, 2000)
    log.retry(3, 9000, "RATE_LIMIT", providerRetryAfterMs=9000).retry(4, 8000)
    return log.end("error", code="QUOTA", message="Insufficient Balance")


def actions(decisions):
    return [each["waitMs"] if each["action"] == "retry" else each["action"] for each in decisions]


def test_the_same_settings_give_what_happened(replay, outage):
    decisions = replay(outage)
    assert actions(decisions) == ["provider", 1000, 2000, 9000, 8000, "give-up"]
    assert not any(each["differs"] for each in decisions)


@pytest.mark.parametrize(
    ("settings", "expected", "why"),
    [
        ({"retryQuota": True}, [1000, 2000, 9000, 8000, 16000], "retryQuota is on"),
        ({"maxDelayMs": 1000}, [1000, 1000, 9000, 1000, "give-up"], "retryQuota is off"),
        ({"maxRetries": 2}, [1000, 2000, "give-up", *["not-reached"] * 2], "maxRetries of 2"),
        ({"maxElapsedMs": 13_000}, [1000, 2000, 9000, "give-up", "not-reached"], "maxElapsedMs"),
        (
            {"maxElapsedMs": 13_000, "maxDelayMs": 1000},
            [1000, 1000, 9000, 1000, "give-up"],
            "retryQuota is off",
        ),
    ],
)
def test_other_settings_give_other_decisions_and_why(replay, outage, settings, expected, why):
    decisions = replay(outage, **settings)
    assert actions(decisions) == ["provider", *expected]
    assert any(why in each["reason"] for each in decisions)


@pytest.mark.parametrize(
    ("after_ms", "expected", "wait_ms"),
    [
        (2500, [1000, "fall-back", *["not-reached"] * 4], 1500),
        (600_000, [1000, 2000, 4000, 9000, 16_000, "fall-back"], 0),
    ],
)
def test_a_request_is_followed_up_to_its_move(replay, outage, after_ms, expected, wait_ms):
    fallbacks = [{"provider": "spare", "model": "m2"}]
    decisions = replay(outage, fallbacks=fallbacks, fallbackAfterMs=after_ms)
    assert actions(decisions) == expected
    move = decisions[expected.index("fall-back")]
    assert move["waitMs"] == pytest.approx(wait_ms, abs=100)
    assert (move["differs"], move["reason"].endswith("moves to spare/m2")) == (True, True)


def test_each_request_starts_afresh(replay, tmp_path):
    log = Log(tmp_path).start().retry(1, 1000).say("Back.").next_step().retry(1, 1000).say("Back.")
    log.next_step().end("error", code="SERVER").start().end("error", code="UNKNOWN")
    assert actions(replay(log, maxRetries=1)) == [1000, 1000, 1000]


def test_the_providers_retry_of_another_class_ends_an_unknown_streak(replay, tmp_path):
    log = Log(tmp_path).start().retry(1, 1000, "ODD").retry(1, 5, policy=BUILT_IN)
    log.retry(2, 2000, "ODD").retry(3, 4000, "ODD")
    decisions = replay(log, retryUnknown=False, unknownMaxRetries=1)
    assert actions(decisions) == [1000, "provider", 2000, "give-up"]


@pytest.mark.parametrize("events", [80, 7, 1])
def test_a_capsule_replays_like_its_log_however_short_its_timeline(
    replay, outage, tmp_path, events
):
    (tmp_path / "short.yml").write_text(f"maxEvents: {events}")
    (capsule,) = packed(outage.write(tmp_path), "--config", tmp_path / "short.yml")
    assert actions(replay(capsule, retryQuota=True)) == [
        "provider",
        1000,
        2000,
        9000,
        8000,
        16000,
    ]


def test_an_original_capsule_replays_from_its_timeline(replay, outage, tmp_path):
    capsule = original_capsule(tmp_path / "a.zip", outage, kind="turn-error")
    assert actions(replay(capsule)) == actions(replay(outage))


def test_the_table_marks_what_would_change(outage, tmp_path):
    (tmp_path / "c.yml").write_text("retryQuota: true")
    lines = run("replay", outage.write(tmp_path), "--config", tmp_path / "c.yml").stdout.split("\n")
    (marked,) = (" ".join(line.split()) for line in lines if line.startswith("*"))
    assert "QUOTA give up retry in 16 s" in marked
    assert lines[-2] == "6 failed model requests; 1 would go otherwise (*)."


def test_other_files_are_refused(tmp_path):
    (tmp_path / "notes").write_text("hello")
    assert "not a DSH session log" in refusal("replay", tmp_path / "notes")
