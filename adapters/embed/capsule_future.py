"""The path of a capsule that may not have been written yet."""

import asyncio
import time
from collections.abc import Generator
from concurrent.futures import Future
from contextvars import copy_context
from pathlib import Path
from typing import Any

from .waiting import cancellation_put_off, wait, wait_async

LONGEST_WAIT_S = 15.0  # more than git is given, so that a git which hangs costs no capsule


class CapsuleFuture(Future[Path | None]):
    """Call `result()` or await it. It gives None, never an error, when no capsule was written."""

    def __init__(self) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()  # a waiter that gives up must not cancel it for all
        self.context = copy_context()
        """The failure's, for the listener."""
        self._deadline = time.monotonic() + LONGEST_WAIT_S

    def __await__(self) -> Generator[Any, None, Path | None]:
        return asyncio.wrap_future(self).__await__()

    def is_void(self) -> bool:
        return self.done() and self.result() is None

    def wait(self) -> None:
        """For the host, so with a bound. All the blocks that one exception escapes share it."""
        wait(self, [self._wait_left_s()])

    async def wait_async(self) -> None:
        if not self.done():
            with cancellation_put_off():
                await wait_async(self, [self._wait_left_s()])

    def _wait_left_s(self) -> float:
        return max(self._deadline - time.monotonic(), 0)


NO_CAPSULE = CapsuleFuture()
NO_CAPSULE.set_result(None)
