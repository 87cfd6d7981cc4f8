"""Streams are retried until they open or give their first item. Later, a try repeats output."""

from collections.abc import AsyncGenerator, Callable, Generator
from functools import partial
from inspect import isawaitable
from typing import Any

from ...core.retry.policy import Obstacle
from .calls import call, call_async
from .request import TrackedRequest
from .route import Route

Start = Callable[[], Any]

_NO_ITEM = object()


class RetriedManager:
    """Stands in for a context manager that sends its request as it is entered."""

    def __init__(self, route: Route, start: Start) -> None:
        self._route, self._start = route, start
        self._manager: Any = None

    def __enter__(self) -> Any:
        def enter() -> Any:
            self._manager = self._start()
            return self._manager.__enter__()

        return call(self._route, enter)

    def __exit__(self, *ending: object) -> Any:
        return self._manager.__exit__(*ending)

    async def __aenter__(self) -> Any:
        async def enter() -> Any:
            self._manager = self._start()
            return await self._manager.__aenter__()

        return await call_async(self._route, enter)

    async def __aexit__(self, *ending: object) -> Any:
        return await self._manager.__aexit__(*ending)


def retried_stream(route: Route, start: Start) -> Generator[Any, Any, Any]:
    def first_item() -> tuple[Any, Any]:
        stream = start()
        try:
            return stream, next(stream)
        except StopIteration as end:
            return None, end.value

    stream, item = call(route, first_item)
    if stream is None:
        return item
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
                _raised_after_output(route, error)
            raise


def retried_async_stream(
    route: Route, function: Callable[..., Any]
) -> Callable[..., AsyncGenerator[Any, Any]]:
    """An async generator function for `function`, which gives the stream or an awaitable of it."""

    async def retried(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        async def first_item() -> tuple[Any, Any]:
            stream = function(*args, **kwargs)
            if isawaitable(stream):
                stream = await stream
            return stream, await anext(stream, _NO_ITEM)

        stream, item = await call_async(route, first_item)
        if item is _NO_ITEM:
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
                    _raised_after_output(route, error)
                raise

    return retried


def _raised_after_output(route: Route, error: Exception) -> None:
    TrackedRequest(route, route.context.last_give_up).raised(error, Obstacle.OUTPUT_DELIVERED)
