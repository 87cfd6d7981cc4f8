"""A capsule holds what explains its failure, and gives advice that fits it."""

import asyncio
import errno
import json
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline import FailureCapsules, ModelFailure, Reconnect, events
from support.command_line import run, run_json
from support.embedding import Capsules, Model, outage, settle


def tool_failure(text, code=None):
    rig = Capsules()
    message = {"isError": True, "content": [{"type": "text", "text": text}]}
    rig.session.record(
        {"type": "tool/result", "data": {"message": message, "error": {"code": code}}}
    )
    [capsule] = rig.written()
    return capsule


@pytest.mark.parametrize("lines", [2000, 200_000])
def test_long_output_keeps_both_ends_everywhere(lines):
    capsule = tool_failure("Building\n" + "compiled a file\n" * lines + "error: out of memory")
    assert capsule["failure.json"]["summary"] == "Tool failed: error: out of memory"
    for entry in ("timeline.jsonl", "diagnosis.md"):
        assert "Building" in str(capsule[entry])
        assert str(capsule[entry]).count("out of memory") == 1


@pytest.mark.parametrize(
    ("text", "code", "advice"),
    [
        ('Error: old_string was not found in "a.py"', "FS_EDIT_NOT_FOUND", "text to replace"),
        ('Error: cannot read "a.py"', "FS_NOT_FOUND", "Check the path"),
        ('Error: the user rejected tool "bash"', None, "did not allow"),
        (
            'Error: tool "bash" requires approval, but no channel is available',
            None,
            "did not allow",
        ),
        ("Blocked by the security policy", None, "did not allow"),
        ('Error: Auto review rejected tool "bash"', "AUTO_REVIEW_DENIED", "did not allow"),
        ("Error: the server rejected the upload", None, "repeat the call by hand"),
    ],
)
def test_advice_for_a_tool_error(text, code, advice):
    assert advice in tool_failure(text, code)["diagnosis.md"]


@pytest.mark.parametrize(
    ("limit", "advice"),
    [
        ({"max_retries": 2}, "budget ended this turn while the provider was still failing: `maxRe"),
        ({"max_elapsed_ms": 5000}, "still failing: `maxElapsedMs`"),
        ({"retry_rules": [{"code": "SERVER", "action": "stop"}]}, "your `retryRules` ended"),
    ],
)
def test_a_turn_that_a_setting_ended_says_so(limit, advice):
    rig = Capsules()
    ask = Reconnect(clock=rig.clock, capsules=rig.capsules, **limit)(Model(*outage(9)).ask)
    with pytest.raises(ModelFailure), rig.session.turn():
        ask()
    assert advice in rig.written()[0]["diagnosis.md"]


def test_replay_of_an_embedded_capsule_does_not_speak_of_dsh(tmp_path):
    with FailureCapsules() as capsules, suppress(ModelFailure), capsules.session(cwd=tmp_path):
        Reconnect(capsules=capsules)(Model(ModelFailure("AUTH", "no")).ask)()
    output = run("replay", *capsules.paths).stdout
    assert "AUTH is permanent" in output
    assert "DSH" not in output


def test_an_outage_gives_one_stalled_capsule_for_each_route_and_the_next_outage_another():
    rig = Capsules(stalled_after_ms=20_000)
    reconnect = Reconnect(clock=rig.clock, capsules=rig.capsules)

    async def agent(route, until_ms):
        async with rig.capsules.session():
            async for attempt in reconnect.route(route):
                with attempt:
                    if rig.clock.monotonic_ms() < until_ms:
                        raise ModelFailure("SERVER", "down")

    async def night():
        for routes in (["a"] * 30 + ["b"] * 5, ["a"]):
            until_ms = rig.clock.monotonic_ms() + 60_000
            await asyncio.gather(*(agent(route, until_ms) for route in routes))
            await settle()

    asyncio.run(night())
    assert [
        (each["runtime.json"]["target"]["route"], each["failure.json"]["summary"])
        for each in rig.written()
    ] == [
        ("a", "Still retrying after 20 s, with 30 requests waiting (SERVER): down"),
        ("b", "Still retrying after 20 s, with 5 requests waiting (SERVER): down"),
        ("a", "Still retrying after 20 s (SERVER): down"),
    ]


def test_every_view_has_the_request_and_counts_what_was_left_out(tmp_path):
    with (
        FailureCapsules() as capsules,
        suppress(KeyError),
        capsules.session(cwd=tmp_path) as session,
    ):
        session.record(events.UserMessage("Rename the billing module."))
        for _ in range(100):
            with session.tool_call("read"):
                pass
        raise KeyError
    run("show", *capsules.paths, "--html", tmp_path / "page.html")
    for view in (run("show", *capsules.paths).stdout, (tmp_path / "page.html").read_text()):
        assert view.count("Rename the billing module.") >= 2
        assert "left out, as older or as bookkeeping: 121" in view


texts = st.builds(
    lambda piece, count: piece * count,
    st.sampled_from(["word ", "\n", "x", "\0", "\ud800", "错误", '{"a":[', "`", "password: "]),
    st.sampled_from([0, 1, 3000, 500_000]),
)


@settings(max_examples=25, deadline=None)
@given(st.lists(texts, min_size=6, max_size=6), st.sampled_from([0, 1, 40]))
def test_whatever_is_written_can_be_read(parts, members):
    message, note, name, code, said, session_id = parts
    error = type(f"Odd{name[:9000]!a}", (Exception,), {"code": code})(message)
    error.add_note(note)
    if members:
        error = ExceptionGroup(message, [error] * members)
    with tempfile.TemporaryDirectory() as folder, FailureCapsules(capture_git=False) as capsules:
        session = capsules.session(session_id[:9000], cwd=folder)
        with suppress(Exception), session.turn(), session.tool_call(name, {code: said}):
            session.record(events.UserMessage(said))
            raise error
        [path] = capsules.paths
        assert run_json("show", path)["failure"]["kind"] == "tool-error"
        assert run("verify", path).exit_code in (0, 1)
        assert path.name in run("list", Path(path).parent, "--json").stdout


def escaping(block, error):
    rig = Capsules()
    with suppress(type(error)), block(rig.session):
        raise error
    [capsule] = rig.written()
    return capsule


@pytest.mark.parametrize(
    "error",
    [TimeoutError("waiting for the lock"), ConnectionRefusedError(errno.ECONNREFUSED, "refused")],
)
def test_a_timeout_with_no_sign_of_a_model_request_is_not_blamed_on_the_provider(error):
    capsule = escaping(lambda session: session.turn(), error)
    assert capsule["retries.json"]["attempts"] == []
    assert "provider" not in capsule["diagnosis.md"]


@pytest.mark.parametrize(("path", "attempts"), [("/repos/shop", 0), ("/v1/chat/completions", 1)])
def test_nor_is_the_status_of_another_service(path, attempts):
    error = Exception("unavailable")
    error.status_code, error.request = 503, SimpleNamespace(url=f"https://a.example{path}")
    capsule = escaping(lambda session: session.turn(), error)
    assert len(capsule["retries.json"]["attempts"]) == attempts


def test_the_model_of_a_very_long_request_is_named():
    body = json.dumps({"messages": ['"model": "quoted" ' * 2**18], "model": "big-1"})
    error = ModelFailure("CONTEXT_WINDOW_EXCEEDED", "too long")
    error.request = SimpleNamespace(url="https://a.example", headers={}, body=body)
    assert "Model: big-1" in escaping(lambda session: session.turn(), error)["diagnosis.md"]


def test_a_budget_that_ends_a_request_inside_a_tool_is_named():
    rig = Capsules()
    ask = Reconnect(capsules=rig.capsules, clock=rig.clock, max_retries=1)(Model(*outage(2)).ask)
    with suppress(ModelFailure), rig.session.tool_call("subagent"):
        ask()
    assert "A retry budget ended" in rig.written()[0]["diagnosis.md"]


def test_the_output_of_a_failed_process_is_kept():
    error = subprocess.CalledProcessError(2, "make", b"building a.c\n", b"a.c:1:1: error: no x\n")
    capsule = escaping(lambda session: session.tool_call("build"), error)
    assert capsule["failure.json"]["summary"].endswith(": a.c:1:1: error: no x")
    assert "building a.c" in str(capsule["timeline.jsonl"])


@pytest.mark.parametrize("wrapped", [False, True])
def test_unless_its_command_prints_secrets(wrapped):
    error = cause = subprocess.CalledProcessError(1, "sh", b"ERROR=first\n", b"TWO=second\n")
    if wrapped:
        error = ExceptionGroup("the tool failed", [cause])
    capsule = escaping(lambda s: s.tool_call("bash", {"command": "cat .env; cat .env >&2"}), error)
    assert "=first" not in str(capsule)
    assert "=second" not in str(capsule)


def test_a_result_that_was_set_before_the_error_is_kept():
    rig = Capsules()
    with suppress(KeyError), rig.session.tool_call("build") as call:
        call.result = "half of it was built"
        raise KeyError
    assert "half of it was built" in str(rig.written()[0]["timeline.jsonl"])


def test_a_group_is_summed_up_by_its_first_error():
    group = ExceptionGroup("tasks", [ExceptionGroup("inner", [OSError("disk full")]), KeyError(7)])
    capsule = escaping(lambda session: session.turn(), group)
    assert capsule["failure.json"]["summary"].endswith("OSError: disk full")
    assert "OSError: disk full\nKeyError: 7" in capsule["diagnosis.md"]
