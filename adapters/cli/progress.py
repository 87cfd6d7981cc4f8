"""A progress bar on standard error, for runs that turn out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.5


@contextmanager
def byte_progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Call the result with the size of each piece that has been read."""
    show_at = time.monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    done = 0
    update: Callable[[int], None] | None = None

    with ExitStack() as stack:

        def advance(size: int) -> None:
            nonlocal done, update
            done += size
            if update is None and time.monotonic() >= show_at:
                update = stack.enter_context(_bar(label, total))
            if update:
                update(done)

        yield advance


@contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
