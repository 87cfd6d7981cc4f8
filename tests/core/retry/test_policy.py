import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.core.failure import Failure
from dsh_lifeline.core.retry.classes import DESCRIPTIONS, class_of
from dsh_lifeline.core.retry.policy import Action, Bound, FailureCounts, decide, matching_rule
from dsh_lifeline.core.settings import RetrySettings
from dsh_lifeline.core.settings.files import parse_settings
from support import retry_cases as cases


def verdict(code, retry=1, streak=0, elapsed_ms=0, **settings):
    failure, counts = Failure(code), FailureCounts(streak=streak)
    return decide(failure, RetrySettings(**settings), counts, retry=retry, elapsed_ms=elapsed_ms)


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (cases.TRANSIENT, "transient"),
        (cases.MODEL_MISSING, "model missing"),
        (["QUOTA"], "quota"),
        (cases.PERMANENT, "permanent"),
        (cases.UNKNOWN, "unknown"),
    ],
)
def test_classes(codes, expected):
    assert {code: class_of(Failure(code)) for code in codes} == dict.fromkeys(codes, expected)


@pytest.mark.parametrize("message", ["Model gpt-9 not found", "模型不存在"])
def test_only_the_catch_all_code_is_read_for_a_missing_model(message):
    assert class_of(Failure("PI_AI_ERROR", message)) == "model missing"
    assert class_of(Failure("AUTH", message)) == "permanent"


def test_quota_needs_its_switch():
    assert verdict("QUOTA").action is Action.DECLINED
    assert verdict("QUOTA", retry_quota=True).action is Action.RETRY


def test_budgets_allow_their_own_value_and_no_more():
    assert verdict("SERVER", retry=3, max_retries=3).action is Action.RETRY
    assert verdict("SERVER", retry=4, max_retries=3).action is Action.EXHAUSTED
    assert verdict("SERVER", max_retries=0).action is Action.EXHAUSTED
    assert verdict("SERVER", elapsed_ms=500, max_elapsed_ms=500).action is Action.RETRY
    assert verdict("SERVER", elapsed_ms=501, max_elapsed_ms=500).action is Action.EXHAUSTED


def test_limit_is_the_highest_retry_number_now_allowed():
    assert verdict("SERVER", retry_unknown=False).limit is None
    assert verdict("AUTH", max_retries=9).limit is None
    assert verdict("SERVER", max_retries=9).limit == 9
    assert verdict("UNKNOWN", retry=6, streak=1, retry_unknown=False).limit == 8
    assert verdict("UNKNOWN", retry=6, streak=1, retry_unknown=False, max_retries=7).limit == 7


@pytest.mark.parametrize(
    ("given_verdict", "words"),
    [
        (verdict("SERVER"), "SERVER is transient"),
        (verdict("AUTH"), "AUTH is permanent"),
        (verdict("NO_MODEL"), "missing model"),
        (verdict("QUOTA"), "retryQuota is off"),
        (verdict("QUOTA", retry_quota=True), "retryQuota is on"),
        (verdict("UNKNOWN"), "retryUnknown is on"),
        (verdict("UNKNOWN", streak=2, retry_unknown=False), "is unknown: 2 of at most 3"),
        (verdict("UNKNOWN", streak=4, retry_unknown=False), "unknownMaxRetries of 3"),
        (verdict("SERVER", max_retries=0), "maxRetries of 0"),
        (verdict("SERVER", elapsed_ms=9, max_elapsed_ms=5), "maxElapsedMs of 5"),
    ],
)
def test_reason_names_the_rule(given_verdict, words):
    assert words in given_verdict.reason


def test_reason_ends_with_the_evidence_if_there_is_any():
    failure = Failure("SERVER", reason="status 503")
    reason = decide(failure, RetrySettings(), FailureCounts(), retry=1, elapsed_ms=0).reason
    assert reason == "SERVER is transient (status 503)"
    assert verdict("SERVER").reason == "SERVER is transient"


@given(st.sampled_from(cases.PERMANENT), cases.retry_settings, st.integers(1, 20))
def test_no_setting_retries_a_permanent_failure(code, settings, retry):
    judged = decide(Failure(code), settings, FailureCounts(), retry=retry, elapsed_ms=retry * 1e5)
    assert judged.action is Action.DECLINED


@given(st.sampled_from(cases.TRANSIENT + cases.MODEL_MISSING + cases.UNKNOWN), st.integers(1))
def test_defaults_set_no_limit(code, count):
    judged = verdict(code, retry=count, streak=count, elapsed_ms=count)
    assert (judged.action, judged.limit) == (Action.RETRY, None)


@given(st.integers(0, 100), st.integers(1, 102))
def test_unknown_streak_respects_its_bound(bound, streak):
    judged = verdict("UNKNOWN", streak, streak, retry_unknown=False, unknown_max_retries=bound)
    assert judged.action is (Action.RETRY if streak <= bound else Action.EXHAUSTED)


def test_an_inconclusive_failure_gets_three_retries_whatever_retry_unknown_says():
    decisions = [
        verdict("INCONCLUSIVE", retry=n, streak=n, unknown_max_retries=9) for n in (1, 3, 4)
    ]
    assert [(each.action, each.limit) for each in decisions] == [
        (Action.RETRY, 3),
        (Action.RETRY, 3),
        (Action.EXHAUSTED, None),
    ]
    assert "may be transient, and has used up its 3 retries" in decisions[-1].reason
    assert class_of(Failure("INCONCLUSIVE")) == "inconclusive"


def test_the_counts_start_from_nothing_and_no_rule_matches_by_default():
    assert FailureCounts() == FailureCounts(None, 0, {})
    assert matching_rule(Failure("SERVER"), RetrySettings()) is None


def test_each_class_has_words_for_a_reason():
    assert list(DESCRIPTIONS.values()) == [
        "transient",
        "a missing model",
        "a used-up balance or quota",
        "permanent",
        "not clearly transient",
        "unknown",
    ]


RULES = [{"code": "TIMEOUT", "action": "stop"}, {"code": "SERVER", "action": "retry", "times": 3}]


@pytest.mark.parametrize(
    ("failure", "settings", "bound"),
    [
        (Failure("SERVER"), {}, None),
        (Failure("AUTH"), {"maxRetries": 3}, None),
        (Failure("SERVER"), {"maxRetries": 3}, Bound("maxRetries", 3)),
        (Failure("SERVER"), {"maxElapsedMs": 5000}, Bound("maxElapsedMs", 5000)),
        (
            Failure("ODD"),
            {"retryUnknown": False, "unknownMaxRetries": 2},
            Bound("unknownMaxRetries", 2),
        ),
        (Failure("TIMEOUT"), {"retryRules": RULES}, Bound("retryRules", 1)),
        (Failure("SERVER"), {"retryRules": RULES}, Bound("retryRules", 2)),
        (Failure("INCONCLUSIVE"), {}, Bound(None, 3)),
        (Failure("SERVER", may_be_billed=True), {}, Bound(None, 4)),
    ],
)
def test_an_ending_names_its_bound(failure, settings, bound):
    settings, counts = parse_settings(RetrySettings, settings), FailureCounts()
    for _ in range(5):
        counts = counts.including(failure, settings)
    assert decide(failure, settings, counts, retry=5, elapsed_ms=9000).bound == bound


@pytest.mark.parametrize(
    ("code", "billed", "action", "words"),
    [
        ("SERVER", 4, Action.RETRY, "is transient"),
        ("SERVER", 5, Action.EXHAUSTED, "5 unusable replies"),
        ("AUTH", 5, Action.DECLINED, "is permanent"),
    ],
)
def test_the_fifth_reply_that_may_be_billed_ends_the_retries(code, billed, action, words):
    counts = FailureCounts(billed=billed)
    decision = decide(Failure(code), RetrySettings(), counts, retry=1, elapsed_ms=0)
    assert decision.action is action
    assert words in decision.reason
