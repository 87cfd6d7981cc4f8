"""The rules that give a reply its code, most specific first."""

from typing import NamedTuple

from . import wording
from .body import read_body
from .evidence import Evidence, gather
from .phrases import Phrases, pattern
from .vendor_codes import VENDOR_CODES

TRANSIENT = frozenset(
    {"EMPTY_RESPONSE", "RATE_LIMIT", "SERVER", "STREAM_CLOSED", "TIMEOUT", "TRANSPORT"}
)

_LONGEST_THROTTLE_MS = 5 * 60_000
_LIMIT_AND_REQUESTED = r"limit:?\s(\d[\d,]{0,14})[^|]{0,40}?requested:?\s~?(\d[\d,]{0,14})"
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


class Verdict(NamedTuple):
    code: str
    reason: str


def by_specific_evidence(evidence: Evidence) -> Verdict | None:
    """What the body says clearly enough to outrank the status."""
    return next(filter(None, (rule(evidence) for rule in _SPECIFIC_RULES)), None)


def by_passing_fault(evidence: Evidence) -> Verdict | None:
    """A throttle or a server fault that came with no status, or with a misleading one."""
    status, words = evidence.status, evidence.headline
    if status and (status in (401, 402) or status > 500):
        return None
    throttle = _says("RATE_LIMIT", "throttled", wording.THROTTLE, words)
    if throttle or status in (403, 429):
        return throttle
    return _says("SERVER", "a server fault", wording.SERVER_FAULT, words)


def by_wrapped_rejection(evidence: Evidence) -> Verdict | None:
    """Gateways pass on the upstream's 400 as a 500, or inside a stream."""
    if evidence.status not in (None, 500):
        return None
    labels = evidence.labels
    return _says("INVALID_REQUEST", "a rejected request", wording.BAD_REQUEST_LABEL, labels)


def by_status(status: int) -> Verdict:
    # An unknown code is retried for ever, so an unlisted refusal has to be permanent.
    code = _BY_STATUS.get(status, "SERVER" if status >= 500 else "INVALID_REQUEST")
    return Verdict(code, f"HTTP status {status}")


def by_vague_evidence(evidence: Evidence) -> Verdict | None:
    """The last resort, for an error with no status."""
    text, labels = evidence.text, evidence.labels
    return (
        _says("TIMEOUT", "a timeout", wording.TIMEOUT, text)
        or _says("STREAM_CLOSED", "a cut stream", wording.CUT_STREAM, text)
        or _says("TRANSPORT", "a network fault", wording.TRANSPORT, text)
        or _says("AUTH", "access denied", wording.DENIED, text)
        or _says("SERVER", "a server fault", wording.SERVER_LABEL, labels)
        or _says("SERVER", "a passing fault", wording.TRY_LATER, text)
        or _says("INVALID_REQUEST", "a rejected request", wording.BAD_REQUEST_LABEL, text)
    )


def says_model_is_missing(message: str) -> bool:
    """Whether `message` says, in English or Chinese, that the model does not exist."""
    return _missing_model(gather(None, read_body(message))) is not None


def _larger_than_the_limit(evidence: Evidence) -> Verdict | None:
    """One request that exceeds a whole per-minute allowance fails however long it waits."""
    words = evidence.own_words
    sizes = pattern(_LIMIT_AND_REQUESTED).search(words) if "requested" in words else None
    if sizes:
        limit, requested = (int(size.replace(",", "")) for size in sizes.groups())
        if limit == 0:
            return Verdict("QUOTA", "the account's limit is 0")
        if requested > limit:
            return Verdict("INVALID_REQUEST", f"one request of {requested} for a limit of {limit}")
        return None
    if evidence.status in (None, 413, 429):
        return _says("INVALID_REQUEST", "larger than the whole limit", wording.TOO_LARGE, words)
    return None


def _no_money(evidence: Evidence) -> Verdict | None:
    return _says("QUOTA", "no credit", wording.NO_MONEY, evidence.own_words)


def _payment_required(evidence: Evidence) -> Verdict | None:
    """A 402 may speak of token limits. It passes only if other requests hold the credit."""
    if evidence.status != 402:
        return None
    hint_ms = evidence.header_hint_ms or evidence.body_hint_ms
    return (
        _long_window(evidence) or _short_window(evidence) or _soon_over(hint_ms) or by_status(402)
    )


def _overflow(evidence: Evidence) -> Verdict | None:
    verdict = _says("CONTEXT_WINDOW_EXCEEDED", "input too long", wording.OVERFLOW, evidence.text)
    # Limits on tokens over time are worded much like the limit on one prompt.
    if verdict and not evidence.is_rejection:
        prose = evidence.text.removesuffix(evidence.labels)
        if _short_window(evidence) or _long_window(evidence) or wording.THROTTLE.find(prose):
            return None
    return verdict


def _content_filter(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = _says("INVALID_REQUEST", "a content filter", wording.CONTENT_FILTER, words)
    return None if verdict and _checker_is_down(evidence) else verdict


def _credentials(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = _says("AUTH", "account closed", wording.CLOSED_ACCOUNT, words)
    if not verdict and evidence.status != 429:  # a throttle's advice may well mention keys
        verdict = _says("AUTH", "credentials refused", wording.BAD_CREDENTIAL, words)
    return None if verdict and _checker_is_down(evidence) else verdict


def _checker_is_down(evidence: Evidence) -> bool:
    """Whether a check failed to run, as opposed to turning the request away."""
    is_refusal = evidence.status is not None and evidence.status < 500
    return not is_refusal and wording.OUTAGE.find(evidence.own_words) is not None


def _long_window(evidence: Evidence) -> Verdict | None:
    if evidence.status == 401:
        return None
    return _says("QUOTA", "a limit of hours or more", wording.LONG_WINDOW, evidence.headline)


def _short_window(evidence: Evidence) -> Verdict | None:
    words = evidence.headline
    verdict = _says("RATE_LIMIT", "a short-term limit", wording.SHORT_WINDOW, words)
    if verdict and evidence.status not in (402, 429) and not wording.LIMIT.find(words):
        return None
    return verdict


def _quota(evidence: Evidence) -> Verdict | None:
    """The word "quota" is used for an empty account and a throttle alike; the wait tells."""
    verdict = _says("QUOTA", "quota spent", wording.QUOTA, evidence.own_words)
    if verdict is None:
        return None
    hint_ms = evidence.body_hint_ms
    # Gateways put Retry-After on every 429, so it does not outrank a code for an empty account.
    if "insufficient" not in evidence.labels:
        hint_ms = hint_ms or evidence.header_hint_ms
    if hint_ms:
        return _soon_over(hint_ms) or verdict
    return _says("RATE_LIMIT", "throttled", wording.THROTTLE_AS_QUOTA, evidence.headline) or verdict


def _soon_over(hint_ms: int | None) -> Verdict | None:
    if hint_ms and hint_ms <= _LONGEST_THROTTLE_MS:
        return Verdict("RATE_LIMIT", f"a limit that lifts in {hint_ms} ms")
    return None


def _missing_model(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = _says("MODEL_NOT_FOUND", "no such model", wording.MISSING_MODEL, words)
    if verdict or (evidence.status and not evidence.is_rejection):
        return verdict
    verdict = _says("MODEL_NOT_FOUND", "no such model", wording.UNAVAILABLE_MODEL, words)
    return None if verdict and wording.PASSING.find(words) else verdict


def _vendor_code(evidence: Evidence) -> Verdict | None:
    for label in evidence.vendor_codes:
        if code := VENDOR_CODES.get(label):
            return Verdict(code, f"the provider's error code {label[1]}")
    return None


_SPECIFIC_RULES = (
    _larger_than_the_limit,
    _no_money,
    _payment_required,
    _overflow,
    _content_filter,
    _credentials,
    _long_window,
    _short_window,
    _quota,
    _missing_model,
    _vendor_code,
)


def _says(code: str, meaning: str, phrases: Phrases, text: str) -> Verdict | None:
    found = phrases.find(text)
    return Verdict(code, f'{meaning}: the reply says "{_quotable(found)}"') if found else None


def _quotable(found: str) -> str:
    """A match may span a name or a key, which in lower case would escape redaction."""
    return pattern(r"[!-~]*\d[!-~]*|[!-~]{32,}").sub("…", found)
