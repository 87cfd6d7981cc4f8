"""The rules by which a body outranks the status. `_SPECIFIC_RULES` gives their order."""

import re

from .. import codes
from .body import read_body
from .evidence import Evidence, gather
from .fallbacks import by_status
from .vendor_codes import VENDOR_CODES
from .verdict import Verdict, says
from .wording import faults, limits, models, refusals, requests

_LONGEST_THROTTLE_MS = 15 * 60_000
_COUNT = r"\s[(~]?(\d[\d,]{0,14}+)"
_LIMIT = rf"limit(?: of| is|:)?{_COUNT}(?!\.\d|[km]|\s?(?:requests|calls|rpm))"
_REQUESTED = rf"(?:requested|needs|requires):?{_COUNT}"
_SENTENCE_END = re.compile(r"[.!]\s|[。！\n]")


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
    match = re.search(expression, text)
    return int(match[1].replace(",", "")) if match else None


def _throttle_with_advice(evidence: Evidence) -> Verdict | None:
    """Once a reply has named a throttle, its talk of credit and plans is only advice."""
    if evidence.status not in (None, 403, 429):
        return None
    messages = evidence.prose.split("|")  # a gateway puts its own before the provider's
    cause = "|".join(_SENTENCE_END.split(each, maxsplit=1)[0] for each in messages)
    stated = f"{cause} | {evidence.labels}"
    verdict = _short_term_limit(cause, evidence.status)
    if verdict is None and limits.SALES_ADVICE.search(evidence.own_words):
        stated = evidence.own_words  # a bare "too many requests" may be explained further on
        verdict = says("RATE_LIMIT", "throttled", limits.THROTTLE, cause)
        if limits.QUOTA.find(stated):
            return None
    stated = limits.SALES_ADVICE.sub("", stated)
    return None if limits.LONG_WINDOW.find(stated) or limits.NO_MONEY.find(stated) else verdict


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
    if verdict and not (evidence.is_rejection or refusals.ABOUT_LENGTH.find(evidence.labels)):
        prose = evidence.text.removesuffix(evidence.labels)
        if _short_window(evidence) or _long_window(evidence) or limits.THROTTLE.find(prose):
            return None
        if evidence.status == 429 and not refusals.ABOUT_LENGTH.find(evidence.text):
            return None
    return verdict


def _refusal(evidence: Evidence) -> Verdict | None:
    """Each try is billed, and a model that stopped for such a reason does so again."""
    words = evidence.own_words
    return says("INVALID_REQUEST", "the model refused", refusals.REFUSAL, words) or says(
        codes.INCONCLUSIVE, "an unknown stop reason", refusals.UNKNOWN_STOP_REASON, words
    )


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
    verdict = says("QUOTA", "a limit of hours or more", limits.LONG_WINDOW, evidence.headline)
    # Google names a spent day in a quota id, and still gives the wait until the next minute.
    if verdict and not any(key == "quotaid" for key, _ in evidence.vendor_codes):
        return _soon_over(evidence.body_hint_ms or evidence.header_hint_ms) or verdict
    return verdict


def _short_window(evidence: Evidence) -> Verdict | None:
    return _short_term_limit(evidence.headline, evidence.status)


def _short_term_limit(words: str, status: int | None) -> Verdict | None:
    verdict = says("RATE_LIMIT", "a short-term limit", limits.SHORT_WINDOW, words)
    return verdict if status in (402, 429) or limits.LIMIT.find(words) else None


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


def _cannot_be_served(evidence: Evidence) -> Verdict | None:
    """What a server says of every try, although it gives no status or one that invites a retry."""
    if evidence.status not in (None, 500, 502, 503):
        return None
    words = evidence.own_words
    verdict = says(
        "INVALID_REQUEST", "the model does not fit", requests.DOES_NOT_FIT, words
    ) or says("INVALID_REQUEST", "the server is too old", requests.NEEDS_ANOTHER_VERSION, words)
    if verdict or faults.says_it_will_pass(evidence.prose) or models.UNAVAILABLE_MODEL.find(words):
        return verdict
    found = (says("INVALID_REQUEST", meaning, phrases, words) for meaning, phrases in _UNSERVABLE)
    return next(filter(None, found), None)


_UNSERVABLE = (
    ("the chat template rejects the messages", requests.CHAT_TEMPLATE),
    ("an unsupported feature", requests.UNSUPPORTED),
    ("unusable input", requests.BAD_INPUT),
    ("bad configuration", requests.MISCONFIGURED),
)

_SPECIFIC_RULES = (
    _larger_than_the_limit,
    _throttle_with_advice,
    _no_money,
    _payment_required,
    _overflow,
    _refusal,
    _content_filter,
    _credentials,
    _long_window,
    _short_window,
    _quota,
    _missing_model,
    _vendor_code,
    _cannot_be_served,
)
