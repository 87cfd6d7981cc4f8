"""The path of a capsule that may not have been written yet."""

import asyncio
import time
from collections.abc import Generator
from concurrent.futures import Future
from pathlib import Path
from typing import Any

LONGEST_WAIT_S = 15.0  # more than git is given, so that a git which hangs costs no capsule


class CapsuleFuture(Future[Path | None]):
    """Call `result()` or await it. It gives None, never an error, when no capsule was written."""

    def __init__(self) -> None:
        super().__init__()
        self.set_running_or_notify_cancel()  # a waiter that gives up must not cancel it for all
        self._deadline = time.monotonic() + LONGEST_WAIT_S

    def __await__(self) -> Generator[Any, None, Path | None]:
        return asyncio.wrap_future(self).__await__()

    def is_void(self) -> bool:
        return self.done() and self.result() is None

    def wait_left_s(self) -> float:
        """All the blocks that one exception escapes share one bound."""
        return max(self._deadline - time.monotonic(), 0)


NO_CAPSULE = CapsuleFuture()
NO_CAPSULE.set_result(None)
