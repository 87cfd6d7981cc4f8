"""Child processes that run side by side, within a byte budget and a deadline.

Their pipes are read on the caller's thread: a capsule may be written while the interpreter exits,
when no thread can be started.
"""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Self

from ...core.capsule.git_evidence import GitOutput

TIMED_OUT = "git timed out and was ended"

_CHUNK_BYTES = 1 << 16
_MAX_ERROR_BYTES = 2048
_REAP_TIMEOUT_S = 1


class Child:
    """One running command. `output` is set when it has ended."""

    def __init__(self, arguments: Sequence[str], env: Mapping[str, str], max_bytes: int) -> None:
        self._process = subprocess.Popen(
            arguments,
            env=env,
            bufsize=0,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,  # so that one signal reaches its own children too
            creationflags=_NO_WINDOW,
        )
        assert self._process.stdout is not None
        assert self._process.stderr is not None
        self._pipes = (self._process.stdout, self._process.stderr)
        self._max_bytes = max_bytes
        self._content, self._errors = bytearray(), bytearray()
        self.open_pipes = {
            self._process.stdout.fileno(): self._content,
            self._process.stderr.fileno(): self._errors,
        }
        self.output: GitOutput | None = None
        self.exit_code: int | None = None
        self.hung = False

    def read(self, descriptor: int) -> None:
        """Take what is waiting in one of `open_pipes`."""
        if chunk := os.read(descriptor, _CHUNK_BYTES):
            self.open_pipes[descriptor] += chunk
            del self._errors[: -2 * _MAX_ERROR_BYTES]
        else:
            del self.open_pipes[descriptor]
        if not self.open_pipes or len(self._content) > self._max_bytes:
            self.end()

    def end(self) -> GitOutput:
        """End the process and its children, if that is still to do."""
        if self.output is None:
            cut = len(self._content) > self._max_bytes
            self.hung = bool(self.open_pipes) and not cut
            _kill_tree(self._process)
            # A process stuck on a dead network disk outlasts even SIGKILL.
            with suppress(subprocess.TimeoutExpired):
                self.exit_code = self._process.wait(_REAP_TIMEOUT_S if self.open_pipes else None)
            self.open_pipes.clear()
            for pipe in self._pipes:
                pipe.close()
            content = bytes(self._content[: self._max_bytes])
            self.output = GitOutput(content, cut, None if cut else self._problem())
        return self.output

    def _problem(self) -> str | None:
        if self.hung:
            return TIMED_OUT
        if self.exit_code == 0:
            return None
        errors = self._errors
        if len(errors) > _MAX_ERROR_BYTES:  # whole lines only: half of one may be half a secret
            errors = errors[-_MAX_ERROR_BYTES:].partition(b"\n")[2]
        said = errors.decode(errors="replace").strip()
        return f"git exited with {self.exit_code}: {said}".strip(": ")


class Children:
    """The commands of one job. None of them outlives the `with` block."""

    def __init__(self) -> None:
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._children:
            child.end()

    @property
    def any_hung(self) -> bool:
        return any(child.hung for child in self._children)

    def start(self, arguments: Sequence[str], env: Mapping[str, str], max_bytes: int) -> Child:
        self._children.append(Child(arguments, env, max_bytes))
        return self._children[-1]

    def wait(self, wanted: Child, deadline: float) -> GitOutput:
        """Read from every child until `wanted` ends, or end it at the monotonic `deadline`."""
        while wanted.output is None and (left := deadline - time.monotonic()) > 0:
            owners = {pipe: child for child in self._children for pipe in child.open_pipes}
            for pipe in _readable(owners, left):
                if owners[pipe].output is None:
                    owners[pipe].read(pipe)
        return wanted.end()


if sys.platform == "win32":
    import _winapi
    import msvcrt

    # A process with no console, such as `serve`, would get a window for each command.
    _NO_WINDOW = subprocess.CREATE_NO_WINDOW

    def _readable(pipes: Collection[int], timeout_s: float) -> list[int]:
        # Windows cannot wait on anonymous pipes.
        ready = [pipe for pipe in pipes if _has_data(pipe)]
        if not ready:
            time.sleep(min(timeout_s, 0.002))
        return ready

    def _has_data(pipe: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])
        except BrokenPipeError:
            return True

    def _kill_tree(process: subprocess.Popen[bytes]) -> None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
            return
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        command = [taskkill, "/F", "/T", "/PID", str(process.pid)]
        with suppress(OSError):
            subprocess.run(command, capture_output=True, creationflags=_NO_WINDOW)
        process.kill()  # taskkill may be forbidden, or fail

else:
    _NO_WINDOW = 0

    def _readable(pipes: Collection[int], timeout_s: float) -> list[int]:
        poll = select.poll()
        for pipe in pipes:
            poll.register(pipe, select.POLLIN)
        return [pipe for pipe, _ in poll.poll(min(timeout_s, 60) * 1000)]

    def _kill_tree(process: subprocess.Popen[bytes]) -> None:
        # The leader is not reaped yet, so its id cannot have passed to another group.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
