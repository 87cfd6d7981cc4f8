"""What a front end calls to have failures packed."""

from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from concurrent.futures import Future
from typing import Protocol

from ...core.capsule.attempts import FailedAttempt
from ...core.capsule.evidence import Capture
from ...core.capsule.facts import Fact, Host, RawEvent
from ...core.capsule.outcomes import Outcome
from ...core.capsule.triggers import Trigger
from ...core.settings import CapsuleSettings


class Writer(Protocol):
    """Writes one batch of captures, all from before it was made, so it may read git only once."""

    def write(self, capture: Capture) -> Outcome: ...


NewWriter = Callable[[], Writer]


class Capsules(Protocol):
    """Safe to share between threads. No method waits for git or the disk."""

    host: Host

    @property
    def settings(self) -> CapsuleSettings: ...

    @property
    def progress(self) -> int:
        """A count that rises for as long as the writing thread is not stuck."""

    @property
    def history_size(self) -> int:
        """How many earlier events of a resumed session it should send, for their secrets too."""

    def configure(self, settings: CapsuleSettings) -> None: ...

    def handle(self, fact: Fact) -> None: ...

    def record(self, session_id: str, event: RawEvent, *, is_history: bool = False) -> None:
        """Like `EventSeen`. An event that `is_history` is not looked at for a failure."""

    def learn_from(self, session_id: str, events: Sequence[RawEvent], thorough: bool) -> None:
        """For a source that records only some events: search the others for secrets, first."""

    def withdraw(self, session_id: str, seqs: Container[int]) -> None:
        """Keep events that were recorded for one capsule out of the later ones."""

    def add_credentials(self, values: Iterable[str]) -> None:
        """Those of a model request, to be removed from the later capsules of every session."""

    def report(self, trigger: Trigger, event: RawEvent | None, *, is_replayable: bool) -> bool:
        """A failure that the host has read itself, after recording its `event` as history.

        True when an outcome will follow, false when the failure has been dealt with already.
        It `is_replayable` if the host gave it its time, and so may tell it again after a restart.
        """

    def attempted(self, session_id: str, request: Hashable, attempt: FailedAttempt) -> None:
        """A model request has failed. If it is retried, call `request_ended` in the end."""

    def request_ended(self, session_id: str, request: Hashable) -> None: ...

    def end_graces(self, session_id: str | None = None) -> None:
        """Pack the agent errors that still wait for a `turn/end`, of one session or of all."""

    def settled(self) -> Future[bool]:
        """Done when all that is queued now is written: true if no agent error was still waiting."""

    def close(self) -> Future[bool]:
        """Pack what still waits and forget every session. Done when every write has ended."""

    def is_writing_thread(self) -> bool:
        """On that thread, waiting for `settled` or `close` would wait for ever."""
