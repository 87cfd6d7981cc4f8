"""The failure that a rejected 200 is, and the error reply that stands for it in the end."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from .. import codes
from ..classify import classify_reply
from ..classify.text import shortened
from ..failure import Failure
from ..json_codec import as_object, dumps
from .checks import Check, Rejection, StreamCheck

_NO_EVIDENCE = ("UNKNOWN", "EMPTY_RESPONSE")
_STATUSES = {
    "ABORTED": 429,  # closed while it waited in the queue
    "AUTH": 401,
    "RATE_LIMIT": 429,
    "TIMEOUT": 504,
    **dict.fromkeys(codes.QUOTA, 429),
    **dict.fromkeys(codes.MODEL_MISSING, 404),
}


def rejected(rejection: Rejection, headers: Mapping[str, str], now_ms: int) -> Failure:
    """The classifier reads what the reply says. Where that tells nothing, our own code stands."""
    said = rejection.said
    failure = classify_reply(200, headers, said if rejection.code else {"error": said}, now_ms)
    if rejection.code is None:
        return failure
    is_silent = failure.message == "HTTP 200"
    message = rejection.problem if is_silent else f"{rejection.problem}: {failure.message}"
    if failure.code in _NO_EVIDENCE:
        failure = evolve(failure, code=rejection.code, reason="the check of a 200 rejected it")
    return evolve(failure, message=shortened(message))


def may_be_billed(check: Check, failure: Failure) -> bool:
    """Of a 200 that has failed (WIRE-7).

    A provider that turns away a stream after opening it has generated nothing, nor has one that
    falls silent.
    """
    if failure.code == "RATE_LIMIT":
        return False
    if check.progress.contents or check.rejection is None:
        return bool(check.progress.contents)
    return not (isinstance(check, StreamCheck) and check.rejection.code is None)


def error_reply(failure: Failure, rejection: Rejection | None, ending: str) -> tuple[int, bytes]:
    """A status and a body from which each SDK raises its usual error (WIRE-8)."""
    status = _STATUSES.get(failure.code, 400 if codes.is_permanent(failure.code) else 502)
    error: dict[str, Any] = {"code": status, "type": failure.code, "status": failure.code}
    if rejection and rejection.code is None:
        error |= as_object(rejection.said)
    error["message"] = f"{failure.message} (dsh-lifeline: {ending})"
    return status, dumps({"type": "error", "error": error})
