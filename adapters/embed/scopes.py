"""Blocks of the host's code, which tell what runs in them to which session and turn it belongs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar, Token
from typing import Self

from .capsule_future import CapsuleFuture
from .recorder import Recorder
from .seen_exceptions import SeenExceptions

_INNERMOST: ContextVar["Scope | None"] = ContextVar("dsh_lifeline_scope", default=None)
_REMEMBERED_ERRORS = 1024


class Scope:
    """Failed model requests inside it belong to its session."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.parent: Scope | None = None
        self.own_turn: int | None = None  # its number, if the scope is a turn
        self.captured: SeenExceptions[CapsuleFuture] = SeenExceptions(_REMEMBERED_ERRORS)
        self._token: Token[Scope | None] | None = None

    def __enter__(self) -> Self:
        # A generator can leave its block in another context than the one that it entered in.
        self.parent = next((each for each in enclosing_scopes() if each._token), None)
        self._token = _INNERMOST.set(self)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        token, self._token = self._token, None
        if token:
            with suppress(ValueError):
                _INNERMOST.reset(token)


def enclosing_scopes() -> Iterator[Scope]:
    """The blocks that this thread or task is in, innermost first."""
    scope = _INNERMOST.get()
    while scope:
        yield scope
        scope = scope.parent


def current_turn(recorder: Recorder, scopes: Iterable[Scope] | None = None) -> int | None:
    """The turn whose block this thread or task is in, or else the session's open one."""
    for scope in enclosing_scopes() if scopes is None else scopes:
        if scope.recorder is recorder and scope.own_turn is not None:
            return scope.own_turn
    return recorder.open_turn


def remember(recorder: Recorder, error: BaseException, capsule: CapsuleFuture) -> None:
    """Tell every block that `error` may still escape from that it has its capsule."""
    recorder.captured.add(error, capsule)
    for scope in enclosing_scopes():
        scope.captured.add(error, capsule)
    # Hooks and a pool's threads run outside the turn's block.
    if in_turn := recorder.captured_in_turn:
        in_turn.add(error, capsule)
