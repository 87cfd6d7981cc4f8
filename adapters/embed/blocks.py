"""Packs an exception that escapes a block or is reported, and waits until the capsule is written.

Without the wait, the host's own error handling would change the workspace, or end the process,
before the capsule is made.
"""

from typing import Self

from attrs import evolve

from ...core.capsule.attempts import attempt_of, class_and_ending
from ...core.stack.error_info import ErrorInfo
from ..provider_errors import classify
from ..provider_errors.origin import is_from_a_model_request
from ..provider_errors.target import target_behind
from ..python_errors import describe_exception
from .capsule_future import NO_CAPSULE, CapsuleFuture
from .recorder import Recorder
from .scopes import Scope, current_turn, remember
from .waiting import is_in_event_loop


class Block(Scope):
    """For `with` or `async with`. An exception that escapes it with no capsule yet is reported."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self.capsule = NO_CAPSULE
        """The capsule of the exception that it ended with, if there was one."""

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        super().__exit__(kind, error, traceback)
        self.finish(error)
        written(self.recorder, self.capsule)

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        super().__exit__(kind, error, traceback)
        self.finish(error)
        if not (self.capsule.done() or isinstance(error, GeneratorExit)):  # which forbids `await`
            self.recorder.context.service.end_graces(self.recorder.id)
            await self.capsule.wait_async()

    def finish(self, error: BaseException | None) -> None:
        """Sets `capsule`, and does not wait for it."""
        self.capsule = NO_CAPSULE
        if error is not None and is_failure(error):
            known = self._known_capsule(error)
            self.capsule = known or report(self.recorder, error, self.recorder.hosts_turn)

    def _known_capsule(self, error: BaseException) -> CapsuleFuture | None:
        capsule = self.captured.find(error)
        return None if capsule is None or capsule.is_void() else capsule


def is_failure(error: BaseException) -> bool:
    """Not a cancellation or an exit, unless a group holds an error beside it."""
    if isinstance(error, BaseExceptionGroup):
        return error.subgroup(Exception) is not None
    return isinstance(error, Exception)


def report(recorder: Recorder, error: BaseException, turn: int | None) -> CapsuleFuture:
    """Never raises."""
    try:
        capsule = recorder.captured.find(error)
        if capsule is None or capsule.is_void():
            capsule = recorder.report(described(recorder, error, turn), turn)
        remember(recorder, error, capsule)
    except Exception as fault:
        recorder.context.warn_once("an error could not be reported", fault)
        return NO_CAPSULE
    return capsule


def written(recorder: Recorder, capsule: CapsuleFuture) -> CapsuleFuture:
    """`capsule`, after waiting for it if this thread may."""
    service = recorder.context.service
    if not (capsule.done() or is_in_event_loop() or service.is_writing_thread()):
        service.end_graces(recorder.id)  # a host that waits records no `turn/end` meanwhile
        capsule.wait()
    return capsule


def described(recorder: Recorder, error: BaseException, turn: int | None) -> ErrorInfo:
    """A failed model request gets its code, and its place among the turn's attempts."""
    info, failure = describe_exception(error), recorder.given_up.find(error)
    if failure is None and is_from_a_model_request(error) and (failure := classify(error)):
        attempt = attempt_of(
            failure,
            time=recorder.now_ms(),
            turn=current_turn(recorder) if turn is None else turn,
            step=None,
            reason=class_and_ending(failure, retried=False),
            target=target_behind(error),
        )
        recorder.attempted(None, attempt)
        recorder.given_up.add(error, failure)
    return evolve(info, code=failure.code) if failure else info
