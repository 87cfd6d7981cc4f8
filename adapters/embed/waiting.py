"""How the host waits for capsules: never without a bound, and never by blocking an event loop."""

import asyncio
import concurrent.futures
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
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


@contextmanager
def cancellation_put_off() -> Iterator[None]:
    """A cancellation ends the block quietly, and reaches the task at its next `await`.

    Otherwise a wait of ours would replace the exception that the host is raising.
    """
    task = asyncio.current_task() if is_in_event_loop() else None
    requests = task.cancelling() if task else 0
    try:
        yield
    except asyncio.CancelledError as cancelled:
        if task is None:
            raise
        requests = min(requests, task.cancelling() - 1)  # it may have been pending already
        task.get_loop().call_soon(_cancel_again, task, requests, cancelled.args[:1])


def _cancel_again(task: asyncio.Task[Any], requests_before: int, message: tuple[Any, ...]) -> None:
    """Unless the request was withdrawn, as by an `asyncio.timeout` that the task has left."""
    if not task.done() and task.cancelling() > requests_before:
        task.cancel(*message)
        task.uncancel()  # it is the same request, not one more
