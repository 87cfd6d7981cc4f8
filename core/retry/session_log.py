"""A retry chain as DSH's session log records it, and as it is restored from there.

DSH refuses to open a log whose `llm/retry` numbers skip or repeat, so the log is the truth.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve, frozen

from ..classify import refine
from ..classify.hints import whole_ms
from ..events import data_of
from ..failure import Failure
from ..json_codec import as_integer, as_object, as_text
from ..settings import RetrySettings
from ..settings.retry import LONGEST_TIMER_MS
from ..version import NAME
from .machine import Request, Wait

# Not derived from the settings: a chain keeps its numbers when they change (LOG-2).
POLICY_KEY = NAME


@frozen
class ChainAddress:
    """Where in a session a chain of retries belongs."""

    retry_id: str
    turn: int
    step: int
    provider: str


def read_failure(reported: object) -> Failure:
    """A failure as DSH reports it, before it is refined."""
    fields = as_object(reported)
    return Failure(
        code=as_text(fields.get("code")) or "UNKNOWN",
        message=as_text(fields.get("message")) or "",
        status=as_integer(fields.get("status")),
        retry_after_ms=whole_ms(fields.get("providerRetryAfterMs")),
        request_id=as_text(fields.get("requestId")),
    )


def read_wait_ms(data: Mapping[str, Any]) -> int | None:
    """The wait that an `llm/retry` announced. DSH's own policy writes fractions."""
    delay = data.get("delayMs")
    return round(delay) if isinstance(delay, int | float) and 0 <= delay < 2**53 else None


def failure_fields(failure: Failure) -> dict[str, Any]:
    """A failure in a form that DSH accepts."""
    fields = {
        "message": failure.message or failure.code,
        "code": failure.code,
        "status": failure.status if failure.status in range(100, 600) else None,
        "providerRetryAfterMs": failure.retry_after_ms,
        "requestId": failure.request_id,
    }
    return {key: value for key, value in fields.items() if value}


def retry_event(address: ChainAddress, wait: Wait, reported: Failure) -> dict[str, Any]:
    """The data of `llm/retry`. It holds the failure as reported."""
    bound = {} if wait.limit is None else {"maxRetries": wait.limit}  # LOG-3
    return {
        **started_event(address, wait.retry),
        "provider": address.provider,
        "mode": "normal" if bound else "always",
        "policyKey": POLICY_KEY,
        **bound,
        "delayMs": min(wait.delay_ms, LONGEST_TIMER_MS),  # LOG-4
        "failure": failure_fields(reported),
    }


def started_event(address: ChainAddress, retry: int) -> dict[str, Any]:
    """The data of `llm/retry-started`."""
    return {"retryId": address.retry_id, "turn": address.turn, "step": address.step, "retry": retry}


def catch_up(
    request: Request,
    address: ChainAddress,
    logged: Iterable[Mapping[str, Any]],
    clock_offset_ms: float,
    settings: RetrySettings,
) -> tuple[Request, ChainAddress]:
    """Take in the step's `llm/retry` events that `request` has not yet seen, oldest first (LOG-5).

    `clock_offset_ms` turns an event's wall time into the request's own clock.
    """
    for event in logged:
        data = data_of(event)
        place = data.get("turn"), data.get("step"), data.get("provider")
        if place != (address.turn, address.step, address.provider):
            continue
        failure = refine(read_failure(data.get("failure")))
        retry, time = as_integer(data.get("retry")) or 0, as_integer(event.get("time"))
        if request.first_failed_ms is None and time is not None:
            request = evolve(request, first_failed_ms=time + clock_offset_ms)
        if data.get("policyKey") != POLICY_KEY:
            request = evolve(request, counts=request.counts.passing_over(failure))
        elif retry > request.retries:
            counts = request.counts.including(failure, settings)
            request = evolve(request, retries=retry, counts=counts)
            address = evolve(address, retry_id=as_text(data.get("retryId")) or address.retry_id)
    return request, address
