"""Classifies a whole reply: status, headers and body."""

from collections.abc import Mapping
from typing import Any

from .. import codes
from ..failure import Failure
from .body import Body, read_body
from .evidence import Evidence, gather
from .fallbacks import by_misleading_status, by_status, by_vague_evidence
from .hints import hint_in_headers, server_time_ms
from .rules import by_specific_evidence
from .text import shortened
from .verdict import Verdict

_MAX_HEADER_CHARS = 200
_REQUEST_ID_HEADERS = (
    "x-request-id",
    "request-id",
    "x-amzn-requestid",
    "apim-request-id",
    "x-oneapi-request-id",
    "cf-ray",
)
# Bedrock names the error in a header and gives only prose in the body.
_ERROR_TYPE_HEADERS = (":exception-type", "x-amzn-errortype")


def classify_reply(
    status: int | None, headers: Mapping[Any, Any] | None, body: object, now_ms: int
) -> Failure:
    """`body` is text, bytes or parsed JSON. `now_ms` is the Unix time, for hints that are dates."""
    fields = {_text(name).lower(): _text(value) for name, value in (headers or {}).items()}
    said = read_body(body)
    said.labels += [("type", fields[name]) for name in _ERROR_TYPE_HEADERS if name in fields]
    said.is_challenge = fields.get("cf-mitigated") == "challenge"
    now_ms = server_time_ms(fields, now_ms)
    header_hint = hint_in_headers(fields, now_ms)
    evidence = gather(status, said, header_hint, now_ms)
    code, reason = _judge(evidence, fields.get("x-should-retry", "").lower(), status)
    return Failure(
        code=code,
        message=_message(status, said),
        status=status,
        retry_after_ms=header_hint or evidence.body_hint_ms,
        request_id=request_id_in(fields, said.facts.get("requestid")),
        reason=reason,
    )


def by_all_evidence(evidence: Evidence) -> Verdict | None:
    return (
        by_specific_evidence(evidence)
        or by_misleading_status(evidence)
        or (by_status(evidence.status) if evidence.status else by_vague_evidence(evidence))
    )


def _judge(evidence: Evidence, should_retry: str, status: int | None) -> Verdict:
    verdict = by_all_evidence(evidence)
    if verdict is None:
        if status and not evidence.text.strip(" |"):
            return Verdict("EMPTY_RESPONSE", f"HTTP status {status} with nothing in the body")
        verdict = Verdict("UNKNOWN", "no rule matched")
    if should_retry == "false" and verdict.code in {
        *codes.TRANSIENT,
        codes.INCONCLUSIVE,
        "UNKNOWN",
    }:
        # On a stream the header was sent before anything had gone wrong.
        if status and status >= 400:
            code = "QUOTA" if verdict.code == "RATE_LIMIT" else "INVALID_REQUEST"
            return Verdict(code, f"{verdict.reason}, but x-should-retry is false")
    elif (
        should_retry == "true"
        and verdict.code in ("INVALID_REQUEST", codes.INCONCLUSIVE)
        and not by_specific_evidence(evidence)
    ):
        return Verdict("SERVER", f"{verdict.reason}, but x-should-retry is true")
    return verdict


def _message(status: int | None, body: Body) -> str:
    said = dict.fromkeys(body.messages or [label for _, label in body.labels if label])
    return shortened(" | ".join(said)) or (f"HTTP {status}" if status else "model request failed")


def request_id_in(headers: Mapping[str, str], in_body: object = None) -> str | None:
    ids = [*map(headers.get, _REQUEST_ID_HEADERS), in_body]
    return next((_text(found) for found in ids if found and isinstance(found, str)), None)


def _text(value: object) -> str:
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    return shortened(text, _MAX_HEADER_CHARS)
