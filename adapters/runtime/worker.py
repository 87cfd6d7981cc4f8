"""Runs jobs in order, on a thread that lives only while there are any.

Adding a job takes no lock, so a signal handler may do it, whatever it has interrupted.
"""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future


class Worker:
    """Unless it is a `daemon`, the interpreter waits for its thread at exit."""

    def __init__(self, name: str, *, daemon: bool = False) -> None:
        self.started = 0
        """Counts jobs, so that whoever waits can tell a slow worker from a stuck one."""
        self._name, self._daemon = name, daemon
        self._jobs: deque[Callable[[], object]] = deque()
        self._working = threading.Lock()  # only ever tried, never waited for
        self._thread: threading.Thread | None = None

    def add(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        if self._working.locked():
            return
        if _is_in_an_exit_handler():  # a thread that started now would not be waited for
            self._run()
            return
        try:
            threading.Thread(target=self._run, name=self._name, daemon=self._daemon).start()
        except RuntimeError:  # the interpreter is exiting, or out of threads
            self._run()

    def caught_up(self) -> Future[None]:
        """Done once the jobs so far are."""
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        self.add(lambda: done.set_result(None))
        return done

    def is_current_thread(self) -> bool:
        return self._thread is threading.current_thread()

    def _run(self) -> None:
        # It looks again after letting go, for a job that was added just before.
        while self._jobs and self._working.acquire(blocking=False):
            self._thread = threading.current_thread()
            while self._jobs:
                self.started += 1
                try:
                    self._jobs.popleft()()
                except BaseException as error:  # even `SystemExit`: later jobs are waited for
                    name = type(error).__name__
                    logging.getLogger("dsh_lifeline").error("%s: a job raised %s", self._name, name)
            self._thread = None
            self._working.release()


def _is_in_an_exit_handler() -> bool:
    main = threading.main_thread()
    return threading.current_thread() is main and not main.is_alive()
