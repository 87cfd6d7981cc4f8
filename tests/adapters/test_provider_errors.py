"""`classify` on wrappers, groups and the standard library; `classify_response`; `ModelFailure`."""

import asyncio
import concurrent.futures
import errno
import http.client
import json
import pickle
import socket
import ssl
import subprocess
import sys
import time
import urllib.error
from email.utils import formatdate

import pytest

from dsh_lifeline.adapters.provider_errors import ModelFailure, classify, classify_response


def caused(error, cause):
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (ConnectionResetError(), "TRANSPORT"),
        (BrokenPipeError(), "TRANSPORT"),
        (socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution"), "TRANSPORT"),
        (OSError(errno.ENETUNREACH, "Network is unreachable"), "TRANSPORT"),
        (ssl.SSLEOFError(), "TRANSPORT"),
        (http.client.RemoteDisconnected(), "TRANSPORT"),
        (http.client.IncompleteRead(b""), "STREAM_CLOSED"),
        (caused(TimeoutError(), asyncio.CancelledError()), "TIMEOUT"),
        (urllib.error.URLError(TimeoutError()), "TIMEOUT"),
        (urllib.error.URLError(ssl.SSLCertVerificationError()), "AUTH"),
    ],
    ids=repr,
)
def test_a_network_error_alone_and_wrapped(error, code):
    wrapped = caused(RuntimeError("step failed"), caused(ValueError("call failed"), error))
    assert classify(error).code == code
    assert classify(error).message
    assert classify(wrapped) == classify(error)


@pytest.mark.parametrize(
    "error",
    [
        TypeError("rate limit"),
        KeyError("timeout"),
        RuntimeError("503 Service Unavailable"),
        FileNotFoundError(errno.ENOENT, "missing"),
        PermissionError(errno.EACCES, "denied"),
        OSError(errno.ENOSPC, "disk full"),
        urllib.error.URLError(FileNotFoundError()),
        json.JSONDecodeError("bad", "", 0),
        subprocess.TimeoutExpired("tool", 1),
        caused(TypeError(), ConnectionResetError()),
        caused(asyncio.CancelledError(), ConnectionResetError()),
        caused(concurrent.futures.CancelledError(), ConnectionResetError()),
        caused(KeyboardInterrupt(), TimeoutError()),
        ExceptionGroup("one is a bug", [ConnectionResetError(), KeyError()]),
        BaseExceptionGroup("one is an exit", [ConnectionResetError(), SystemExit()]),
    ],
    ids=repr,
)
def test_not_a_model_failure(error):
    assert classify(error) is None


def test_a_bug_in_an_error_handler_is_not_a_model_failure():
    def handle():
        try:
            raise ConnectionResetError
        except ConnectionResetError:
            int("not a number")

    with pytest.raises(ValueError, match="invalid literal") as raised:
        handle()
    assert classify(raised.value) is None


def test_a_group_waits_for_its_slowest_member_and_stops_for_a_permanent_one():
    slow = ModelFailure("RATE_LIMIT", retry_after_ms=9000)
    group = ExceptionGroup("outer", [TimeoutError(), ExceptionGroup("inner", [slow])])
    assert classify(caused(RuntimeError(), group)) == slow.failure
    members = [group, *map(ModelFailure, ["MODEL_NOT_FOUND", "QUOTA", "AUTH"])]
    assert classify(ExceptionGroup("", members)).code == "AUTH"


def test_a_cycle_of_causes_ends():
    wrapper, reset = RuntimeError(), ConnectionResetError()
    assert classify(caused(wrapper, wrapper)) is None
    assert classify(caused(reset, reset)).code == "TRANSPORT"


def test_an_exception_that_cannot_be_printed_is_still_classified():
    class UnprintableError(ConnectionError):
        def __str__(self):
            raise RuntimeError

    assert classify(UnprintableError()).code == "TRANSPORT"


def test_no_client_library_is_imported():
    clients = {"aiohttp", "anthropic", "httpx", "httpx2", "litellm", "openai", "requests"}
    script = "import sys, dsh_lifeline.adapters.provider_errors; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert clients.isdisjoint(loaded)


def test_a_date_without_a_date_header_counts_from_now():
    headers = {"retry-after": formatdate(time.time() + 3600, usegmt=True)}
    assert classify_response(429, headers, "").retry_after_ms == pytest.approx(
        3_600_000, abs=60_000
    )


def test_headers_may_be_a_list_of_pairs():
    assert classify_response(429, [("Retry-After", "7")], "").retry_after_ms == 7000


def test_a_broken_mapping_leaves_the_status():
    class Broken(dict):
        def items(self):
            raise RuntimeError

    assert classify_response(503, Broken(a=1), Broken(a=1)).code == "SERVER"


def test_a_model_failure_keeps_its_code_whatever_caused_it():
    error = ModelFailure("EMPTY_RESPONSE", "no text", status=200, retry_after_ms=1.5)
    failure = classify(caused(error, KeyError("choices")))
    assert (failure.code, failure.message) == ("EMPTY_RESPONSE", "no text")
    assert (failure.status, failure.retry_after_ms) == (200, 2)
    assert str(error) == "EMPTY_RESPONSE: no text"


def test_a_model_failure_survives_pickling():
    error = ModelFailure("MINE", status=500, retry_after_ms=7, request_id="r")
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.failure, str(copy)) == (error.failure, "MINE")
    assert copy.failure.message == "MINE"


@pytest.mark.parametrize("hint", [0, -1, float("nan"), float("inf"), True, "5"])
def test_a_model_failure_drops_a_nonsensical_hint(hint):
    assert ModelFailure("SERVER", retry_after_ms=hint).failure.retry_after_ms is None


def test_a_model_failure_needs_a_code():
    with pytest.raises(ValueError, match="code must be"):
        ModelFailure("")
