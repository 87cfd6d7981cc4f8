"""Answers an SDK's own retries of a request that was given up with a network error.

A reply can tell the SDK not to retry, and an exception cannot. The SDK comes back in the same
thread or task, with the same body and a higher count, and gets the same error with nothing sent.
"""

from contextvars import ContextVar

import httpx2
from attrs import frozen

from ..provider_errors.endings import EXTENSION, Ending


@frozen
class _GivenUp:
    request: int  # a hash, as the body may be large
    ending: Ending
    kind: type[httpx2.RequestError]
    message: str


_LATEST: ContextVar[_GivenUp | None] = ContextVar("dsh_lifeline_given_up", default=None)


def remember(request: httpx2.Request, ending: Ending, error: httpx2.RequestError) -> None:
    _LATEST.set(_GivenUp(_identity(request), ending, type(error), str(error)))


def refuse_a_repeat(request: httpx2.Request) -> None:
    if (latest := _LATEST.get()) is None:
        return
    is_a_retry = request.headers.get("x-stainless-retry-count", "0") != "0"
    if is_a_retry and latest.request == _identity(request):
        request.extensions[EXTENSION] = latest.ending
        raise latest.kind(latest.message, request=request)
    _LATEST.set(None)


def _identity(request: httpx2.Request) -> int:
    return hash((request.url, request.content))
