"""The rules for a reply whose body holds no specific evidence, in the order of their use."""

from .evidence import Evidence
from .verdict import Verdict, says
from .wording import faults, limits, refusals

_BY_STATUS = {
    401: "AUTH",
    402: "QUOTA",
    403: "AUTH",
    407: "AUTH",
    408: "TIMEOUT",
    409: "SERVER",  # a lock timeout, which the providers' own clients retry
    421: "TRANSPORT",
    425: "SERVER",
    429: "RATE_LIMIT",
    499: "TRANSPORT",
    501: "INVALID_REQUEST",
    504: "TIMEOUT",
    505: "INVALID_REQUEST",
    522: "TIMEOUT",
    524: "TIMEOUT",
}


def by_passing_fault(evidence: Evidence) -> Verdict | None:
    """A throttle or a server fault that came with no status, or with a misleading one."""
    status, words = evidence.status, evidence.headline
    if status and (status in (401, 402) or status > 500):
        return None
    throttle = says("RATE_LIMIT", "throttled", limits.THROTTLE, words)
    if throttle or status in (403, 429):
        return throttle
    if not evidence.is_rejection and (
        cut := says("STREAM_CLOSED", "a cut stream", faults.CUT_STREAM, words)
    ):
        return cut
    return says("SERVER", "a server fault", faults.SERVER_FAULT, words)


def by_wrapped_rejection(evidence: Evidence) -> Verdict | None:
    """Gateways pass on the upstream's 400 as a 500, or inside a stream."""
    if evidence.status not in (None, 500):
        return None
    labels = evidence.labels
    return says("INVALID_REQUEST", "a rejected request", refusals.BAD_REQUEST_LABEL, labels)


def by_status(status: int) -> Verdict:
    # An unknown code is retried for ever, so an unlisted refusal has to be permanent.
    code = _BY_STATUS.get(status, "SERVER" if status >= 500 else "INVALID_REQUEST")
    return Verdict(code, f"HTTP status {status}")


def by_vague_evidence(evidence: Evidence) -> Verdict | None:
    """The last resort, for an error with no status."""
    text, labels = evidence.text, evidence.labels
    return (
        says("TIMEOUT", "a timeout", faults.TIMEOUT, text)
        or says("TRANSPORT", "a network fault", faults.TRANSPORT, text)
        or says("AUTH", "access denied", refusals.DENIED, text)
        or says("SERVER", "a server fault", faults.SERVER_LABEL, labels)
        or says("SERVER", "a passing fault", faults.TRY_LATER, text)
        or says("INVALID_REQUEST", "a rejected request", refusals.BAD_REQUEST_LABEL, text)
    )
