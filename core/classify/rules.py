"""The rules that give a reply its code, most specific first."""

from collections.abc import Iterator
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
    return next(filter(None, _specific_verdicts(evidence)), None)


def by_status(status: int) -> Verdict:
    # An unknown code is retried for ever, so an unlisted refusal has to be permanent.
    code = _BY_STATUS.get(status, "SERVER" if status >= 500 else "INVALID_REQUEST")
    return Verdict(code, f"HTTP status {status}")


def by_vague_evidence(evidence: Evidence) -> Verdict | None:
    """The last resort, for an error with no status."""
    text, labels = evidence.text, evidence.labels
    return (
        _says("INVALID_REQUEST", "a rejected request", wording.BAD_REQUEST_LABEL, labels)
        or _says("TIMEOUT", "a timeout", wording.TIMEOUT, text)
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


def _specific_verdicts(evidence: Evidence) -> Iterator[Verdict | None]:
    words = evidence.own_words
    throttle = _says("RATE_LIMIT", "a short-term limit", wording.SHORT_WINDOW, words)
    yield _larger_than_the_limit(evidence)
    yield _says("QUOTA", "no credit", wording.NO_MONEY, words)
    if evidence.status == 402:
        yield throttle or by_status(402)
    if not throttle:
        yield _says("CONTEXT_WINDOW_EXCEEDED", "input too long", wording.OVERFLOW, evidence.text)
    if not wording.BROKEN_FILTER.find(words):
        yield _says("INVALID_REQUEST", "a content filter", wording.CONTENT_FILTER, words)
    if evidence.status != 429:  # a throttle's advice may well mention keys and accounts
        yield _says("AUTH", "credentials refused", wording.BAD_CREDENTIAL, words)
    if not evidence.blames_request:
        yield _says("QUOTA", "a limit of hours or more", wording.LONG_WINDOW, words)
        if evidence.status in (None, 429) or wording.QUOTA.find(words):
            yield throttle
    yield _quota_or_throttle(evidence)
    yield _missing_model(evidence)
    yield _by_vendor_code(evidence)
    if evidence.status != 401:
        yield _passing_fault(evidence)
    if evidence.status == 500:  # how gateways pass on the upstream's 400
        labels = evidence.labels
        yield _says("INVALID_REQUEST", "a rejected request", wording.BAD_REQUEST_LABEL, labels)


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


def _quota_or_throttle(evidence: Evidence) -> Verdict | None:
    verdict = _says("QUOTA", "quota spent", wording.QUOTA, evidence.own_words)
    hint_ms = evidence.body_hint_ms
    # Gateways put Retry-After on every 429, so it does not outrank a code for an empty account.
    if not hint_ms and "insufficient" not in evidence.labels:
        hint_ms = evidence.header_hint_ms
    if verdict and hint_ms and hint_ms <= _LONGEST_THROTTLE_MS:
        return Verdict("RATE_LIMIT", f"a quota that returns in {hint_ms} ms")
    return verdict


def _missing_model(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = _says("MODEL_NOT_FOUND", "no such model", wording.MISSING_MODEL, words)
    if verdict or wording.PASSING.find(words) or not (evidence.is_rejection or not evidence.status):
        return verdict
    return _says("MODEL_NOT_FOUND", "no such model", wording.UNAVAILABLE_MODEL, words)


def _by_vendor_code(evidence: Evidence) -> Verdict | None:
    for label in evidence.vendor_codes:
        if code := VENDOR_CODES.get(label):
            return Verdict(code, f"the provider's error code {label[1]}")
    return None


def _passing_fault(evidence: Evidence) -> Verdict | None:
    # A message that finds fault with the request may quote it, so then only codes count.
    words = evidence.labels if evidence.blames_request else evidence.own_words
    if evidence.status == 429:
        return _says("RATE_LIMIT", "throttled", wording.THROTTLE, words)
    if evidence.status and evidence.status > 500:
        return None
    return _says("RATE_LIMIT", "throttled", wording.THROTTLE, words) or (
        None
        if evidence.status == 403
        else _says("SERVER", "a server fault", wording.SERVER_FAULT, words)
    )


def _says(code: str, meaning: str, phrases: Phrases, text: str) -> Verdict | None:
    found = phrases.find(text)
    return Verdict(code, f'{meaning}: the reply says "{_quotable(found)}"') if found else None


def _quotable(found: str) -> str:
    """A match may span a name or a key, which in lower case would escape redaction."""
    return pattern(r"[!-~]*\d[!-~]*|[!-~]{32,}").sub("…", found)
