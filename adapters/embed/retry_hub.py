"""What all the requests of one `Reconnect` share."""

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import evolve

from ...core.classify.hints import whole_ms
from ...core.failure import Failure
from ...core.settings import RetrySettings
from ...ports.inbound.retry_service import RetryService
from ...ports.outbound.clock import Clock
from ..provider_errors import classify
from ..wiring import default_clock
from .events import RetryEvent
from .forks import after_fork
from .marks import Marks
from .voice import Voice

if TYPE_CHECKING:
    from .capsule_hub import CapsuleHub

Classifier = Callable[[Exception], Failure | None]
Listener = Callable[[RetryEvent], object]

_REMEMBERED_VERDICTS = 4096


class RetryHub:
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
        self.listener = listener
        self.capsules = capsules
        self.request_numbers = itertools.count(1)
        self.last_verdict = 0
        self._verdict_numbers = itertools.count(1)
        self._classifier = classifier
        self._own_clock = clock
        if capsules:
            self.voice = Voice((*secrets, *capsules.voice.secrets), capsules.voice.patterns)
        else:
            self.voice = Voice(secrets, tuple)
        self._start(settings)
        after_fork(self, self._restart)

    def classify(self, error: Exception) -> Failure | None:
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

    def gave_up_on(self, error: BaseException, *, since: int) -> bool:
        """Whether a nested call did. To retry that would multiply its budget."""
        return (self._verdicts.find(error) or 0) > since

    def _start(self, settings: RetrySettings) -> None:
        self.clock = default_clock() if self._own_clock is None else self._own_clock
        self.service = RetryService(self.clock, settings)
        self._verdicts: Marks[int] = Marks(_REMEMBERED_VERDICTS)

    def _restart(self) -> None:
        inherited = self.service
        self._start(inherited.settings)
        self.service.closed = inherited.closed


def _checked(failure: object) -> Failure:
    if not isinstance(failure, Failure) or not isinstance(failure.code, str):
        raise TypeError(f"it must return a Failure or None, not {type(failure).__name__}")
    return evolve(
        failure,
        message=str(failure.message),
        reason=str(failure.reason),
        retry_after_ms=whole_ms(failure.retry_after_ms),
    )
