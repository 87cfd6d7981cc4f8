"""`refine`. dsh_failures.json is what the real DSH reported for the labelled replies."""

import json
import timeit
from pathlib import Path

import pytest

from dsh_lifeline.core.classify import refine
from dsh_lifeline.core.failure import Failure

HERE = Path(__file__).parent
OBSERVED = json.loads((HERE / "dsh_failures.json").read_bytes())
CASES = {
    case["id"]: case
    for path in (HERE.parents[1] / "cases").glob("*provider_errors.json")
    for case in json.loads(path.read_bytes())
}
# The placeholder of the case files, and what DSH says when it could not read the body.
NO_EVIDENCE = ("x", "DeepSeek ", "SSE stream ended")
ONLY_A_404 = ("azure-wrong-path", "anthropic-404-file")


def reported(row):
    seen = row["failure"]
    return Failure(
        seen["code"], seen["message"], seen.get("status"), seen.get("providerRetryAfterMs")
    )


@pytest.mark.parametrize("row", OBSERVED, ids=lambda row: f"{row['dsh']}-{row['case']}")
def test_what_dsh_really_reports(row):
    failure, case = reported(row), CASES[row["case"]]
    allowed = [case["expect"], *case.get("also_ok", [])]
    if failure.code == "AUTH":
        allowed = ["AUTH"]
    elif failure.message.startswith(NO_EVIDENCE) or row["case"] in ONLY_A_404:
        allowed.append(failure.code)
    refined = refine(failure)
    assert refined.code in allowed, refined.reason
    assert failure.code in refined.reason
    assert (refined.message, refined.status) == (failure.message, failure.status)
    assert refine(refined) == refined


@pytest.mark.parametrize(
    ("code", "message", "refined"),
    [
        ("HTTP_402", "", "QUOTA"),
        ("HTTP_404", "", "HTTP_404"),
        ("HTTP_418", "", "HTTP_418"),
        ("HTTP_408", "", "TIMEOUT"),
        ("HTTP_422", "bad value: 'rate limit'", "INVALID_REQUEST"),
        ("HTTP_403", "Insufficient balance", "AUTH"),
        ("HTTP_", "", "HTTP_"),
        ("PI_AI_ERROR", "The model m does not exist", "MODEL_NOT_FOUND"),
        ("PI_AI_ERROR", "模型不存在", "MODEL_NOT_FOUND"),
        ("PI_AI_ERROR", "422 status code (no body)", "INVALID_REQUEST"),
        ("PI_AI_ERROR", "something odd", "PI_AI_ERROR"),
        ("UNKNOWN_MODEL", "model not found", "UNKNOWN_MODEL"),
        ("QUOTA", "Rate limit exceeded", "QUOTA"),
        ("TRANSPORT", "Service unavailable", "TRANSPORT"),
        ("INVALID_REQUEST", "Bad content: the server is overloaded", "INVALID_REQUEST"),
    ],
)
def test_specific_evidence_wins_and_otherwise_the_code_stands(code, message, refined):
    assert refine(Failure(code, message)).code == refined


@pytest.mark.parametrize(
    "code",
    [
        *("ABORTED", "ABORTED_BEFORE_DISPATCH", "AUTH", "INVALID_CREDENTIAL", "MISSING_CREDENTIAL"),
        *("INVALID_ARGS", "INVALID_REPLAY_STATE", "NO_ADAPTER", "NO_TOOL", "UNKNOWN_TOOL"),
        *("UNSUPPORTED_OPTION", "TOOL_OUTPUT_ERROR"),
    ],
)
def test_no_evidence_replaces_a_final_code(code):
    assert {refine(Failure(code, row["failure"]["message"], 429)).code for row in OBSERVED} == {
        code
    }


@pytest.mark.parametrize(("given", "wait_ms"), [(None, 1500), (-1, 1500), (9000, 9000)])
def test_a_hint_in_the_message_fills_in_for_dshs(given, wait_ms):
    failure = Failure("RATE_LIMIT", "Try again in 1.5s", 429, given, request_id="r")
    refined = refine(failure)
    assert (refined.retry_after_ms, refined.request_id) == (wait_ms, "r")


def test_it_takes_well_under_a_millisecond():
    failures = [reported(row) for row in OBSERVED]
    seconds = min(timeit.repeat(lambda: list(map(refine, failures)), number=1, repeat=5))
    assert seconds / len(failures) < 0.0005
