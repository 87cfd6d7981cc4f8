"""Messages of the `failure-capsule` row."""

from typing import Literal

from attrs import Factory, frozen

from .....core.capsule.facts import Plugin
from .....core.capsule.triggers import Kind
from .control import Object
from .phrase import Phrase

Form = Literal["page", "report", "zip", "minimal"]


@frozen
class HostDescribed:
    """What later capsules say about the harness.

    `credentialsFile` is the path of DSH's credential store, whose secrets they leave out.
    `endpoints` has the base URL of each provider. What becomes of each failure is noted in
    `notesFolder`, to be told after a restart too.
    """

    harness: str | None = None
    harness_version: str | None = None
    node_version: str | None = None
    plugins: list[Plugin] | None = None
    endpoints: dict[str, str] | None = None
    credentials_file: str | None = None
    notes_folder: str | None = None


@frozen
class SessionOpenedMessage:
    """`history` has the last events from before the first that will be sent as `event`.

    Ahead of those come the open step's `llm/retry` events and the latest
    `working-directory/change`, `request/header` and typed `user/message`, if they are older.
    The session's first `inherited` events came from the one that it was forked from.
    """

    session: str
    header: Object = Factory(dict)
    history: list[Object] = Factory(list)
    inherited: int = 0


@frozen
class Event:
    """`event` is `{type, seq, time, data}`, as in the session's log."""

    session: str
    event: Object


@frozen
class AgentError:
    """`error` is `{name, code, message, stack}`."""

    session: str
    time: int
    error: Object
    turn: int | None = None
    step: int | None = None


@frozen
class SessionClosedMessage:
    """Pack what the session still has waiting, and forget it."""

    session: str


@frozen
class Checkpoint:
    """Replied to by `settled`, once the capsules that are queued now have been dealt with."""

    id: int


@frozen
class ListCapsules:
    """Replied to by `text`, in Chinese if `language` is `zh`."""

    id: int
    session: str
    cwd: str
    notes_folder: str | None = None
    language: str = "en"


@frozen
class DescribeCapsules:
    """The same for a user interface. Replied to by `capsules`."""

    id: int
    session: str
    cwd: str | None = None
    notes_folder: str | None = None


@frozen
class ReadCapsule:
    """One of those, by the id that `capsules` gave it. Replied to by `content` or `error`."""

    id: int
    session: str
    capsule: str
    form: Form
    offset: int = 0
    cwd: str | None = None
    notes_folder: str | None = None


@frozen
class ListedCapsule:
    id: str
    time: int | None
    turn: int | None
    of_subagent: bool
    summary: str
    next_step: str | None


@frozen
class MissingCapsule:
    time: int
    turn: int | None
    of_subagent: bool
    why: Phrase


@frozen
class CapsulesMessage:
    """The latest of the `total` capsules of a session and its subagents, oldest first.

    `missing` has their latest failures that got none, and `remarks` sums up what is amiss.
    """

    id: int
    total: int
    capsules: list[ListedCapsule]
    missing: list[MissingCapsule]
    remarks: list[Phrase]


@frozen
class Content:
    """`data` is the next part, in base64, of `size` bytes. A `fileName` marks a download."""

    id: int
    media_type: str
    file_name: str | None
    size: int
    data: str


@frozen
class Settled:
    """`whole` is false while an agent error still awaits its `turn/end`."""

    id: int
    whole: bool


@frozen
class CapsuleWrittenMessage:
    """A new capsule is whole at the absolute `path`. `summary` is redacted."""

    session: str
    kind: Kind
    event_seq: int | None
    path: str
    summary: str
