"""Messages of the `failure-capsule` row."""

from attrs import Factory, frozen

from .....core.capsule.facts import Plugin
from .....core.capsule.triggers import Kind
from .control import Object


@frozen
class HostDescribed:
    """What later capsules say about the harness.

    `credentialsFile` is the path of DSH's credential store, whose secrets they leave out.
    `endpoints` has the base URL of each provider.
    """

    harness: str | None = None
    harness_version: str | None = None
    node_version: str | None = None
    plugins: list[Plugin] | None = None
    endpoints: dict[str, str] | None = None
    credentials_file: str | None = None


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
    """Replied to by `text`."""

    id: int
    session: str
    cwd: str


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
