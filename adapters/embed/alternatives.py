"""A request that has several routes, and `Reconnect.first_of`."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any

from ...core.failure import Failure
from ...core.retry.machine import LIVE_PHASES
from ...core.retry.route import route_key
from ...ports.inbound.retries import FallbackChain, RetryChain
from ..python_errors import describe_exception
from .decorator import decorated
from .retry_context import RetryContext
from .route import Route


class Alternatives(Route):
    """The routes of one request, as names and keys in order. It is whichever of them is in use."""

    def __init__(self, context: RetryContext, routes: Sequence[tuple[Hashable, str]]) -> None:
        super().__init__(context, *routes[0])
        self.number = 0
        self._routes = routes
        self._choice: FallbackChain | None = None
        if len(routes) > 1:
            self.has_fallbacks = True
            self._choice = context.service.fallback_chain([key for _, key in routes])

    def chain(self) -> RetryChain:
        """Once that has ended, a stream can still fail on the route that it came from."""
        choice = self._choice
        return choice if choice and choice.request.phase in LIVE_PHASES else super().chain()

    def switch(self) -> bool:
        before, self.number = self.number, self._choice.route if self._choice else 0
        self.name, self.key = self._routes[self.number]
        return self.number != before

    def is_back(self) -> bool:
        return bool(self._choice and self._choice.has_brought_back)


class _Functions(Alternatives):
    def classify(self, error: BaseException) -> Failure | None:
        """Whatever a fallback raises, the primary may still answer (FALL-5)."""
        failure = super().classify(error)
        if failure is None and self.number > 0 and isinstance(error, Exception):
            return Failure("INVALID_CONFIG", describe_exception(error).headline)
        return failure


def first_of(context: RetryContext, functions: Mapping[Any, Callable[..., Any]]) -> Any:
    if (
        not isinstance(functions, Mapping)
        or not functions
        or not all(map(callable, functions.values()))
    ):
        raise TypeError("first_of takes a dict of functions by the names of their routes")
    routes, calls = [(name, route_key(name)) for name in functions], list(functions.values())

    def call(*args: Any, **kwargs: Any) -> Any:
        route = _Functions(context, routes)
        return decorated(route, lambda: calls[route.number](*args, **kwargs))()

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        route = _Functions(context, routes)

        async def chosen() -> Any:
            result = calls[route.number](*args, **kwargs)
            return await result if inspect.isawaitable(result) else result

        return await decorated(route, chosen)()

    return wraps(calls[0])(call_async if any(map(inspect.iscoroutinefunction, calls)) else call)
