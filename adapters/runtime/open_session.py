"""What the capsule service keeps for one session. All of it is bounded."""

from collections import deque
from collections.abc import Hashable, Mapping
from typing import Any

from attrs import Factory, define

from ...core.capsule.attempts import TurnAttempts
from ...core.capsule.evidence import Capture
from ...core.capsule.identity import unique_time
from ...core.capsule.machine import Ledger, WriteEnded
from ...core.capsule.stall import Watch
from ...core.capsule.target import Target
from ...core.capsule.triggers import Kind
from ...core.capsule.window import EventWindow
from ...ports.outbound.clock import Timer
from .secret_watch import SecretWatch


@define(eq=False)
class RetriedRequest:
    watch: Watch
    deadline: Timer | None = None


@define(eq=False)
class OpenSession:
    """The writing thread takes no lock, so it leaves `ended_writes` for the ledger's next step."""

    id: str
    header: Mapping[str, Any]
    window: EventWindow
    secrets: SecretWatch
    working_directory: str | None = None
    target: Target = Factory(Target)  # of its latest model request
    ledger: Ledger = Factory(Ledger)
    ended_writes: deque[WriteEnded] = Factory(deque)
    attempts: TurnAttempts = Factory(TurnAttempts)
    awaiting: dict[int | None, tuple[Capture, Timer]] = Factory(dict)  # by turn
    retrying: dict[Hashable, RetriedRequest] = Factory(dict)
    last_live_times: dict[Kind, int] = Factory(dict)

    @property
    def moved_to(self) -> str | None:
        return None if self.working_directory == self.header.get("cwd") else self.working_directory

    def unique_time(self, kind: Kind, time: int) -> int:
        self.last_live_times[kind] = time = unique_time(time, self.last_live_times.get(kind))
        return time
