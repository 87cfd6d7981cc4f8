"""One run of a program: sends a step's input, and gathers all that it causes."""

import itertools
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from attrs import fields_dict

from ...core.json_codec import as_integer, as_object, as_text
from ..dsh.server.wire import INCOMING
from .programs import Program, ProgramError
from .suite import Json

WALL_MS = 1_800_000_000_000  # 2027-01-15T08:00:00Z

_ASKING = frozenset(name for name, kind in INCOMING.items() if "id" in fields_dict(kind))
_MAX_MESSAGES = 200


class Conversation:
    def __init__(self, program: Program, timeout_s: float) -> None:
        self._program = program
        self._timeout_s = timeout_s
        self._ids = itertools.count(1)
        self._heard: list[Json] = []

    def begin(self) -> None:
        heard = self.exchange([{"type": "use-virtual-clock", "wallMs": WALL_MS}, {"type": "ping"}])
        if [message["type"] for message in heard] != ["done"]:
            raise ProgramError(f"it answered use-virtual-clock and ping with {heard!s:.200}")

    def exchange(
        self, messages: Sequence[Json | str], *, end: bool = False, later: bool = False
    ) -> list[Json]:
        """A text is sent as it is. A `checkpoint` after the input shows that no more will come."""
        self._heard = []
        for message in messages:
            if isinstance(message, str):
                self._program.send(f"{message}\n".encode())
            else:
                self._say(message, awaits_reply=not later)
        if end:
            self._program.end_input()
            self._listen(None, "exit at the end of its input")
        else:
            self._say({"type": "checkpoint"})
            if (reply := self._heard.pop())["type"] != "settled":
                raise ProgramError(f"it answered checkpoint with {reply!s:.200}")
        return self._heard

    def _say(self, message: Json, *, awaits_reply: bool = True) -> None:
        if message["type"] in _ASKING:
            message = {"id": next(self._ids), **message}
        self._program.send(json.dumps(message).encode() + b"\n")
        if "id" in message and awaits_reply:
            self._listen(message["id"], f"reply to {message['type']}")

    def _listen(self, reply_id: int | None, awaited: str) -> None:
        deadline = time.monotonic() + self._timeout_s
        while len(self._heard) < _MAX_MESSAGES:
            try:
                line = self._program.receive(deadline)
            except TimeoutError:
                raise TimeoutError(f"no {awaited} within {self._timeout_s:g} s") from None
            if line is None:
                if reply_id is None:
                    return
                raise ProgramError(f"it exited with no {awaited}")
            self._heard.append(_message(line))
            if reply_id is not None and as_integer(self._heard[-1].get("id")) == reply_id:
                return
        raise ProgramError(f"it sent {_MAX_MESSAGES} messages and no {awaited}")


def _message(line: bytes) -> Json:
    value: Any = None
    with suppress(ValueError, RecursionError):
        value = json.loads(line)
    if as_text(as_object(value).get("type")) is None:
        raise ProgramError(f"it wrote a line that is not a message: {line[:80]!r}")
    return dict(value)
