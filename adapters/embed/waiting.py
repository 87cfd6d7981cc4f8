"""How the host waits for capsules: never without a bound, and never by blocking an event loop."""

import asyncio
import concurrent.futures
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any


def is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


def wait(future: Future[Any], timeouts_s: Iterable[float]) -> bool:
    """Whether `future` is done before the last of the timeouts has run out."""
    return future.done() or any(concurrent.futures.wait([future], s).done for s in timeouts_s)


async def wait_async(future: Future[Any], timeouts_s: Iterable[float]) -> bool:
    """Like `wait`. Outside asyncio, as under trio, it returns at once."""
    if not future.done() and is_in_event_loop():
        awaitable = asyncio.wrap_future(future)
        try:
            for timeout_s in timeouts_s:
                await asyncio.wait([awaitable], timeout=timeout_s)
                if awaitable.done():
                    break
        finally:
            awaitable.cancel()
    return future.done()
