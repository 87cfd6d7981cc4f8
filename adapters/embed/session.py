"""One conversation or run of an agent, whose events make up the timeline of its capsules."""

from collections.abc import Mapping
from typing import Any, Self

from ...events import SessionEvent
from .blocks import Block, report, written
from .capsule_future import CapsuleFuture
from .recorder import Recorder
from .scopes import current_turn
from .spans import ToolSpan, TurnSpan


class Session:
    """From `FailureCapsules.session`. No method raises. Only a failure waits, for its capsule.

    As a context manager it is `active`, and is closed when the last such block ends.
    """

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._block: Block | None = None

    @property
    def id(self) -> str:
        return self._recorder.id

    def record(self, event: SessionEvent | Mapping[str, Any]) -> None:
        """Keep a copy of a typed event or of `{type, data}`, with `seq` and `time` or without."""
        self._recorder.record_for_host(event, current_turn(self._recorder))

    def report(self, error: BaseException, *, turn: int | None = None) -> CapsuleFuture:
        """Pack an exception that was caught, unless it has a capsule already.

        It waits until the capsule is written. In an event loop it does not: await the result.
        If you record `turn/end` yourself, name the `turn`, and the two give one capsule.
        """
        return written(self._recorder, report(self._recorder, error, turn))

    def turn(self) -> TurnSpan:
        """One turn of the agent: use it as a block, or call its `start` and `end`."""
        return TurnSpan(self._recorder)

    def tool_call(
        self, name: str, arguments: Any = None, *, call_id: str | None = None
    ) -> ToolSpan:
        """One call of a tool: use it as a block, or call its `start` and `end`."""
        return ToolSpan(self._recorder, name, arguments, call_id)

    def active(self) -> Block:
        """A block that records no event. Its failures and failed requests are this session's."""
        return Block(self._recorder)

    def close(self) -> None:
        """Free the session's memory. Its capsules are still written; later events are dropped."""
        self._recorder.close()

    def __enter__(self) -> Self:
        self._block = self._block or self.active()
        self._block.__enter__()
        self._recorder.hold()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            (self._block or self.active()).__exit__(kind, error, traceback)
        finally:
            self._recorder.release()

    async def __aenter__(self) -> Self:
        return self.__enter__()

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            await (self._block or self.active()).__aexit__(kind, error, traceback)
        finally:
            self._recorder.release()
