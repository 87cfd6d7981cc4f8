"""The retry half: a decorator, and a loop of attempts."""

import os
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Self, TypeVar, Unpack, cast

from ...core.settings import RetrySettings
from ...ports.outbound import Clock, RouteStore
from .alternatives import first_of
from .attempts import Attempt, Attempts
from .decorator import decorated
from .failure_capsules import FailureCapsules
from .options import RetryOptions, changed, check_callbacks, checked_secrets, options_in_file
from .retry_context import Classifier, Listener, RetryContext
from .route import Route

Function = TypeVar("Function", bound=Callable[..., Any])
Name = TypeVar("Name", bound=Hashable)


class Retrier:
    """The decorator and the loop for one route."""

    def __init__(self, context: RetryContext, name: Hashable) -> None:
        self._context = context
        self._route = Route(context, name)

    def __call__(self, function: Function) -> Function:
        """`function`, called again after each model failure that is worth a retry."""
        return cast(Function, decorated(self._route, function))

    def __iter__(self) -> Iterator[Attempt]:
        return Attempts(self._route)

    def __aiter__(self) -> AsyncIterator[Attempt]:
        return Attempts(self._route)


class Reconnect(Retrier):
    """Retries model requests through outages. One instance serves any threads and tasks.

    `classifier` is asked before the built-in one, and returns None to leave it the exception.
    `on_event` is called where the request runs. `capsules` get the attempts. `secrets` are values
    to keep out of logs, notes and events. `route_store` opens a store of your own, in place of
    `shared_state`. A bad setting raises `SettingsError`.
    """

    def __init__(
        self,
        *,
        classifier: Classifier | None = None,
        on_event: Listener | None = None,
        capsules: FailureCapsules | None = None,
        secrets: Iterable[str] = (),
        clock: Clock | None = None,
        route_store: Callable[[], RouteStore] | None = None,
        **settings: Unpack[RetryOptions],
    ) -> None:
        check_callbacks(classifier=classifier, on_event=on_event, route_store=route_store)
        context = RetryContext(
            changed(RetrySettings(), settings),
            clock=clock,
            classifier=classifier,
            listener=on_event,
            capsules=None if capsules is None else capsules._sessions,
            secrets=checked_secrets(secrets),
            open_store=route_store,
        )
        super().__init__(context, None)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **arguments: Any) -> Self:
        """With the settings of a `--config` file. `arguments` are the constructor's, and win."""
        return cls(**options_in_file(RetrySettings, path) | arguments)

    @property
    def settings(self) -> RetrySettings:
        return self._context.service.settings

    def configure(self, **settings: Unpack[RetryOptions]) -> None:
        """Change settings. They apply to the next decision, also of a request that waits now."""
        self._context.configure(settings)

    def route(self, name: Hashable) -> Retrier:
        """The same decorator and loop, for requests to one provider or model among several."""
        return Retrier(self._context, name)

    def first_of(self, functions: Mapping[Name, Function]) -> Function:
        """One function that calls the first of these, and falls back on the others in order.

        They take the same arguments, and their keys name their routes.
        """
        return cast(Function, first_of(self._context, functions))

    def close(self) -> None:
        """End every wait at once, with its last failure. Later calls are tried only once."""
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()
