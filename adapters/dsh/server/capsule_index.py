"""What has become of the failures of a session and its subagents, wherever their capsules went."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from ....core.capsule.file_name import session_pattern
from ....core.capsule.identity import failure_id
from ....core.capsule.outcomes import Outcome, Status
from ....core.capsule.privacy.memory import remember
from ....core.json_codec import as_text
from ....core.settings import CapsuleSettings
from ....core.settings.cautious import writes_capsules
from ...reports.folder import zip_files
from ...runtime.folders import cause_of, output_folder
from . import messages
from .notes import Notes
from .phrases import phrase

Question = messages.ListCapsules | messages.DescribeCapsules | messages.ReadCapsule

_MAX_SUBAGENTS = 10_000


@frozen
class FailureNote:
    """It has none of the failure's text. `failure` is the same for every report of one."""

    session: str
    failure: str
    time: int
    turn: int | None
    path: str | None
    skipped: bool
    cause: str


@frozen
class FoundCapsule:
    path: Path
    of_subagent: bool

    @property
    def id(self) -> str:
        return hashlib.sha256(self.path.name.encode()).hexdigest()[:16]


@frozen
class Found:
    """Both lists are oldest first. `gone` counts the capsules that are no longer where they were.

    `folder` is today's output folder, and `problem` says why it cannot be read.
    """

    capsules: list[FoundCapsule]
    missing: list[messages.MissingCapsule]
    gone: int
    folder: Path | None
    problem: str | None
    is_paused: bool


class CapsuleIndex:
    def __init__(self) -> None:
        self.notes = Notes(FailureNote)
        self._ancestors: dict[str, tuple[str, ...]] = {}  # of each subagent

    def opened(self, message: messages.SessionOpenedMessage) -> None:
        """A fork has a parent too, but is a conversation of its own."""
        parent = as_text(message.header.get("parentSession"))
        if parent and message.header.get("origin") == "subagent":
            ancestors = (parent, *self._ancestors.get(parent, ()))
            remember(self._ancestors, message.session, ancestors, _MAX_SUBAGENTS)

    def note(self, outcome: Outcome) -> None:
        trigger, path = outcome.trigger, str(outcome.path) if outcome.path else None
        session, failure = trigger.session_id, " ".join(map(str, failure_id(trigger)))
        skipped = outcome.status is Status.SKIPPED
        note = FailureNote(
            session, failure, trigger.time, trigger.turn, path, skipped, outcome.cause
        )
        for each in (session, *self._ancestors.get(session, ())):
            self.notes.add(each, note)

    def find(self, asked: Question, settings: CapsuleSettings) -> Found:
        """Today's folder is searched too, for capsules that were moved there or have no note."""
        self.notes.folder = asked.notes_folder or self.notes.folder
        notes = self.notes.of(asked.session)
        folder, problem, paths = None, None, []
        try:
            if asked.cwd:
                folder = output_folder(settings, Path(asked.cwd)).resolve()
                with suppress(FileNotFoundError):
                    paths = zip_files(folder)
        except (OSError, ValueError, RuntimeError) as error:  # the last is for a loop of links
            problem = cause_of(error)
        for earlier in {Path(note.path).parent for note in notes if note.path} - {folder}:
            with suppress(OSError):
                paths = zip_files(earlier) + paths
        by_name = {
            path.name: FoundCapsule(path, session != asked.session)
            for session in {asked.session, *(note.session for note in notes)}
            for path in _of_session(session, paths)
        }
        latest = {(note.session, note.failure): note for note in notes}.values()
        missing = [
            messages.MissingCapsule(note.time, note.turn, note.session != asked.session, _why(note))
            for note in latest
            if not note.path
        ]
        gone = {Path(note.path).name for note in notes if note.path} - by_name.keys()
        capsules = [by_name[name] for name in sorted(by_name)]
        return Found(capsules, missing, len(gone), folder, problem, not writes_capsules(settings))


def _of_session(session: str, paths: Iterable[Path]) -> list[Path]:
    pattern = session_pattern(session)
    return [path for path in paths if pattern.fullmatch(path.name)]


def _why(note: FailureNote) -> messages.Phrase:
    return phrase("missing.skipped") if note.skipped else phrase("missing.failed", cause=note.cause)
