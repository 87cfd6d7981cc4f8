"""Corrects the code that DSH gave a failure, where the failure itself says otherwise."""

import re

from attrs import evolve

from .. import codes
from ..failure import Failure
from .body import read_body
from .evidence import Evidence, gather
from .fallbacks import by_misleading_status
from .hints import retry_after_ms
from .proxies import by_refused_tunnel
from .replies import by_all_evidence
from .rules import by_specific_evidence
from .text import shortened
from .verdict import Verdict

# DSH reports a status for which it has no code as, for example, `HTTP_402`.
_STATUS_AS_CODE = re.compile(r"HTTP_([345]\d\d)")
_REPLY_AS_MESSAGE = re.compile(r"([45]\d\d):? (.+)", re.DOTALL)  # as `llm-pi-ai` writes it
_CATCH_ALL = ("PI_AI_ERROR", "UNKNOWN")


def refine(failure: Failure, detail: str | None = None, now_ms: int | None = None) -> Failure:
    """`failure` with the code that its evidence supports, a reason, and any hint in its text.

    `detail` is what DSH left out of the message: the body of a reply that has a status, or else
    the network's own error. `now_ms` is the Unix time, for a Retry-After that is one too.
    """
    body, cause = (detail, None) if failure.status else (None, detail)
    code, hint_ms = failure.code, retry_after_ms(failure.retry_after_ms, now_ms)
    status = failure.status
    if not status and (reply := _REPLY_AS_MESSAGE.fullmatch(failure.message)):
        status, body = int(reply[1]), reply[2]
    stated = _STATUS_AS_CODE.fullmatch(code)
    status = status or (int(stated[1]) if stated else None)
    said = read_body(body or failure.message)
    # Without the body, DSH's QUOTA on a 429 rests on an error code that no header can undo.
    trusts_hint = bool(body) or code not in codes.QUOTA or status != 429
    evidence = gather(status, said, hint_ms if trusts_hint else None, now_ms)
    status = status or evidence.status

    if _stands(code, evidence) or _is_about_a_garbled_reply(failure):
        verdict = None
    elif code == "TRANSPORT" and cause:
        verdict = by_refused_tunnel(cause)
    elif body or stated or (status and not failure.status):  # we see all that DSH saw
        verdict = by_all_evidence(evidence)
    else:
        if not status and code == "INVALID_REQUEST":  # its message may quote the request
            evidence = gather(400, said, hint_ms, now_ms)
        verdict = _by_the_message(code, evidence)

    if verdict is None or _says_no_more(verdict.code, code):
        verdict = Verdict(code, failure.reason or f"reported as {code}")
    else:
        verdict = Verdict(verdict.code, f"{verdict.reason} (reported as {code})")
    return evolve(
        failure,
        code=verdict.code,
        reported_code=failure.reported_code if verdict.code == code else code,
        message=_with_more(failure.message, said.messages if detail and body else [cause or ""]),
        status=status,
        reason=verdict.reason,
        retry_after_ms=hint_ms or evidence.body_hint_ms,
    )


def _with_more(message: str, texts: list[str]) -> str:
    """`message`, and those of `texts` that it lacks."""
    more = [text for text in texts if text not in message]
    return shortened(" | ".join([message, *more])) if more else message


def _stands(code: str, evidence: Evidence) -> bool:
    """Whether `code` tells of DSH's own state, or is one that DSH gives only on good evidence."""
    if code == "CONTEXT_WINDOW_EXCEEDED":
        return evidence.status != 429
    is_local = codes.is_permanent(code) and code not in codes.REJECTED
    return is_local or code in codes.MODEL_MISSING or code.startswith("TOOL_")


def _is_about_a_garbled_reply(failure: Failure) -> bool:
    """Such a message describes or quotes the model's output, which is no evidence."""
    if failure.code == "MALFORMED_RESPONSE":
        return "unsupported stop reason" not in failure.message
    return failure.message.startswith("Could not parse")


def _by_the_message(code: str, evidence: Evidence) -> Verdict | None:
    """DSH's code may rest on a part of the reply that it dropped, so the status cannot undo it."""
    status = evidence.status
    if code in codes.QUOTA:
        return by_specific_evidence(evidence)
    if status and (code == "SERVER" or code in _CATCH_ALL):
        return by_all_evidence(evidence)
    verdict = by_specific_evidence(evidence) or by_misleading_status(evidence)
    if verdict is None and code == "INVALID_REQUEST" and status and status >= 500:
        return Verdict(codes.INCONCLUSIVE, f"a rejected request with status {status}")
    return verdict


def _says_no_more(ours: str, reported: str) -> bool:
    # DSH calls every error in a stream SERVER; its other transient codes say more than ours.
    return (
        ours == reported
        or {ours, reported} <= codes.QUOTA
        or (ours in codes.TRANSIENT and reported in codes.TRANSIENT - {"SERVER"})
    )
