"""A route of a `Reconnect`, and what its requests know besides their exceptions."""

from collections.abc import Hashable

from ...core.capsule.target import Target
from ...core.failure import Failure
from ...core.retry.route import route_key
from ...ports.inbound.retries import QueuePlace, RetryChain
from ..provider_errors.target import target_behind
from .attempt_log import AttemptLog
from .notifier import Notifier
from .recorder import Recorder
from .retry_context import RetryContext
from .scopes import current_turn

CLOSED = "the Reconnect was closed"


class Route:
    """`name` is the caller's, and `key` its form for the retry service.

    The HTTP transport sees more of a request than a decorator does, and overrides these answers.
    """

    def __init__(self, context: RetryContext, name: Hashable, key: str | None = None) -> None:
        self.context = context
        self.name = name
        self.has_fallbacks = False
        self.key = key or route_key(name)

    def succeeded(self) -> None:
        self.context.service.succeeded(self.key)

    def chain(self) -> RetryChain:
        return self.context.service.chain(self.key)

    def place(self) -> QueuePlace:
        return self.context.service.place(self.key, can_move=self.has_fallbacks)

    def answered(self, place: QueuePlace) -> None:
        """The call has returned, and is no longer in flight."""
        place.leave()

    def switch(self) -> bool:
        """Before a try: whether it is another route from now on."""
        return False

    def is_back(self) -> bool:
        """After a success: whether traffic now returns from a fallback."""
        return False

    def closure(self) -> str | None:
        """Why nothing more may be sent, if that is so."""
        return CLOSED if self.context.service.closed else None

    def classify(self, error: BaseException) -> Failure | None:
        return self.context.classify(error)

    def target(self, error: BaseException | None) -> Target:
        return target_behind(error, None if self.name is None else str(self.name))

    def session(self) -> Recorder | None:
        return self.context.capsules.active_session() if self.context.capsules else None

    def attempt_log(self) -> AttemptLog | None:
        session = self.session()
        return AttemptLog(session, current_turn(session)) if session else None

    def notifier(self) -> Notifier:
        return self.context.notifier

    def gave_up(self, failure: Failure, retries: int, reason: str, *, binding: bool) -> None:
        """A decorator says so in a note on the exception."""
