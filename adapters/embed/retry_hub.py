"""What all the requests of one `Reconnect` share."""

import itertools
import threading
from collections.abc import Callable, Container, Hashable, Mapping
from typing import TYPE_CHECKING

from attrs import evolve

from ...core.failure import Failure
from ...core.settings import RetrySettings
from ...ports.outbound.clock import Clock
from ..wiring import default_clock
from .events import RetryEvent
from .forks import after_fork
from .marks import Marks
from .options import changed
from .voice import Voice

if TYPE_CHECKING:
    from ...ports.inbound.retry_service import RetryService
    from .capsule_hub import CapsuleHub

Classifier = Callable[[Exception], Failure | None]
Listener = Callable[[RetryEvent], object]

_REMEMBERED_VERDICTS = 4096


class RetryHub:
    """The retry service and the classifier load at the first failure, to keep starting quick."""

    def __init__(
        self,
        settings: RetrySettings,
        *,
        clock: Clock | None,
        classifier: Classifier | None,
        listener: Listener | None,
        capsules: "CapsuleHub | None",
        secrets: tuple[str, ...],
    ) -> None:
        self.settings = settings
        self.listener = listener
        self.capsules = capsules
        self.request_numbers = itertools.count(1)
        self.last_verdict = 0
        self._verdict_numbers = itertools.count(1)
        self._classifier = classifier
        self._own_clock = clock
        self._closed = False
        if capsules:
            self.voice = Voice((*secrets, *capsules.voice.secrets), capsules.voice.patterns)
        else:
            self.voice = Voice(secrets, tuple)
        self._start()
        after_fork(self, self._start)

    def _start(self) -> None:
        self.clock = default_clock() if self._own_clock is None else self._own_clock
        self.troubled_routes: Container[Hashable] = ()
        self._service: RetryService | None = None
        self._verdicts: Marks[int] = Marks(_REMEMBERED_VERDICTS)
        self._lock = threading.RLock()

    def service(self) -> "RetryService":
        from ...ports.inbound.retry_service import RetryService

        with self._lock:
            if self._service is None:
                self._service = RetryService(self.clock, self.settings)
                self.troubled_routes = self._service.troubled_routes
                if self._closed:
                    self._service.close()
            return self._service

    def configure(self, options: Mapping[str, object]) -> None:
        with self._lock:
            self.settings = changed(self.settings, options)
            if self._service:
                self._service.settings = self.settings

    def close(self) -> None:
        with self._lock:
            self._closed, service = True, self._service
        if service:
            service.close()

    def classify(self, error: Exception) -> Failure | None:
        from ..provider_errors import classify

        if self._classifier is not None:
            try:
                if (failure := self._classifier(error)) is not None:
                    return _checked(failure)
            except Exception as fault:
                self.voice.warn_of("the classifier failed", fault)
        return classify(error)

    def give_up_on(self, error: BaseException) -> None:
        self.last_verdict = verdict = next(self._verdict_numbers)
        self._verdicts.add(error, verdict)

    def gave_up_on(self, error: BaseException, since: int) -> bool:
        """Whether a nested call did. To retry that would multiply its budget."""
        return (self._verdicts.find(error) or 0) > since


def _checked(failure: object) -> Failure:
    from ...core.classify.hints import whole_ms

    if not isinstance(failure, Failure) or not isinstance(failure.code, str):
        raise TypeError(f"it must return a Failure or None, not {type(failure).__name__}")
    return evolve(
        failure,
        message=str(failure.message),
        reason=str(failure.reason),
        retry_after_ms=whole_ms(failure.retry_after_ms),
    )
