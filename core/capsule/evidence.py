"""Everything that goes into one capsule, before redaction."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, field, frozen

from ..events import EventType, new_directory
from ..settings import CapsuleSettings
from .attempts import TurnAttempts
from .facts import Host, RawEvent
from .privacy.memory import SessionMemory
from .target import Target
from .triggers import Trigger


@frozen
class Capture:
    """What a session held when it failed. `timeline` and `quoted` are a `Selection`'s.

    `moved_to` is the session's working directory, if that is no longer its own folder.
    `memory` may be read only on the thread that writes. `withheld` counts the timeline's marks.
    Unless the failure `is_replayable`, a capsule that has its name already is another failure's.
    """

    trigger: Trigger
    settings: CapsuleSettings
    header: Mapping[str, Any] = Factory(dict)
    timeline: tuple[RawEvent, ...] = ()
    attempts: TurnAttempts = Factory(TurnAttempts)
    host: Host = Factory(Host)
    moved_to: str | None = None
    memory: SessionMemory = field(factory=SessionMemory, eq=False)
    withheld: Mapping[str, int] = Factory(dict)
    quoted: tuple[RawEvent, ...] = ()
    target: Target = Factory(Target)
    is_replayable: bool = True
    credentials: tuple[str, ...] = field(default=(), repr=False)
    """Those of the latest model requests."""

    @property
    def visited(self) -> set[str]:
        """The directories that the capsule shows the session to have moved to."""
        moves = (event for event in self.timeline if event.type == EventType.DIRECTORY_CHANGE)
        folders = (new_directory(event.parsed()) for event in moves)
        return {folder for folder in (self.moved_to, *folders) if folder}

    @property
    def event_count(self) -> int:
        """Of the whole session."""
        return max(self.timeline[-1].seq + 1, len(self.timeline)) if self.timeline else 0


@frozen
class Environment:
    """The process that packs. `live` is false when it packs from a log, after the fact."""

    python_version: str
    os: str
    arch: str
    home: str | None = None
    known_values: tuple[str, ...] = ()
    live: bool = True

    def __repr__(self) -> str:
        return f"<Environment with {len(self.known_values)} known values>"


@frozen
class Project:
    name: str | None = None
    version: str | None = None
