"""The line that tells a person of a wait, or of its end, in every front end. Not redacted."""

from .. import codes
from ..failure import Failure
from .machine import Wait

# These come from the provider itself, so the way to it is open.
_ANSWERED = codes.QUOTA | {"EMPTY_RESPONSE", "RATE_LIMIT"}
_CHECK_THE_WAY = "this route has never succeeded: check the address, proxy and certificate"


def route_name(provider: str | None, model: str | None) -> str:
    return "/".join(filter(None, (provider, model)))


def describe_request(
    route: object = None, session: str | None = None, purpose: str = "model"
) -> str:
    names = {"route": route, "session": session}
    known = ", ".join(f"{what} {name}" for what, name in names.items() if name is not None)
    return f"{purpose} request ({known})" if known else f"{purpose} request"


def wait_notice(request: str, wait: Wait, cause: str, *, route_has_succeeded: bool) -> str:
    limit = "" if wait.limit is None else f" of {wait.limit}"
    when = f"retry {wait.retry}{limit} in {wait.delay_ms / 1000:g} s"
    is_reachable = route_has_succeeded or wait.failure.code in _ANSWERED
    advice = "" if is_reachable else f" ({_CHECK_THE_WAY})"
    return f"{_failed(request, wait.failure)}; {when}: {cause}{advice}"


def switch_notice(request: str, route: str, *, has_failed: bool) -> str:
    why = "" if has_failed else ", as its own route is down"
    return f"{request} goes to {route}{why}"


def skip_notice(fallback: str, problem: str) -> str:
    return f"the fallback {fallback} is skipped: {problem}"


def return_notice(route: str) -> str:
    return f"route {route} answers again, and requests return to it"


def queue_notice(request: str, waiting: int, ban_ms: int) -> str:
    ban = f"; the provider's Retry-After has {ban_ms / 1000:g} s to go" if ban_ms else ""
    return f"{request} waits its turn under a rate limit, with {waiting} in the queue{ban}"


def give_up_notice(request: str, failure: Failure, retries: int, reason: str) -> str:
    return f"{_failed(request, failure)}; {ending(retries)}: {reason}"


def ending(retries: int) -> str:
    count = f"{retries} {'retry' if retries == 1 else 'retries'}"
    return f"gave up after {count}" if retries else "not retried"


def _failed(request: str, failure: Failure) -> str:
    status = f" {failure.status}" if failure.status else ""
    return f"{request} failed with {failure.code}{status}"
