"""Which failures the real harness retries, and what its user is told."""

import itertools
import json
import socket
import time
from pathlib import Path

import pytest

from dsh_lifeline.adapters.demo.replies import (
    HttpError,
    Raw,
    Say,
    anthropic_stream,
    openai_stream,
)
from support.embedding import KEY
from support.harness import entries_of, in_background, is_old_harness, retries, until
from support.proxy import proxy_that_answers
from support.routes import SSE, use_pi_ai

pytestmark = pytest.mark.dsh

CASES = json.loads((Path(__file__).parents[1] / "cases/retry_decisions.json").read_bytes())
NO_BUILT_IN_RETRY = {
    "id": "llm-deepseek",
    "config": {"retryPolicy": {"mode": "normal", "maxRetries": 0}},
}
ALWAYS = {"id": "llm-deepseek", "config": {"retryPolicy": {"mode": "always"}}}
QUICK = {"maxDelayMs": 1000}
NO_CAPSULES = {"triggerOnTurnFailure": False, "triggerOnAgentError": False}


def stopped_with(reason, stream):
    usual = '"end_turn"' if stream is anthropic_stream else '"stop"'
    return Raw(200, "".join(stream(Say("I cannot"), "c")).replace(usual, f'"{reason}"'), SSE)


def ending(events):
    return next(e["data"]["reason"] for e in reversed(events) if e["type"] == "turn/end")


def lines_of_ours(text):
    return [line for line in text.splitlines() if " request (route " in line]


def first_decision(stage, harness, session, case):
    """The class of what the harness does with this reply, or None if it does not ask."""
    body = case["body"] if isinstance(case["body"], str) else json.dumps(case["body"])
    stage.provider.otherwise = lambda _: Raw(case["status"], body, case["headers"])
    asked = len(stage.provider.request_times)
    error = ending(stage.turn(harness, session).events)["error"]
    if len(stage.provider.request_times) == asked:
        return None
    if error["code"] == "CONTEXT_WINDOW_EXCEEDED":
        return "stop"
    line = until(lambda: [x for x in harness.client._stderr_lines if f"session {session})" in x])
    if "maxRetries" in line[0]:
        return "retry a few times" if "INCONCLUSIVE" in line[0] else "retry"
    return "quota" if error["code"] == "QUOTA" else "stop"


@pytest.mark.parametrize("api", [None, "openai-completions"])
def test_every_labelled_reply_gets_the_decision_that_it_gets_in_python(stage, api):
    if api and is_old_harness():
        pytest.skip("its llm-pi-ai drops a body that has no `error` object")
    # With a budget of 0, what would be retried ends at once too, and its line says so.
    settings = {"reconnect": {"maxRetries": 0}, "capsule": NO_CAPSULES}
    stage.configure(**settings)
    # Node's `fetch` makes a bare network error of a 407.
    cases = [case for case in CASES if (case["status"] or 0) >= 400 and case["status"] != 407]
    if api:  # `llm-pi-ai` passes on no header
        cases = [case for case in cases if not (case["headers"] and "header" in case["id"])]
    options, decided = use_pi_ai(stage, api, **settings) if api else {}, {}
    numbers = itertools.count()
    while len(decided) < len(cases):
        with stage.harness(**options) as harness:
            for case in cases[len(decided) :]:
                session = f"s{next(numbers)}"
                if not (decision := first_decision(stage, harness, session, case)):
                    break  # an earlier case's Retry-After holds the route of this harness
                decided[case["id"]] = decision
    expected = {case["id"]: case["expect"].partition(" after ")[0] for case in cases}
    assert decided == expected


@pytest.mark.parametrize(
    ("api", "reply"),
    [
        (None, stopped_with("refusal", anthropic_stream)),
        ("anthropic-messages", stopped_with("refusal", anthropic_stream)),
        ("openai-completions", stopped_with("content_filter", openai_stream)),
        ("openai-completions", HttpError(500, "Jinja Exception: roles must alternate")),
        ("openai-completions", Raw(404, "")),
        (None, Raw(500, '{"error": "model requires more system memory than is available"}')),
        (None, Raw(404, "404 page not found")),
    ],
)
def test_what_cannot_succeed_is_sent_once(stage, provider, api, reply):
    if is_old_harness() and api is None and reply.status == 200:
        reply = stopped_with("content_filter", openai_stream)
    provider.otherwise = lambda _: reply
    with stage.harness(**use_pi_ai(stage, api) if api else {}) as harness:
        result = stage.turn(harness)

    assert (result.finish_reason, len(provider.request_times)) == ("error", 1)
    assert ending(result.events)["error"]["code"] == "INVALID_REQUEST"
    stage.wait_for_exit()
    stage.assert_session_opens()


@pytest.mark.skipif(is_old_harness(), reason="it has no accounts")
def test_a_signed_out_account_ends_the_turn_with_the_code_that_prompts_for_sign_in(stage):
    with stage.harness(provider="deepseek-account") as harness:
        result = stage.turn(harness)
    stage.wait_for_exit()

    assert ending(result.events)["error"]["code"] == "ACCOUNT_SIGN_IN_REQUIRED"
    assert retries(result.events) == []
    assert b"Sign in again" in entries_of(*stage.capsules())["diagnosis.md"]


def test_an_empty_balance_sent_as_401_gets_the_advice_to_refill(stage, provider):
    provider.script.append(HttpError(401, "Insufficient balance."))

    assert ending(stage.run().events)["error"]["code"] == "QUOTA"
    assert b"Refill it" in entries_of(*stage.capsules())["diagnosis.md"]


@pytest.mark.parametrize("api", [None, "openai-completions"])
def test_throttles_in_disguise_are_waited_out(stage, provider, api):
    provider.script += [
        HttpError(403, "You have reached your concurrent request limit."),
        *[HttpError(429, "Concurrency limit of 3 exceeded. Please top up your balance.")] * 2,
        HttpError(429, "Limit reached on tokens per day (TPD). Please try again in 1.2s."),
    ]
    stage.configure(reconnect=QUICK)
    with stage.harness(**use_pi_ai(stage, api, reconnect=QUICK) if api else {}) as harness:
        assert stage.turn(harness).finish_reason == "completed"
    assert [data["delayMs"] for data in retries(stage.events)] == [1000, 1000, 1200]


def test_an_inconclusive_reply_is_retried_three_times(stage, provider):
    stage.configure(reconnect=QUICK)
    provider.otherwise = lambda _: Raw(403, "<html><title>Just a moment...</title></html>")

    assert stage.run().finish_reason == "error"
    assert len(provider.request_times) == 4
    assert "gave up after 3 retries" in lines_of_ours(stage.stderr)[-1]
    stage.assert_session_opens()


def test_a_retry_after_that_is_a_unix_time_is_waited_for(stage, provider):
    def limited(_):
        provider.otherwise = lambda _: Say("Done.")
        return HttpError(429, "Slow down", {"Retry-After": str(int(time.time()) + 4)})

    provider.otherwise = limited
    assert stage.run().finish_reason == "completed"
    [retry] = retries(stage.events)
    assert 1000 <= retry["delayMs"] <= 4000


@pytest.mark.parametrize("policy", [{}, {"built_in": ALWAYS}], ids=["normal", "always"])
def test_a_rule_bounds_all_tries_whatever_the_providers_policy(stage, provider, policy):
    rule = {"name": "billed", "code": "EMPTY_RESPONSE", "action": "retry", "times": 2}
    stage.configure(reconnect=QUICK | {"retryRules": [rule]}, **policy)
    provider.otherwise = lambda _: Say("")

    assert stage.run().finish_reason == "error"
    assert len(provider.request_times) == 3
    assert 'rule 1 "billed" of retryRules' in lines_of_ours(stage.stderr)[-1]
    assert b'rule 1 \\"billed\\"' in entries_of(*stage.capsules())["retries.json"]
    stage.assert_session_opens()


def test_each_wait_of_a_headless_run_gets_one_redacted_line(make_stage, provider):
    stage = make_stage("headless")
    stage.configure(built_in=NO_BUILT_IN_RETRY)
    provider.script += [HttpError(503, f"Down.\n\x1b[2JKey {KEY}"), HttpError(529, "Overloaded")]
    done = stage.headless()

    first, second = lines_of_ours(done.stderr)
    assert (done.returncode, done.stdout.strip()) == (0, "Done.")
    assert "SERVER 503; retry 1 in 1 s: Down.\\n\\x1b[2JKey [REDACTED" in first
    assert "SERVER 529; retry 2 in 2 s: Overloaded" in second


def test_only_a_route_that_has_never_succeeded_gets_the_advice_to_check_it(stage, provider):
    stage.configure(built_in=NO_BUILT_IN_RETRY)
    provider.script += [HttpError(502), Say("Back."), HttpError(502)]
    with stage.harness() as harness:
        stage.turn(harness)
        stage.turn(harness, "s2")

    lines = lines_of_ours("\n".join(harness.client._stderr_lines))
    assert ["check the address, proxy and certificate" in line for line in lines] == [True, False]


def test_the_line_for_a_closed_port_names_the_networks_error(stage):
    stage.configure(built_in=NO_BUILT_IN_RETRY)
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        stage.env["DEEPSEEK_BASE_URL"] = f"http://127.0.0.1:{bound.getsockname()[1]}"
        with stage.harness() as harness:
            in_background(stage.turn, harness)
            lines = until(lambda: lines_of_ours("\n".join(list(harness.client._stderr_lines))))

    assert "ECONNREFUSED" in lines[0]


@pytest.mark.parametrize("status", [407, 403])
def test_a_proxys_refusal_ends_the_turn(stage, status):
    with proxy_that_answers(status) as proxy:
        # Only the proxy is contacted. DSH would bypass it for an address on loopback.
        stage.env |= {"DEEPSEEK_BASE_URL": "https://provider.invalid", "HTTPS_PROXY": proxy}
        stage.env["https_proxy"] = proxy
        result = stage.run()

    assert (ending(result.events)["error"]["code"], retries(result.events)) == ("AUTH", [])


@pytest.mark.parametrize(
    "error", ['"Jinja Exception: bad role"', '{"msg": "bad role", "code": "content_filter"}']
)
def test_the_capsule_has_the_providers_words_where_the_harness_drops_them(stage, provider, error):
    provider.script.append(Raw(500, f'{{"error": {error}}}'))
    stage.run()

    diagnosis = entries_of(*stage.capsules())["diagnosis.md"].decode()
    assert "bad role" in diagnosis
    assert "sending it again cannot help" in diagnosis
