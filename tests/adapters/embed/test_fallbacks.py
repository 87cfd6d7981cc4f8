"""`first_of`, and through it the choice of route, on the manual clock."""

import asyncio
import logging

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline import ModelFailure, Reconnect, SettingsError, events
from support.embedding import Capsules, Retries, settle


class Routes:
    """Each route fails with the code that `faults` has for it, up to a time, and else answers."""

    def __init__(self, names="ab", **settings):
        self.retries = Retries(**settings)
        self.clock, self.faults, self.tries = self.retries.clock, {}, []
        self.functions = {name: self._function(name) for name in names}
        self.ask = self.retries.reconnect.first_of(self.functions)

    def fail(self, name, code="SERVER", until_s=float("inf"), hint_s=0):
        self.faults[name] = code, until_s, hint_s
        return self

    def _function(self, name):
        def ask():
            now_s = self.clock.monotonic_ms() / 1000
            self.tries.append((name, now_s))
            code, until_s, hint_s = self.faults.get(name, ("", 0, 0))
            if now_s < until_s:
                raise ModelFailure(code, retry_after_ms=hint_s * 1000)
            return name

        return ask


def test_a_request_moves_after_that_long_and_says_so(caplog):
    routes = Routes().fail("a")
    assert routes.ask() == "b"
    assert routes.tries == [*(("a", s) for s in (0, 1, 3, 7, 15)), ("b", 30)]
    [switch] = [each for each in routes.retries.events if isinstance(each, events.RouteSwitched)]
    assert (switch.previous, switch.route) == ("a", "b")
    assert caplog.messages[-1] == "model request (route a) goes to b"
    assert routes.retries.is_at_rest()


def test_a_short_outage_moves_nothing():
    routes = Routes().fail("a", until_s=10)
    assert [routes.ask(), routes.ask()] == ["a", "a"]
    assert "RouteSwitched" not in routes.retries.story


@pytest.mark.parametrize(
    ("code", "hint_s", "settings"),
    [
        ("QUOTA", 0, {}),
        ("QUOTA", 0, {"retry_quota": True}),
        ("MODEL_NOT_FOUND", 0, {}),
        ("RATE_LIMIT", 31, {}),
        ("SERVER", 31, {}),
        ("SERVER", 0, {"max_retries": 0}),
        ("SERVER", 0, {"fallback_after_ms": 0}),
    ],
)
def test_it_moves_at_once_when_waiting_is_of_no_use(code, hint_s, settings):
    routes = Routes(**settings).fail("a", code, hint_s=hint_s)
    assert (routes.ask(), routes.tries) == ("b", [("a", 0), ("b", 0)])


@pytest.mark.parametrize(
    "code", ["CONTENT_REFUSED", "INVALID_REQUEST", "CONTEXT_WINDOW_EXCEEDED", "AUTH", "ABORTED"]
)
def test_it_never_moves_for_what_is_wrong_with_the_request(code):
    routes = Routes(fallback_after_ms=0).fail("a", code)
    with pytest.raises(ModelFailure, match=code):
        routes.ask()
    assert routes.tries == [("a", 0)]


def test_new_requests_pass_a_primary_that_is_down_probe_it_with_backoff_and_return(caplog):
    routes = Routes().fail("a", "QUOTA", until_s=200)
    answers = []
    for _ in range(300):
        answers.append(routes.ask())
        routes.clock.advance(1000)
    probes_s = [at_s for name, at_s in routes.tries if name == "a"]
    assert probes_s[:11] == [0, 1, 3, 7, 15, 31, 63, 123, 183, 243, 244]
    assert answers == ["b"] * 243 + ["a"] * 57
    assert caplog.messages[-1] == "route a answers again, and requests return to it"


def test_no_probe_is_sent_before_the_primarys_retry_after():
    routes = Routes().fail("a", "SERVER", hint_s=100)
    for _ in range(150):
        routes.ask()
        routes.clock.advance(1000)
    assert [at_s for name, at_s in routes.tries if name == "a"] == [0, 100]


@pytest.mark.parametrize("back", "abc")
def test_when_all_are_down_it_takes_whichever_returns_first(back):
    routes = Routes("abc")
    for name in "abc":
        routes.fail(name, until_s=500 if name == back else 10_000)
    assert routes.ask() == back
    assert routes.clock.monotonic_ms() <= 560_000
    assert len(routes.tries) <= 3 * (7 + 560 / 60)
    assert routes.retries.is_at_rest()


@pytest.mark.parametrize(
    "code", ["AUTH", "INVALID_REQUEST", "CONTEXT_WINDOW_EXCEEDED", "QUOTA", "MODEL_NOT_FOUND"]
)
def test_a_misconfigured_fallback_is_reported_and_skipped(code, caplog):
    routes = Routes("abc").fail("a", until_s=100).fail("b", code).fail("c")
    assert routes.ask() == "a"
    assert [name for name, _ in routes.tries].count("b") == 1
    assert f"(route b) failed with {code}" in caplog.text


def test_any_exception_of_a_fallback_skips_it_and_the_primarys_is_the_callers(caplog):
    routes = Routes().fail("a", until_s=100)
    first_of, broken = routes.retries.reconnect.first_of, lambda: {}["key"]
    assert first_of(routes.functions | {"b": broken})() == "a"
    assert "(route b) failed with INVALID_CONFIG" in caplog.text
    assert "KeyError" in caplog.text
    with pytest.raises(KeyError):
        first_of(routes.functions | {"a": broken})()


def test_a_request_fails_only_when_every_route_is_out():
    routes = Routes().fail("a", "QUOTA").fail("b", "QUOTA")
    with pytest.raises(ModelFailure, match="QUOTA"):
        routes.ask()
    assert (len(routes.tries), routes.retries.is_at_rest()) == (2, True)


def test_the_time_budget_is_for_all_routes_together():
    routes = Routes(max_elapsed_ms=100_000).fail("a").fail("b")
    with pytest.raises(ModelFailure):
        routes.ask()
    assert 60_000 < routes.clock.monotonic_ms() <= 100_000


def test_what_an_inner_call_has_given_up_moves_on_without_another_try():
    routes = Routes(max_retries=1).fail("a")
    reconnect = routes.retries.reconnect
    inner = {name: reconnect.route(f"inner {name}")(f) for name, f in routes.functions.items()}
    assert reconnect.first_of(inner)() == "b"
    assert [name for name, _ in routes.tries] == ["a", "a", "b"]


def as_coroutine_function(function):
    async def ask():
        return function()

    return ask


@pytest.mark.parametrize("name", "ab")
def test_one_coroutine_function_makes_the_whole_asynchronous(name):
    routes = Routes().fail("a")
    functions = routes.functions | {name: as_coroutine_function(routes.functions[name])}
    assert asyncio.run(routes.retries.reconnect.first_of(functions)()) == "b"


@pytest.mark.parametrize("is_marked", [True, False], ids=["async def", "returns a coroutine"])
def test_it_works_in_asyncio(is_marked):
    routes = Routes().fail("a")
    functions = {name: as_coroutine_function(each) for name, each in routes.functions.items()}
    if not is_marked:
        functions = {name: lambda each=each: each() for name, each in functions.items()}
    ask = routes.retries.reconnect.first_of(functions)

    async def main():
        return [await ask(), await ask()]

    assert asyncio.run(main()) == ["b", "b"]
    assert routes.tries[-2:] == [("b", 30), ("b", 30)]


def test_a_stream_moves_only_before_its_first_item():
    routes = Routes(fallback_after_ms=0).fail("a", until_s=1)

    def stream(name):
        yield routes.functions[name]()
        raise ModelFailure("STREAM_CLOSED")

    ask, seen = routes.retries.reconnect.first_of({n: lambda n=n: stream(n) for n in "abc"}), []
    with pytest.raises(ModelFailure, match="STREAM_CLOSED"):
        seen.extend(ask())
    assert seen == ["b"]


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_a_wait_for_the_move_can_be_ended(how):
    routes = Routes(auto_advance=False).fail("a", hint_s=30)
    reconnect = routes.retries.reconnect
    ask = reconnect.first_of({n: as_coroutine_function(f) for n, f in routes.functions.items()})

    async def main():
        task = asyncio.create_task(ask())
        await settle()
        task.cancel() if how == "cancel" else reconnect.close()
        with pytest.raises(asyncio.CancelledError if how == "cancel" else ModelFailure):
            await task

    asyncio.run(main())
    assert (routes.tries, routes.retries.is_at_rest()) == ([("a", 0)], True)


def test_requests_in_the_queue_move_when_a_long_ban_begins(caplog):
    caplog.set_level(logging.ERROR, "dsh_lifeline")
    routes = Routes().fail("a", "RATE_LIMIT", hint_s=5)
    routes.clock.call_at(1000, lambda: routes.fail("a", "RATE_LIMIT", hint_s=3600))
    functions = {name: as_coroutine_function(each) for name, each in routes.functions.items()}
    ask = routes.retries.reconnect.first_of(functions)

    async def main():
        return await asyncio.gather(*(ask() for _ in range(10)))

    assert asyncio.run(main()) == ["b"] * 10
    assert routes.clock.monotonic_ms() < 10_000
    assert [name for name, _ in routes.tries].count("a") == 2


def test_each_attempt_names_its_route():
    packed = Capsules()
    routes = Routes(capsules=packed.capsules).fail("a", "QUOTA").fail("b", "AUTH")
    with pytest.raises(ModelFailure), packed.session.turn():
        routes.ask()
    attempts = packed.written()[0]["retries.json"]["attempts"]
    assert [each["target"]["route"] for each in attempts] == ["a", "b"]


FAULTS = st.tuples(
    st.sampled_from(
        ["SERVER", "RATE_LIMIT", "QUOTA", "AUTH", "MODEL_NOT_FOUND", "INVALID_REQUEST"]
    ),
    st.sampled_from([0, 5, 100, 10**6]),
    st.sampled_from([0, 0, 10, 200]),
)


@given(st.sampled_from([0, 5, 100, 700]), st.sampled_from([0, 10, 200]), FAULTS, FAULTS)
def test_no_fallback_turns_a_wait_that_would_recover_into_a_failure(until_s, hint_s, b, c):
    routes = Routes("abc").fail("a", "SERVER", until_s, hint_s).fail("b", *b).fail("c", *c)
    for _ in range(3):
        routes.ask()
    assert routes.clock.monotonic_ms() <= (until_s + hint_s + 61) * 1000
    assert routes.retries.is_at_rest()


@pytest.mark.parametrize(
    "entry",
    [
        {"api_key": "plum-tractor"},
        {"model": "m", "key": "plum-tractor"},
        {"model": "m", "base_url": "https://me:plum-tractor@example.org"},
        {"model": "m", "provider": "p", "apiKey": "plum-tractor"},
        {"model": "m", "base_url": "http://127.0.0.1:80a/v1"},
        {"model": "m", "api_key": "plum-tractor\u2026"},
        7,
    ],
)
def test_a_bad_entry_is_refused_without_showing_its_key(entry):
    with pytest.raises(
        SettingsError, match=r"fallbacks must be a list of models \(number 2"
    ) as bad:
        Reconnect(fallbacks=["fine", entry])
    assert "plum" not in str(bad.value)
