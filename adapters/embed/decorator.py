"""Wraps each kind of callable."""

import inspect
from collections.abc import Callable, Generator
from functools import partial, wraps
from types import AsyncGeneratorType, GeneratorType
from typing import Any

from .calls import call, call_async
from .deferred import is_deferred
from .route import Route
from .streams import RetriedManager, Start, retried_async_stream, retried_stream


def decorated(route: Route, function: Any) -> Any:
    if isinstance(function, classmethod | staticmethod):
        return type(function)(decorated(route, function.__func__))
    if not callable(function):
        raise TypeError(f"a Reconnect wraps a function, not {type(function).__name__!r}")

    def retried(*args: Any, **kwargs: Any) -> Any:
        send = partial(function, *args, **kwargs)
        return _followed(route, call(route, send, may_be_async=True), send)

    async def retried_async(*args: Any, **kwargs: Any) -> Any:
        return await _awaited(route, partial(function, *args, **kwargs))

    def retried_generator(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from retried_stream(route, partial(function, *args, **kwargs)))

    wrapper: Callable[..., Any]
    if inspect.isasyncgenfunction(function):
        wrapper = retried_async_stream(route, function)
    elif inspect.isgeneratorfunction(function):
        wrapper = retried_generator
    else:
        wrapper = retried_async if inspect.iscoroutinefunction(function) else retried
    return wraps(function)(wrapper)


async def _awaited(route: Route, send: Start) -> Any:
    result = await call_async(route, send)
    if isinstance(result, AsyncGeneratorType):  # its request goes out when it is first read
        return _followed(route, result, send)
    return result


def _followed(route: Route, result: Any, again: Start) -> Any:
    """`result`, with retries for the request that it has yet to send, if there is one."""
    if not is_deferred(result):
        return result
    unused = [result]

    def start() -> Any:
        return unused.pop() if unused else again()

    if inspect.isawaitable(result):
        return _awaited(route, start)
    if isinstance(result, GeneratorType):
        return retried_stream(route, start)
    if isinstance(result, AsyncGeneratorType):
        return retried_async_stream(route, start)()
    return RetriedManager(route, start)
