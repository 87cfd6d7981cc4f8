"""What all the requests of one `Reconnect` share."""

import itertools
import threading
from collections.abc import Callable, Mapping
from weakref import WeakKeyDictionary

from attrs import evolve

from ...core.classify.hints import whole_ms
from ...core.failure import Failure
from ...core.printable import one_line
from ...core.retry.notices import skip_notice
from ...core.settings import RetrySettings
from ...events import RetryEvent
from ...ports.outbound import Clock, RouteStore
from ..provider_errors import classify
from ..provider_errors.client_retries import retries_by_the_client
from ..provider_errors.exceptions import was_given_up_by_a_transport
from ..wiring import default_clock, retry_service
from .notifier import LOG, Notifier
from .options import changed
from .process_hooks import Hooks, after_fork, at_exit
from .registry import SessionRegistry
from .seen_exceptions import SeenExceptions

Classifier = Callable[[Exception], Failure | None]
Listener = Callable[[RetryEvent], object]

_REMEMBERED_GIVE_UPS = 4096


class RetryContext:
    def __init__(
        self,
        settings: RetrySettings,
        *,
        clock: Clock | None,
        classifier: Classifier | None,
        listener: Listener | None,
        capsules: SessionRegistry | None,
        secrets: tuple[str, ...],
        open_store: Callable[[], RouteStore] | None,
    ) -> None:
        self.listener = listener
        self.capsules = capsules
        self.on_close: Hooks = WeakKeyDictionary()
        self.request_numbers = itertools.count(1)
        self.last_give_up = 0
        """A try notes this number as it begins, to tell what was given up inside it."""
        self._give_up_numbers = itertools.count(1)
        self._classifier = classifier
        self._own_clock, self._open_store = clock, open_store
        self._has_warned_of_client = False
        self._skipped: set[tuple[str, str]] = set()
        if capsules:
            shared = capsules.context.notifier
            self.notifier = Notifier((*secrets, *shared.secrets), shared.patterns)
        else:
            self.notifier = Notifier(secrets, tuple)
        self._start(settings)
        after_fork(self, RetryContext._restart)
        at_exit(self, lambda context: context.service.flush())

    def __del__(self) -> None:
        """The threads of a store would otherwise outlive it."""
        if hasattr(self, "service"):
            self.service.stop_sharing()

    def configure(self, options: Mapping[str, object]) -> None:
        with self._lock:
            self.service.configure(changed(self.service.settings, options))

    def classify(self, error: BaseException) -> Failure | None:
        if not isinstance(error, Exception):
            return None
        if self._classifier is not None:
            try:
                if (failure := self._classifier(error)) is not None:
                    return _checked(failure)
            except Exception as fault:
                self.notifier.warn_of("the classifier failed", fault)
        return classify(error)

    def give_up_on(self, error: BaseException) -> None:
        self.last_give_up = number = next(self._give_up_numbers)
        self._given_up.add(error, number)

    def gave_up_on(self, error: BaseException, since: int) -> bool:
        return (self._given_up.find(error) or 0) > since or was_given_up_by_a_transport(error)

    def close(self) -> None:
        self.service.close()
        for owner, end_requests in list(self.on_close.items()):
            end_requests(owner)

    def warn_of_client_retries(self, error: BaseException) -> None:
        if (count := retries_by_the_client(error)) and not self._has_warned_of_client:
            self._has_warned_of_client = True
            LOG.warning(
                "the client sends each failing request %d times by itself, which multiplies our "
                "retries and cannot be cancelled; turn its retries off, as with max_retries=0",
                count + 1,
            )

    def warn_of_skip(self, fallback: str, problem: str) -> None:
        if (fallback, problem) not in self._skipped:
            self._skipped.add((fallback, problem))
            LOG.warning("%s", one_line(self.notifier.redacted(skip_notice(fallback, problem))))

    def _start(self, settings: RetrySettings) -> None:
        self.clock = default_clock() if self._own_clock is None else self._own_clock
        self.service = retry_service(self.clock, settings, open_store=self._open_store)
        self.paced = self.service.paced
        self._given_up: SeenExceptions[int] = SeenExceptions(_REMEMBERED_GIVE_UPS)
        self._lock = threading.RLock()

    def _restart(self) -> None:
        inherited = self.service
        self._start(inherited.settings)
        if inherited.closed:
            self.service.close()


def _checked(failure: object) -> Failure:
    if not isinstance(failure, Failure) or not isinstance(failure.code, str):
        raise TypeError(f"it must return a Failure or None, not {type(failure).__name__}")
    return evolve(
        failure,
        message=str(failure.message),
        reason=str(failure.reason),
        retry_after_ms=whole_ms(failure.retry_after_ms),
    )
