"""The rules by which a body outranks the status. `_SPECIFIC_RULES` gives their order."""

from .body import read_body
from .evidence import Evidence, gather
from .fallbacks import by_status
from .phrases import pattern
from .vendor_codes import VENDOR_CODES
from .verdict import Verdict, says
from .wording import faults, limits, models, refusals

_LONGEST_THROTTLE_MS = 5 * 60_000
_COUNT = r"\s[(~]?(\d[\d,]{0,14}+)"
_LIMIT = rf"limit(?: of| is|:)?{_COUNT}(?!\.\d|[km]|\s?(?:requests|calls|rpm))"
_REQUESTED = rf"(?:requested|needs|requires):?{_COUNT}"
_SENTENCE_END = r"[.!]\s|[。！\n|]"


def by_specific_evidence(evidence: Evidence) -> Verdict | None:
    """What the body says clearly enough to outrank the status."""
    return next(filter(None, (rule(evidence) for rule in _SPECIFIC_RULES)), None)


def says_model_is_missing(message: str) -> bool:
    """Whether `message` says, in English or Chinese, that the model does not exist."""
    return _missing_model(gather(None, read_body(message))) is not None


def _larger_than_the_limit(evidence: Evidence) -> Verdict | None:
    """One request that exceeds a whole allowance fails however long it waits."""
    words = evidence.own_words
    if evidence.status != 429 and not limits.SHORT_WINDOW.find(words):
        return None
    limit = _count(_LIMIT, words)
    if limit == 0:
        return Verdict("QUOTA", "the account's limit is 0")
    if limit and (requested := _count(_REQUESTED, words)):
        reason = f"one request needs {requested}, and the whole limit is {limit}"
        return Verdict("INVALID_REQUEST", reason) if requested > limit else None
    return says("INVALID_REQUEST", "larger than the whole limit", limits.TOO_LARGE, words)


def _count(expression: str, text: str) -> int | None:
    match = pattern(expression).search(text)
    return int(match[1].replace(",", "")) if match else None


def _throttle_with_advice(evidence: Evidence) -> Verdict | None:
    """Once a 429 has named a short-term limit, its talk of credit and plans is only advice."""
    if evidence.status != 429:
        return None
    cause = pattern(_SENTENCE_END).split(evidence.text, maxsplit=1)[0]
    verdict = says("RATE_LIMIT", "a short-term limit", limits.SHORT_WINDOW, cause)
    stated = f"{cause} | {evidence.labels}"
    if verdict and (limits.LONG_WINDOW.find(stated) or limits.NO_MONEY.find(stated)):
        return None
    return verdict


def _no_money(evidence: Evidence) -> Verdict | None:
    verdict = says("QUOTA", "no credit", limits.NO_MONEY, evidence.own_words)
    # Credit that other requests hold comes back when they finish.
    return None if verdict and limits.IN_FLIGHT.find(evidence.own_words) else verdict


def _payment_required(evidence: Evidence) -> Verdict | None:
    """A 402 may speak of token limits. It passes only if other requests hold the credit."""
    if evidence.status != 402:
        return None
    hint_ms = evidence.header_hint_ms or evidence.body_hint_ms
    return (
        _long_window(evidence) or _short_window(evidence) or _soon_over(hint_ms) or by_status(402)
    )


def _overflow(evidence: Evidence) -> Verdict | None:
    verdict = says("CONTEXT_WINDOW_EXCEEDED", "input too long", refusals.OVERFLOW, evidence.text)
    # Limits on tokens over time are worded much like the limit on one prompt.
    if verdict and not evidence.is_rejection:
        prose = evidence.text.removesuffix(evidence.labels)
        if _short_window(evidence) or _long_window(evidence) or limits.THROTTLE.find(prose):
            return None
        if evidence.status == 429 and not refusals.ABOUT_LENGTH.find(evidence.text):
            return None
    return verdict


def _content_filter(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = says("INVALID_REQUEST", "a content filter", refusals.CONTENT_FILTER, words)
    return None if verdict and _checker_is_down(evidence) else verdict


def _credentials(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = says("AUTH", "account closed", refusals.CLOSED_ACCOUNT, words)
    if not verdict and evidence.status != 429:  # a throttle's advice may well mention keys
        verdict = says("AUTH", "credentials refused", refusals.BAD_CREDENTIAL, words)
    return None if verdict and _checker_is_down(evidence) else verdict


def _checker_is_down(evidence: Evidence) -> bool:
    """Whether a check failed to run, as opposed to turning the request away."""
    is_refusal = evidence.status is not None and evidence.status < 500
    return not is_refusal and faults.OUTAGE.find(evidence.own_words) is not None


def _long_window(evidence: Evidence) -> Verdict | None:
    if evidence.status == 401:
        return None
    return says("QUOTA", "a limit of hours or more", limits.LONG_WINDOW, evidence.headline)


def _short_window(evidence: Evidence) -> Verdict | None:
    words = evidence.headline
    verdict = says("RATE_LIMIT", "a short-term limit", limits.SHORT_WINDOW, words)
    if verdict and evidence.status not in (402, 429) and not limits.LIMIT.find(words):
        return None
    return verdict


def _quota(evidence: Evidence) -> Verdict | None:
    """The word "quota" is used for an empty account and a throttle alike; the wait tells."""
    verdict = says("QUOTA", "quota spent", limits.QUOTA, evidence.own_words)
    if verdict is None or _checker_is_down(evidence):
        return None
    hint_ms = evidence.body_hint_ms
    # Gateways put Retry-After on every 429, so it does not outrank a code for an empty account.
    if "insufficient" not in evidence.labels:
        hint_ms = hint_ms or evidence.header_hint_ms
    if hint_ms:
        return _soon_over(hint_ms) or verdict
    return says("RATE_LIMIT", "throttled", limits.THROTTLE_AS_QUOTA, evidence.headline) or verdict


def _soon_over(hint_ms: int | None) -> Verdict | None:
    if hint_ms and hint_ms <= _LONGEST_THROTTLE_MS:
        return Verdict("RATE_LIMIT", f"a limit that lifts in {hint_ms} ms")
    return None


def _missing_model(evidence: Evidence) -> Verdict | None:
    words = evidence.own_words
    verdict = says("MODEL_NOT_FOUND", "no such model", models.MISSING_MODEL, words)
    if verdict or (evidence.status and not evidence.is_rejection):
        return verdict
    verdict = says("MODEL_NOT_FOUND", "no such model", models.UNAVAILABLE_MODEL, words)
    return None if verdict and models.PASSING.find(words) else verdict


def _vendor_code(evidence: Evidence) -> Verdict | None:
    for label in evidence.vendor_codes:
        if code := VENDOR_CODES.get(label):
            return Verdict(code, f"the provider's error code {label[1]}")
    return None


_SPECIFIC_RULES = (
    _larger_than_the_limit,
    _throttle_with_advice,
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
