"""Corrects the code that DSH gave a failure, where the failure itself says otherwise."""

from attrs import evolve

from ..failure import Failure
from .body import read_body
from .evidence import Evidence, gather
from .hints import whole_ms
from .rules import TRANSIENT, Verdict, by_specific_evidence, by_status

# DSH's own verdicts on credentials, cancellation and its local state. QUOTA is retried under
# `retryQuota`, so even an empty balance must not replace one of these.
_FINAL_PREFIXES = ("ABORTED", "UNSUPPORTED_", "TOOL_")
_FINAL = frozenset(
    {
        "AUTH",
        "INVALID_ARGS",
        "INVALID_CREDENTIAL",
        "INVALID_REPLAY_STATE",
        "MISSING_CREDENTIAL",
        "NO_ADAPTER",
        "NO_TOOL",
        "UNKNOWN_TOOL",
    }
)


def refine(failure: Failure) -> Failure:
    """`failure` with the code that its evidence supports, a reason, and any hint in its message."""
    hint_ms = whole_ms(failure.retry_after_ms)
    # DSH's QUOTA rests on an error code that it does not pass on; a mere header cannot undo it.
    evidence = gather(
        failure.status or _status_in(failure.code),
        read_body(failure.message),
        None if failure.code == "QUOTA" else hint_ms,
    )
    verdict = _correction(failure.code, evidence)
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


def _correction(code: str, evidence: Evidence) -> Verdict | None:
    if code in _FINAL or code.startswith(_FINAL_PREFIXES):
        return None
    if code == "CONTEXT_WINDOW_EXCEEDED" and evidence.status != 429:
        return None
    status = _status_in(code)
    if status and by_status(status).code == "AUTH":
        return by_status(status)
    verdict = by_specific_evidence(evidence)
    if verdict is None:
        return by_status(status) if status else None
    return None if code in TRANSIENT and verdict.code in TRANSIENT else verdict


def _status_in(code: str) -> int | None:
    """DSH reports a status for which it has no code as, for example, `HTTP_402`."""
    digits = code.removeprefix("HTTP_")
    is_status = digits != code and len(digits) == 3 and digits.isdecimal()
    return int(digits) if is_status and int(digits) >= 300 else None
