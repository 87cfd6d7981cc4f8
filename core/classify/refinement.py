"""Corrects the code that DSH gave a failure, where the failure itself says otherwise."""

from attrs import evolve

from ..failure import Failure
from .body import read_body
from .evidence import Evidence, gather
from .fallbacks import by_passing_fault, by_status, by_wrapped_rejection
from .hints import whole_ms
from .phrases import pattern
from .rules import by_specific_evidence
from .verdict import PERMANENT_CODES, TRANSIENT, Verdict

# DSH's own verdicts on credentials, cancellation and its local state. QUOTA is retried under
# `retryQuota`, so even an empty balance must not replace one of these.
_FINAL_PREFIXES = ("ABORTED", "UNSUPPORTED_", "TOOL_")
_FINAL = PERMANENT_CODES - {"CONTEXT_WINDOW_EXCEEDED", "INVALID_REQUEST"}  # these judge the reply
# Of the statuses below 500, those that are evidence by themselves. A 404, say, is not: gateways
# answer it during a deployment, so DSH's code stands and `retryUnknown` decides.
_TELLING_STATUSES = frozenset(
    {400, 401, 402, 403, 405, 407, 408, 410, 413, 414, 415, 422, 429, 431, 451, 499}
)


def refine(failure: Failure) -> Failure:
    """`failure` with the code that its evidence supports, a reason, and any hint in its message."""
    hint_ms = whole_ms(failure.retry_after_ms)
    status = failure.status or _implied_status(failure.code)
    # DSH's QUOTA on a 429 rests on an error code that it does not pass on. A header cannot undo it.
    telling_hint_ms = None if (failure.code, status) == ("QUOTA", 429) else hint_ms
    evidence = gather(status, read_body(failure.message), telling_hint_ms)
    verdict = _correction(failure, evidence)
    if verdict is None or verdict.code == failure.code:
        verdict = Verdict(failure.code, failure.reason or f"DSH reported {failure.code}")
    else:
        verdict = Verdict(verdict.code, f"{verdict.reason} (DSH reported {failure.code})")
    return evolve(
        failure,
        code=verdict.code,
        reason=verdict.reason,
        retry_after_ms=hint_ms or evidence.body_hint_ms,
    )


def _correction(failure: Failure, evidence: Evidence) -> Verdict | None:
    code = failure.code
    if code in _FINAL or code.startswith(_FINAL_PREFIXES):
        return None
    if code in ("HTTP_401", "HTTP_403", "HTTP_407"):
        return Verdict("AUTH", "access was refused")
    if "MODEL" in code or (code == "CONTEXT_WINDOW_EXCEEDED" and evidence.status != 429):
        return None
    verdict = by_specific_evidence(evidence)
    if verdict is None and code != "QUOTA":
        verdict = by_passing_fault(evidence) or by_wrapped_rejection(evidence)
    if verdict is None and evidence.status and _has_not_weighed(failure, evidence.status):
        return by_status(evidence.status)
    # DSH calls every error in a stream SERVER; its other transient codes say more than ours.
    if verdict and verdict.code in TRANSIENT and code in TRANSIENT - {"SERVER"}:
        return None
    return verdict


def _has_not_weighed(failure: Failure, status: int) -> bool:
    """Whether DSH has no code for `status`, or missed it because only the message gives it."""
    if failure.code.startswith("HTTP_") and status < 500 and status not in _TELLING_STATUSES:
        return False
    is_catch_all = failure.code.startswith(("HTTP_", "PI_AI_"))
    return is_catch_all or (failure.code == "SERVER" and status != failure.status)


def _implied_status(code: str) -> int | None:
    """DSH reports a status for which it has no code as, for example, `HTTP_402`."""
    if code == "INVALID_REQUEST":
        return 400
    match = pattern(r"HTTP_([345]\d\d)").fullmatch(code)
    return int(match[1]) if match else None
