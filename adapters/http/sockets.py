"""The sockets of a transport. Only to shut one down wakes a thread that is reading from it."""

import socket
import threading
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from ..embed.process_hooks import after_fork

CONNECTED = (".connect_tcp.complete", ".connect_unix_socket.complete", ".start_tls.complete")
"""How httpcore's trace events end when their result is a new network stream."""

# As in anthropic's own client. A NAT drops a connection on which a model thinks for minutes.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 60, "TCP_KEEPINTVL": 60, "TCP_KEEPCNT": 5}


class Sockets:
    def __init__(self) -> None:
        self._forget_all()
        after_fork(self, Sockets._forget_all)  # they are the parent's

    def add(self, stream: Any) -> None:
        """`stream` is one of httpcore's network streams, or None."""
        if stream is not None and stream not in self._streams:
            with self._lock:
                self._streams.add(stream)
            with suppress(OSError, AttributeError):
                _keep_alive(stream.get_extra_info("socket"))

    def shut_down_all(self) -> None:
        """A pool does not say which connection a request has. It replaces the idle ones."""
        with self._lock:
            streams = list(self._streams)
        for stream in streams:
            shut_down(stream)

    def _forget_all(self) -> None:
        self._streams: WeakSet[Any] = WeakSet()
        self._lock = threading.RLock()


def shut_down(stream: Any) -> None:
    with suppress(OSError, AttributeError):  # it is closed already, or has no socket
        stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)


def _keep_alive(connection: socket.socket) -> None:
    if not connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEP_ALIVE.items():
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
