"""The open sessions of one `FailureCapsules`."""

import os
import threading
from collections import OrderedDict, deque
from weakref import ref

from .capsule_context import CapsuleContext
from .process_hooks import after_fork
from .recorder import Counters, Recorder
from .scopes import enclosing_scopes

# A host may hold nothing of a session, and find it by its id each time. Or it may have dropped it.
UNHELD_SESSIONS = 256
_REMEMBERED_SESSIONS = 1024


def new_session_id() -> str:
    return os.urandom(8).hex()


def header_for(cwd: str | os.PathLike[str] | None) -> dict[str, object]:
    try:
        return {"cwd": os.path.abspath(os.curdir if cwd is None else cwd)}
    except OSError:  # the current folder may have been removed
        return {}


class SessionRegistry:
    """A session stays open while the host holds it, or while it is among the latest asked for."""

    def __init__(self, context: CapsuleContext) -> None:
        self.context = context
        self.closed = False
        self.lock = threading.RLock()
        self._open: dict[str, tuple[ref[Recorder], Counters]] = {}
        self._latest: OrderedDict[str, Recorder] = OrderedDict()
        self._collected: deque[str] = deque()  # the collector can run under any lock
        self._closed_counters: OrderedDict[str, Counters] = OrderedDict()
        after_fork(self, SessionRegistry._restart)

    def open(self, session_id: str, header: dict[str, object]) -> Recorder:
        """The recorder of a session. After `close` it is one that keeps nothing."""
        with self.lock:
            while self._collected:
                self._find(self._collected.popleft())
            recorder = self._find(session_id) or self._new(session_id, header)
            if not self.closed:
                self._latest.pop(session_id, None)
                self._latest[session_id] = recorder
                if len(self._latest) > UNHELD_SESSIONS:
                    self._latest.popitem(last=False)
            return recorder

    def open_unlisted(self) -> Recorder:
        """A session for one request or run in the current folder. Nothing else can find it."""
        session_id, header = new_session_id(), header_for(None)
        recorder = Recorder(
            self.context, session_id, header, Counters(), self.context.close_session
        )
        with self.lock:
            if not self.closed:
                recorder.open()
        return recorder

    def active_session(self) -> Recorder | None:
        """The session that this thread or task is in, or else the only one there is."""
        for scope in enclosing_scopes():
            if scope.recorder.context is self.context:
                return scope.recorder
        only = self._recorders() if len(self._open) == 1 else []
        return only[0] if len(only) == 1 else None  # another thread may have just changed it

    def close(self) -> None:
        with self.lock:
            self.closed = True
        for recorder in self._recorders():
            recorder.close()
        self.context.service.close()

    def _recorders(self) -> list[Recorder]:
        return [recorder for weak, _ in list(self._open.values()) if (recorder := weak())]

    def _find(self, session_id: str) -> Recorder | None:
        """A session whose recorder has been collected is closed on the way."""
        if (entry := self._open.get(session_id)) is None:
            return None
        if (recorder := entry[0]()) is None:
            self._forget(session_id)
        return recorder

    def _new(self, session_id: str, header: dict[str, object]) -> Recorder:
        counters = self._closed_counters.pop(session_id, Counters())
        recorder = Recorder(self.context, session_id, header, counters, self._forget)
        if not self.closed:
            weak = ref(recorder, lambda _: self._collected.append(session_id))
            self._open[session_id] = weak, counters
            recorder.open()
        return recorder

    def _forget(self, session_id: str) -> None:
        self.context.close_session(session_id)
        self._closed_counters[session_id] = self._open[session_id][1].reopened()
        if len(self._closed_counters) > _REMEMBERED_SESSIONS:
            self._closed_counters.popitem(last=False)
        self._latest.pop(session_id, None)
        del self._open[session_id]

    def _restart(self) -> None:
        self.lock = threading.RLock()
        self.context.start(self.context.service.settings)
        for recorder in self._recorders():
            recorder.reopen_after_fork()
