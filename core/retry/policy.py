"""Whether a failure is retried, and why. Rule ids are those of docs/spec/retry.md."""

from collections.abc import Mapping
from enum import StrEnum, auto

from attrs import Factory, evolve, frozen

from .. import codes
from ..failure import Failure
from ..settings import RetrySettings
from ..settings.retry_rule import RetryRule
from .classes import FailureClass, class_of

INCONCLUSIVE_RETRIES = 3
BILLED_TRIES = 5


class Action(StrEnum):
    RETRY = auto()
    DECLINED = auto()  # this kind of failure is not retried
    EXHAUSTED = auto()  # it is, but a bound has been reached


class Obstacle(StrEnum):
    """What rules out a retry, whatever the failure (RETRY-21, FALL-5)."""

    OUTPUT_DELIVERED = "came after output was delivered, and a new try would repeat it"
    NESTED = "was given up by a nested call, whose budget a new try would multiply"
    MISSING_FALLBACK = "says that the fallback's model is missing, so it is skipped"


@frozen
class Bound:
    """The budget or rule that has ended a request.

    `setting` is None for a limit that is built in. The `value` of a rule is its place, from 1.
    """

    setting: str | None
    value: int


@frozen
class Decision:
    """`limit` is the highest retry number that the settings now allow, if there is one."""

    action: Action
    reason: str
    limit: int | None = None
    bound: Bound | None = None


@frozen
class FailureCounts:
    """A request's failures so far: the latest `streak` were of `kind`, and each rule's share.

    The latest `billed` of them may have been billed.
    """

    kind: FailureClass | None = None
    streak: int = 0
    by_rule: Mapping[RetryRule, int] = Factory(dict)
    billed: int = 0

    def including(self, failure: Failure, settings: RetrySettings) -> "FailureCounts":
        kind, rule = class_of(failure), matching_rule(failure, settings)
        by_rule = {**self.by_rule, rule: self.by_rule.get(rule, 0) + 1} if rule else self.by_rule
        streak = self.streak + 1 if kind is self.kind else 1
        return FailureCounts(kind, streak, by_rule, self.billed + 1 if failure.may_be_billed else 0)

    def passing_over(self, failure: Failure) -> "FailureCounts":
        """Another policy has retried `failure`. It is not counted, but it can end a streak."""
        return self if class_of(failure) is self.kind else evolve(self, streak=0)


def matching_rule(failure: Failure, settings: RetrySettings) -> RetryRule | None:
    rules = () if failure.code in codes.ABORTED else settings.retry_rules
    return next((rule for rule in rules if rule.matches(failure)), None)


def decide(
    failure: Failure,
    settings: RetrySettings,
    counts: FailureCounts,
    *,
    retry: int,
    elapsed_ms: float,
) -> Decision:
    """Decide on retry number `retry`, due `elapsed_ms` after the request first failed.

    `counts` include this failure.
    """
    if rule := matching_rule(failure, settings):
        decision = _by_rule(rule, settings, counts.by_rule[rule], retry)
    else:
        decision = _by_class(class_of(failure), settings, counts.streak, retry)
        if decision.action is Action.RETRY and counts.billed >= BILLED_TRIES:  # WIRE-7
            reason = f"ended {counts.billed} unusable replies in a row, each of which may be billed"
            decision = Decision(Action.EXHAUSTED, reason, bound=Bound(None, counts.billed - 1))
    if decision.action is not Action.DECLINED:
        decision = _within_budgets(decision, settings, retry, elapsed_ms)
    evidence = f" ({failure.reason})" if failure.reason else ""
    return evolve(decision, reason=f"{failure.code} {decision.reason}{evidence}")


def _by_rule(rule: RetryRule, settings: RetrySettings, count: int, retry: int) -> Decision:
    """RETRY-18."""
    name = f' "{rule.name}"' if rule.name else ""
    bound = Bound("retryRules", settings.retry_rules.index(rule) + 1)
    matches = f"matches rule {bound.value}{name} of retryRules"
    if rule.action == "stop":
        return Decision(Action.DECLINED, f"{matches}, which says to stop", bound=bound)
    if rule.times is None:
        return Decision(Action.RETRY, f"{matches}, which says to retry")
    return _at_most(rule.times, count, retry, matches, f"its limit of {rule.times}", bound)


def _by_class(kind: FailureClass, settings: RetrySettings, streak: int, retry: int) -> Decision:
    match kind:
        case FailureClass.TRANSIENT:  # RETRY-1
            return Decision(Action.RETRY, "is transient")
        case FailureClass.MODEL_MISSING:  # RETRY-2
            reason = "is a missing model: retried until the configuration recovers"
            return Decision(Action.RETRY, reason)
        case FailureClass.QUOTA if settings.retry_quota:  # RETRY-3
            return Decision(Action.RETRY, "is retried while retryQuota is on")
        case FailureClass.QUOTA:
            return Decision(Action.DECLINED, "is not retried while retryQuota is off")
        case FailureClass.PERMANENT:  # RETRY-4
            return Decision(Action.DECLINED, "is permanent: the same request would fail again")
        case FailureClass.UNKNOWN if settings.retry_unknown:  # RETRY-5
            return Decision(Action.RETRY, "is unknown, and retryUnknown is on")
        case FailureClass.UNKNOWN:
            most = settings.unknown_max_retries
            bound = Bound("unknownMaxRetries", most)
            return _at_most(most, streak, retry, "is unknown", f"{bound.setting} of {most}", bound)
        case FailureClass.INCONCLUSIVE:  # RETRY-17
            most = INCONCLUSIVE_RETRIES
            bound = Bound(None, most)
            return _at_most(most, streak, retry, "may be transient", f"its {most} retries", bound)


def _at_most(most: int, count: int, retry: int, why: str, name: str, bound: Bound) -> Decision:
    if count > most:
        return Decision(Action.EXHAUSTED, f"{why}, and has used up {name}", bound=bound)
    return Decision(Action.RETRY, f"{why}: {count} of at most {most}", retry + most - count)


def _within_budgets(
    decision: Decision, settings: RetrySettings, retry: int, elapsed_ms: float
) -> Decision:
    if settings.max_retries is not None and retry > settings.max_retries:  # RETRY-7
        reason = f"has used up maxRetries of {settings.max_retries}"
        return Decision(Action.EXHAUSTED, reason, bound=Bound("maxRetries", settings.max_retries))
    if settings.max_elapsed_ms is not None and elapsed_ms > settings.max_elapsed_ms:  # RETRY-8
        reason = f"would be retried past maxElapsedMs of {settings.max_elapsed_ms}"
        bound = Bound("maxElapsedMs", settings.max_elapsed_ms)
        return Decision(Action.EXHAUSTED, reason, bound=bound)
    limits = [limit for limit in (decision.limit, settings.max_retries) if limit is not None]
    return evolve(decision, limit=min(limits, default=None))
