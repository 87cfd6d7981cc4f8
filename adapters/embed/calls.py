"""One call with its retries.

tenacity takes over at the first failure: to start it costs several times what the fastest retry
decorators cost for a whole call.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from .deferred import is_deferred
from .request import TrackedRequest
from .route import Route
from .waiting import is_in_event_loop

Result = TypeVar("Result")


def call(route: Route, send: Callable[[], Result], *, may_be_async: bool = False) -> Result:
    """What `may_be_async` must not block an event loop. It takes its turn when it is awaited."""
    since = route.context.last_give_up
    if route.has_fallbacks or route.key in route.context.paced:
        request = TrackedRequest(route, since)
        request.take_turn(may_wait=not (may_be_async and is_in_event_loop()))
        return request.retry(send)
    try:
        result = send()
    except Exception as error:
        request = TrackedRequest(route, since)
        if not request.raised(error):
            raise
    else:
        if not is_deferred(result):
            route.succeeded()
        return result
    return request.retry(send)  # outside the handler, so that no failure is the next one's context


async def call_async(route: Route, send: Callable[[], Awaitable[Result]]) -> Result:
    since = route.context.last_give_up
    if route.has_fallbacks or route.key in route.context.paced:
        request = TrackedRequest(route, since)
        await request.take_turn_async()
        return await request.retry_async(send)
    try:
        result = await send()
    except Exception as error:
        request = TrackedRequest(route, since)
        if not request.raised(error):
            raise
    else:
        if not is_deferred(result):
            route.succeeded()
        return result
    return await request.retry_async(send)
