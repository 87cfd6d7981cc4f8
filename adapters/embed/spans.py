"""Turns and tool calls: work with a start and an end, told by two calls or by one block."""

import itertools
from abc import ABC, abstractmethod
from typing import Any, Self

from attrs import evolve

from ...core.events import LoggedResult, tool_call, tool_result, turn_end
from ...core.json_codec import dumps
from ...core.snapshot import snapshot
from ...core.stack.error_info import ErrorInfo
from ..python_errors import describe_exception, process_output
from .blocks import Block, described, is_failure, written
from .capsule_future import CapsuleFuture
from .recorder import Recorder
from .scopes import current_turn, remember

_CALL_NUMBERS = itertools.count(1)


class SessionSpan(Block, ABC):
    """As a block, it starts on entry and ends on exit, with the exception that escapes."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder)
        self._is_running = False

    def start(self) -> Self:
        """Record the start, unless it is running already."""
        if not self._is_running:
            self._is_running = True
            self._record_start()
        return self

    def end(self, error: BaseException | None = None) -> CapsuleFuture:
        """Record the end, unless it has ended already, and pack `error`. Gives `capsule`."""
        self.finish(error)
        return written(self.recorder, self.capsule)

    def __enter__(self) -> Self:
        return super().__enter__().start()

    def finish(self, error: BaseException | None) -> None:
        if self._is_running:
            self._is_running = False
            try:
                self._record_end(error)
            except Exception as fault:
                self.recorder.context.warn_once("the end of a block could not be recorded", fault)

    @abstractmethod
    def _record_start(self) -> None: ...

    @abstractmethod
    def _record_end(self, error: BaseException | None) -> None: ...

    def _capture(self, error: BaseException, event: dict[str, Any], info: ErrorInfo) -> None:
        if known := self._known_capsule(error):
            self.recorder.record(event)
        self.capsule = known or self.recorder.record_failure(event, info)
        remember(self.recorder, error, self.capsule)


class TurnSpan(SessionSpan):
    """Records `turn/start` and `turn/end`."""

    number = 0

    def _record_start(self) -> None:
        self.number = self.own_turn = self.recorder.start_turn()
        self.recorder.captured_in_turn = self.captured

    def _record_end(self, error: BaseException | None) -> None:
        if self.recorder.captured_in_turn is self.captured:
            self.recorder.captured_in_turn = None
        if error is None:
            self.recorder.record(turn_end(self.number, "completed"))
            return
        is_known = self._known_capsule(error) is not None
        info = (
            describe_exception(error) if is_known else described(self.recorder, error, self.number)
        )
        brief = _brief(info)
        # In the log, a turn's error with a code means that a model request has failed.
        if not is_known and (failure := self.recorder.given_up.find(error)):
            brief.update(code=failure.code, status=failure.status)
        ending = "error" if is_failure(error) else "aborted"
        self._capture(error, turn_end(self.number, ending, brief), info)


class ToolSpan(SessionSpan):
    """Records `tool/call` and `tool/result`. Set `result` to have the output in the timeline."""

    def __init__(self, recorder: Recorder, name: str, arguments: Any, call_id: str | None) -> None:
        super().__init__(recorder)
        self.result: Any = ""
        self._call_id = call_id or f"call-{next(_CALL_NUMBERS)}"
        self._name = name
        self._arguments = arguments
        self._turn: int | None = None

    def _record_start(self) -> None:
        self._turn = current_turn(self.recorder)
        self.recorder.record(tool_call(self._turn, self._call_id, self._name, self._arguments))

    def _record_end(self, error: BaseException | None) -> None:
        if error is None:
            result = LoggedResult(self._call_id, False, _as_text(self.result))
            self.recorder.record(tool_result(self._turn, result))
            return
        info = describe_exception(error)
        if failure := self.recorder.given_up.find(error):  # such as a subagent's model request
            info = evolve(info, code=failure.code)
        brief = _brief(info)
        output = "" if self.result is None else _as_text(self.result)
        texts = (output or process_output(error, "stdout"), brief.pop("message"))
        result = LoggedResult(self._call_id, True, "\n".join(filter(None, texts)))
        if is_failure(error):
            brief["code"] = info.code
            self._capture(error, tool_result(self._turn, result, brief), info)
        else:  # the turn was stopped; the tool did not fail
            brief["code"] = "ABORTED"
            self.recorder.record(tool_result(self._turn, result, brief))


def _as_text(result: object) -> str:
    return result if isinstance(result, str) else dumps(snapshot(result)).decode()


def _brief(info: ErrorInfo) -> dict[str, Any]:
    return {"name": info.name, "message": info.message}
