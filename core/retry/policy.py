"""Whether a failure is retried, and why. Rule ids are those of docs/spec/retry.md."""

from enum import StrEnum, auto

from attrs import frozen

from ..failure import Failure
from ..settings import RetrySettings
from .classes import FailureClass, class_of


class Outcome(StrEnum):
    RETRY = auto()
    DECLINED = auto()  # this kind of failure is not retried
    EXHAUSTED = auto()  # it is, but a bound has been reached


@frozen
class Verdict:
    """`limit` is the highest retry number that the settings now allow, if there is one."""

    outcome: Outcome
    reason: str
    limit: int | None


def judge(
    failure: Failure, settings: RetrySettings, *, retry: int, unknown_streak: int, elapsed_ms: float
) -> Verdict:
    """Judge retry number `retry`, due `elapsed_ms` after the request first failed.

    `unknown_streak` counts the unknown failures in a row, this one included.
    """
    kind = class_of(failure)

    def verdict(outcome: Outcome, rule: str, limit: int | None = None) -> Verdict:
        evidence = f" ({failure.reason})" if failure.reason else ""
        return Verdict(outcome, f"{failure.code} {rule}{evidence}", limit)

    if kind is FailureClass.PERMANENT:  # RETRY-4
        return verdict(Outcome.DECLINED, "is permanent: the same request would fail again")
    if kind is FailureClass.QUOTA and not settings.retry_quota:  # RETRY-3
        return verdict(Outcome.DECLINED, "is not retried while retryQuota is off")

    limits = [] if settings.max_retries is None else [settings.max_retries]
    if any(retry > limit for limit in limits):  # RETRY-7
        return verdict(Outcome.EXHAUSTED, f"has used up maxRetries of {settings.max_retries}")
    if settings.max_elapsed_ms is not None and elapsed_ms > settings.max_elapsed_ms:  # RETRY-8
        rule = f"would be retried past maxElapsedMs of {settings.max_elapsed_ms}"
        return verdict(Outcome.EXHAUSTED, rule)

    rule = _WHY_RETRIED[kind]
    if kind is FailureClass.UNKNOWN and not settings.retry_unknown:  # RETRY-5
        bound = settings.unknown_max_retries
        if unknown_streak > bound:
            rule = f"is unknown, and has used up unknownMaxRetries of {bound}"
            return verdict(Outcome.EXHAUSTED, rule)
        rule = f"is unknown: {unknown_streak} of at most {bound} in a row"
        limits.append(retry + bound - unknown_streak)
    return verdict(Outcome.RETRY, rule, min(limits, default=None))  # RETRY-1, RETRY-2


_WHY_RETRIED = {
    FailureClass.TRANSIENT: "is transient",
    FailureClass.MODEL_MISSING: "is a missing model: retried until the configuration recovers",
    FailureClass.QUOTA: "is retried while retryQuota is on",
    FailureClass.UNKNOWN: "is unknown, and retryUnknown is on",
}
