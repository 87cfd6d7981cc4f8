"""Generators are retried until their first item. After it, a new try would repeat output."""

from collections.abc import AsyncGenerator, Callable, Generator, Hashable
from functools import partial
from inspect import isawaitable
from typing import Any

from .attempts import Attempts, Tries
from .retry_hub import RetryHub

Start = Callable[[], Any]


def retried_stream(hub: RetryHub, route: Hashable, start: Start) -> Generator[Any, Any, Any]:
    for attempt in Attempts(Tries(hub, route)):
        with attempt:
            stream = start()
            try:
                item = next(stream)
            except StopIteration as end:
                return end.value
    while True:
        thrown = None
        try:
            advance = partial(stream.send, (yield item))
        except GeneratorExit:
            stream.close()
            raise
        except BaseException as error:
            advance, thrown = partial(stream.throw, error), error
        try:
            item = advance()
        except StopIteration as end:
            return end.value
        except Exception as error:
            if error is not thrown:
                Tries(hub, route).raised_after_output(error)
            raise


def retried_async_stream(
    hub: RetryHub, route: Hashable, call: Callable[..., Any]
) -> Callable[..., AsyncGenerator[Any, Any]]:
    """An async generator function for `call`, which gives the stream or an awaitable of it."""

    async def retried(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        async for attempt in Attempts(Tries(hub, route)):
            with attempt:
                stream = call(*args, **kwargs)
                if isawaitable(stream):
                    stream = await stream
                try:
                    item = await anext(stream)
                except StopAsyncIteration:
                    return
        while True:
            thrown = None
            try:
                step = stream.asend((yield item))
            except GeneratorExit:
                await stream.aclose()
                raise
            except BaseException as error:
                step, thrown = stream.athrow(error), error
            try:
                item = await step
            except StopAsyncIteration:
                return
            except Exception as error:
                if error is not thrown:
                    Tries(hub, route).raised_after_output(error)
                raise

    return retried
