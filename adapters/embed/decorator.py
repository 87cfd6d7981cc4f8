"""Wraps each kind of callable. A call that succeeds at once allocates nothing of ours."""

import inspect
from collections.abc import Callable, Generator, Hashable
from functools import partial, wraps
from types import AsyncGeneratorType, GeneratorType
from typing import Any

from .attempts import Attempts, Tries
from .retry_hub import RetryHub
from .streams import Start, retried_async_stream, retried_stream

Function = Callable[..., Any]


def decorated(hub: RetryHub, route: Hashable, function: Any) -> Any:
    if isinstance(function, classmethod | staticmethod):
        return type(function)(decorated(hub, route, function.__func__))
    if not callable(function):
        raise TypeError(f"a Reconnect wraps a function, not {type(function).__name__!r}")
    if inspect.isasyncgenfunction(function):
        wrap: Callable[[RetryHub, Hashable, Function], Function] = retried_async_stream
    elif inspect.isgeneratorfunction(function):
        wrap = _generator_function
    else:
        wrap = _async_function if inspect.iscoroutinefunction(function) else _function
    return wraps(function)(wrap(hub, route, function))


def _generator_function(hub: RetryHub, route: Hashable, function: Function) -> Function:
    def retried(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        return (yield from retried_stream(hub, route, partial(function, *args, **kwargs)))

    return retried


def _function(hub: RetryHub, route: Hashable, function: Function) -> Function:
    finished: type | None = None  # the last type of result that needed no more running

    def retried(*args: Any, **kwargs: Any) -> Any:
        nonlocal finished
        since = hub.last_verdict
        try:
            result = function(*args, **kwargs)
        except Exception as error:
            attempts = _after_failure(hub, route, error, since)
            if attempts is None:
                raise
        else:
            if type(result) is not finished:
                if _is_lazy(result):
                    return _followed(hub, route, result, partial(function, *args, **kwargs))
                finished = type(result)
            if route in hub.troubled_routes:
                hub.service().succeeded(route)
            return result
        # Outside the handler, so that no failure becomes the context of the next.
        for attempt in attempts:
            with attempt:
                result = function(*args, **kwargs)
        return _followed(hub, route, result, partial(function, *args, **kwargs))

    return retried


def _async_function(hub: RetryHub, route: Hashable, function: Function) -> Function:
    async def retried(*args: Any, **kwargs: Any) -> Any:
        since = hub.last_verdict
        try:
            result = await function(*args, **kwargs)
        except Exception as error:
            attempts = _after_failure(hub, route, error, since)
            if attempts is None:
                raise
        else:
            if type(result) is not AsyncGeneratorType:
                if route in hub.troubled_routes:
                    hub.service().succeeded(route)
                return result
            attempts = None
        if attempts is not None:
            async for attempt in attempts:
                with attempt:
                    result = await function(*args, **kwargs)
        if type(result) is AsyncGeneratorType:  # its request goes out when it is first read
            return _followed(hub, route, result, partial(function, *args, **kwargs))
        return result

    return retried


def _after_failure(hub: RetryHub, route: Hashable, error: Exception, since: int) -> Attempts | None:
    tries = Tries(hub, route)
    return Attempts(tries, done=1) if tries.raised(error, since) else None


def _is_lazy(result: object) -> bool:
    return type(result) in (GeneratorType, AsyncGeneratorType) or inspect.isawaitable(result)


def _followed(hub: RetryHub, route: Hashable, result: Any, again: Start) -> Any:
    """A lambda or a client's wrapped method returns what only fails when it is run."""
    unused = [result]

    def start() -> Any:
        return unused.pop() if unused else again()

    if inspect.isawaitable(result):
        return _async_function(hub, route, start)()
    if type(result) is GeneratorType:
        return retried_stream(hub, route, start)
    if type(result) is AsyncGeneratorType:
        return retried_async_stream(hub, route, start)()
    return result
