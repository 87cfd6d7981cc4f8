"""What a front end calls to have failed requests retried."""

from collections.abc import Container, Sequence
from concurrent.futures import Future
from typing import Protocol

from attrs import frozen

from ...core.failure import Failure
from ...core.retry.machine import GiveUp, Request, Wait
from ...core.retry.policy import Obstacle
from ...core.settings import RetrySettings


class RetryChain(Protocol):
    """One request's retries. It must end: by a `GiveUp`, `succeeded` or `abort`."""

    request: Request
    """The machine's state. A front end may restore it from a log before `failed`."""
    resubmit: Future[bool]
    """After a `Wait`: true when the request is to be sent again, false on an abort."""

    def failed(self, failure: Failure, obstacle: Obstacle | None = None) -> Wait | GiveUp: ...

    def resubmitted(self) -> None:
        """The host timed the wait itself, and has sent the request again."""

    def hurry(self) -> None:
        """End the wait now, or as soon as the provider's Retry-After has passed."""

    def succeeded(self) -> None: ...

    def abort(self) -> None: ...


class FallbackChain(RetryChain, Protocol):
    """The same over several routes. A `Wait` may be for a try on another one."""

    next_route: int
    """After a `Wait`: where the next try is expected to go."""
    has_brought_back: bool
    """After `succeeded`: the primary was down until then."""

    @property
    def route(self) -> int:
        """The place in the list of the route for the next try, or of the try under way."""

    def is_on(self, route: int) -> None:
        """The host has sent it there."""


@frozen
class Queued:
    """A try has to wait, with `waiting` requests in all, and at least until a ban has passed."""

    turn: Future[Failure | None]
    """None when it may be sent. A failure says that it is not to be, and why."""
    waiting: int
    ban_ms: int
    is_news: bool
    """Nobody has been told of this queue for a while."""


class QueuePlace(Protocol):
    """One request's place on its route, through all its tries. It must `leave` in the end."""

    def enter(self) -> Queued | None:
        """Before each try. None says to send it now."""

    def failed(self, failure: Failure) -> None: ...

    def leave(self) -> None: ...


class Retries(Protocol):
    """Safe to share between threads. Requests with the same `route` recover together.

    A route is given by its `route_key`.
    """

    settings: RetrySettings
    closed: bool

    @property
    def paced(self) -> Container[str]:
        """A first try on any other route needs no place. It is always the same object."""

    @property
    def is_shared(self) -> bool:
        """Whether another process can have a route paced."""

    def configure(self, settings: RetrySettings) -> None: ...

    def place(self, route: str, *, can_move: bool = False) -> QueuePlace:
        """A request that `can_move` does not wait out a long Retry-After."""

    def fallback_chain(self, routes: Sequence[str], unusable: Sequence[int] = ()) -> FallbackChain:
        """Before the first try. The primary comes first."""

    def is_down(self, route: str, /) -> bool: ...

    def stop_sharing(self) -> None:
        """It takes no lock, so that the collector may call it."""

    def flush(self) -> None:
        """Wait a moment for what has yet to be shared."""

    def chain(self, route: str) -> RetryChain: ...

    def succeeded(self, route: str, /) -> None:
        """A request that had not failed has succeeded."""

    def has_succeeded(self, route: str, /) -> bool: ...

    def close(self) -> None:
        """End every wait at once. Later failures are not retried."""
