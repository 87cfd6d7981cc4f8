"""Settings of the reconnect half."""

from attrs import frozen

from .fallback import Fallback, read_fallback
from .fields import address, entries, integer, switch
from .retry_rule import RetryRule, read_rule

LONGEST_TIMER_MS = 2**31 - 1


def is_store_url(text: str) -> bool:
    return text.strip().startswith(("valkey://", "valkeys://", "redis://", "rediss://"))


@frozen(kw_only=True)
class RetrySettings:
    """When a failed model request is sent again."""

    max_delay_ms: int = integer(
        60_000,
        1000,
        LONGEST_TIMER_MS,
        "Maximum retry delay",
        "Waits double from 1 second up to this. A provider's Retry-After may be longer.",
    )
    retry_quota: bool = switch(
        False,
        "Retry quota errors",
        "Keep trying when the balance or quota is used up, until it is refilled.",
    )
    retry_unknown: bool = switch(
        True,
        "Retry unknown errors indefinitely",
        "Treat an error with an unfamiliar code as transient.",
    )
    unknown_max_retries: int = integer(
        3,
        0,
        100,
        "Maximum unknown-error retries",
        "How many unknown errors in a row are retried when they are not retried indefinitely.",
    )
    progress_timeout_ms: int = integer(
        300_000,
        0,
        LONGEST_TIMER_MS,
        "Progress timeout",
        "End a stream that has sent no content for this long, and retry it. "
        "Doubles each time for the same request. 0 is off.",
    )
    max_retries: int | None = integer(
        None,
        0,
        2**31 - 1,
        "Retry budget",
        "Give up on a request after this many retries. Unset means no limit.",
    )
    max_elapsed_ms: int | None = integer(
        None,
        1,
        2**53 - 1,
        "Time budget",
        "Give up when the next try would come later than this after the first failure. "
        "Unset means no limit.",
    )
    fallbacks: tuple[Fallback, ...] = entries(
        "Fallback models",
        "Where a request goes, in this order, while its own model is failing. "
        "They are sent the whole conversation.",
        "models",
        read_fallback,
    )
    fallback_after_ms: int = integer(
        30_000,
        0,
        LONGEST_TIMER_MS,
        "Fall back after",
        "How long a request keeps failing before it moves on.",
    )
    retry_rules: tuple[RetryRule, ...] = entries(
        "Retry rules",
        "Your own decisions, by code, status or message. The first rule that matches is used.",
        "rules",
        read_rule,
    )
    shared_state: str | None = address(
        "Shared state",
        "Where processes share outages, Retry-After and the pace. Unset means the variable "
        "DSH_LIFELINE_SHARED_STATE, or else nowhere.",
        "a file's path, a valkey:// or redis:// URL, or unset",
        lambda text: is_store_url(text) or "://" not in text,
    )
