"""The retry half: a decorator, and a loop of attempts."""

from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, cast

from ...core.settings import RetrySettings
from ...ports.outbound.clock import Clock
from .attempts import Attempt, Attempts, Tries
from .decorator import decorated
from .options import RetryOptions, changed, check_callbacks, checked_secrets
from .retry_hub import Classifier, Listener, RetryHub

if TYPE_CHECKING:
    from .failure_capsules import FailureCapsules

Function = TypeVar("Function", bound=Callable[..., Any])


class Route:
    """Requests that probe an outage in turn and recover together."""

    def __init__(self, hub: RetryHub, name: Hashable) -> None:
        hash(name)  # fail here, not in the middle of a call
        self._hub = hub
        self._name = name

    def __call__(self, function: Function) -> Function:
        """`function`, called again after each model failure that is worth a retry."""
        return cast(Function, decorated(self._hub, self._name, function))

    def __iter__(self) -> Iterator[Attempt]:
        return Attempts(Tries(self._hub, self._name))

    def __aiter__(self) -> AsyncIterator[Attempt]:
        return Attempts(Tries(self._hub, self._name))


class Reconnect(Route):
    """Retries model requests through outages. One instance serves any threads and tasks.

    `classifier` is asked before the built-in one, and returns None to leave it the exception.
    `on_event` is called where the request runs. `capsules` get the attempts. `secrets` are values
    to keep out of logs, notes and events. A bad setting raises `SettingsError`.
    """

    def __init__(
        self,
        *,
        classifier: Classifier | None = None,
        on_event: Listener | None = None,
        capsules: "FailureCapsules | None" = None,
        secrets: Iterable[str] = (),
        clock: Clock | None = None,
        **settings: Unpack[RetryOptions],
    ) -> None:
        check_callbacks(classifier=classifier, on_event=on_event)
        hub = RetryHub(
            changed(RetrySettings(), settings),
            clock=clock,
            classifier=classifier,
            listener=on_event,
            capsules=None if capsules is None else capsules._hub,
            secrets=checked_secrets(secrets),
        )
        super().__init__(hub, None)

    @property
    def settings(self) -> RetrySettings:
        return self._hub.settings

    def configure(self, **settings: Unpack[RetryOptions]) -> None:
        """Change settings. They apply to the next decision, also of a request that waits now."""
        self._hub.configure(settings)

    def route(self, name: Hashable) -> Route:
        """The same decorator and loop, for requests to one provider or model among several."""
        return Route(self._hub, name)

    def close(self) -> None:
        """End every wait at once, with its last failure. Later calls are tried only once."""
        self._hub.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()
