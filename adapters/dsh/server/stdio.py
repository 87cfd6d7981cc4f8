"""Runs the server on standard input and output until the harness goes away."""

import io
import os
import signal
import sys
import threading
from contextlib import suppress

from ....core.version import NAME

_STDIN, _STDOUT, _STDERR = 0, 1, 2
_GRACE_AFTER_SIGTERM_S = 2


def serve() -> None:
    if sys.platform != "win32":
        # Told to stop, read what is on its way and then leave as at the end of the input. This
        # comes before the slow imports, since a short run may be over by then.
        signal.signal(signal.SIGALRM, lambda *_: os.set_blocking(_STDIN, False))
        signal.signal(signal.SIGTERM, lambda *_: signal.alarm(_GRACE_AFTER_SIGTERM_S))

    from ...wiring import default_clock
    from . import messages, wire
    from .dispatch import Server

    protocol = open(os.dup(_STDOUT), "wb", buffering=0, closefd=False)  # noqa: SIM115
    # Unlike `os.write`, a file that is a Windows console shows UTF-8 whatever the code page.
    notices = open(_STDERR, "wb", buffering=0, closefd=False)  # noqa: SIM115
    os.dup2(_STDERR, _STDOUT)  # a stray print must not pass for a message
    lock = threading.Lock()

    def send(message: messages.Outgoing) -> None:
        with lock:
            _write(protocol, wire.encode(message))

    def notify_user(text: str) -> None:
        _write(notices, f"{NAME}: {text}\n".encode(errors="replace"))

    # A decision must not queue for the interpreter behind a capsule that is being packed.
    sys.setswitchinterval(0.0005)

    server = Server(default_clock(), send, notify_user)
    try:
        with open(_STDIN, "rb", closefd=False) as lines:
            while line := lines.readline(wire.MAX_LINE_BYTES + 1):
                if not line.isspace():
                    server.receive(line)
                while len(line) > wire.MAX_LINE_BYTES and not line.endswith(b"\n"):
                    line = lines.readline(wire.MAX_LINE_BYTES + 1)
    except ConnectionError:  # a killed harness resets its end of the socket
        pass
    finally:
        server.close()
        if sys.platform != "win32":
            signal.alarm(0)


def _write(file: io.RawIOBase, content: bytes) -> None:
    with suppress(OSError):  # the harness is gone, and the capsules must still be finished
        while content and (written := file.write(content)):
            content = content[written:]
