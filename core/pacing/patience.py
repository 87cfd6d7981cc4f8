"""Whether a request sits out a Retry-After that another one has met (PACE-7)."""

import math

from ..failure import Failure
from ..retry.policy import Action, FailureCounts, decide
from ..settings import RetrySettings


def refusal_in_advance(
    settings: RetrySettings, left_ms: float, waited_ms: float, *, can_move: bool
) -> Failure | None:
    """What the provider would answer, if the request would not wait for that."""
    if left_ms <= 0:
        return None
    message = f"Not sent: the provider's Retry-After has {left_ms / 1000:.3g} s to go"
    failure = Failure("RATE_LIMIT", message, 429, math.ceil(left_ms))
    counts = FailureCounts().including(failure, settings)
    decision = decide(failure, settings, counts, retry=1, elapsed_ms=waited_ms + left_ms)
    if decision.action is Action.RETRY and not (can_move and left_ms > settings.fallback_after_ms):
        return None
    return Failure("RATE_LIMIT", message, 429, math.ceil(left_ms), reason=decision.reason)
