"""The messages of `dsh-lifeline serve`: one JSON object a line, named by its `type`.

The type is the class's name in kebab case, less the `Message` that tells some from a namesake.

A message with an `id` gets exactly one reply, which carries the same `id` (PROTO-2).
The docstrings become the descriptions in docs/spec/protocol.md and in its schemas.
"""

from typing import Any, Literal

from attrs import Factory, frozen

from ....core.capsule.facts import Plugin
from ....core.capsule.triggers import Kind
from ....core.retry.machine import RequestPhase

Row = Literal["reconnect", "failure-capsule"]
Object = dict[str, Any]


@frozen
class ModelChoice:
    provider: str
    model: str | None = None


@frozen
class Configure:
    """Start a row, or change its settings. Replied to by `configured` or `error`."""

    id: int
    row: Row
    settings: Any = None


@frozen
class Unload:
    """Stop a row: end its waits, or finish its capsules. Replied to by `done`."""

    id: int
    row: Row


@frozen
class Ping:
    """Replied to by `done` at once."""

    id: int


@frozen
class ReviewFailure:
    """Asked before the host's own policy sees a failure. Replied to by `reviewed`.

    `detail` is what the host left out of the failure's message: the reply's body, or the
    network's error.
    """

    id: int
    failure: Object
    detail: str | None = None


@frozen
class RequestFailed:
    """Replied to by `wait` or `give-up`.

    `request` is the same for every failure of one request, and becomes the `retryId` of a new
    chain. `logged` has the step's `llm/retry` events that have not been sent yet.
    A request with a `purpose`, such as `compaction`, is not the step's own, and is not logged.
    `watched` says that the host shows logged waits to its user. `credentialsFile` is as in
    `host-described`. With `chosen` and `unusable`, as in `choose-route`, the request may fall back.
    """

    id: int
    request: str
    session: str
    turn: int
    step: int
    provider: str
    failure: Object
    model: str | None = None
    logged: list[Object] = Factory(list)
    detail: str | None = None
    purpose: str | None = None
    watched: bool = False
    credentials_file: str | None = None
    chosen: ModelChoice | None = None
    unusable: dict[str, str] = Factory(dict)


@frozen
class ChooseRoute:
    """Before a try, once the model that the user has `chosen` has failed. Replied to by `route`.

    `unusable` has the host's objections to fallbacks, by their places in the setting, from "0".
    The request ends with `give-up`, `request-succeeded` or `request-aborted`.
    """

    id: int
    request: str
    session: str
    chosen: ModelChoice
    unusable: dict[str, str] = Factory(dict)


@frozen
class RequestResubmitted:
    """The host ended a wait by its own timer, because `resubmit` was overdue."""

    request: str


@frozen
class RequestSucceeded:
    """`request` is set if this one had failed before."""

    provider: str
    model: str | None = None
    request: str | None = None


@frozen
class RequestAborted:
    """The request was cancelled, or has ended in another way than by success."""

    request: str


@frozen
class AwaitTurn:
    """Before a try on a route that may be paced. Replied to by `turn`, perhaps much later.

    `place` is the same for every try of one request, also those of the host's own policy.
    """

    id: int
    place: str
    provider: str
    model: str | None = None
    session: str | None = None


@frozen
class TryFailed:
    """Any try has failed, whoever will retry it. Its route may be paced from now on."""

    place: str
    provider: str
    failure: Object
    model: str | None = None
    detail: str | None = None


@frozen
class LeaveQueue:
    """The request has succeeded, or has ended in any other way."""

    place: str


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
class UseVirtualClock:
    """Before any `configure`: from now on, time moves only by `advance`."""

    wall_ms: int


@frozen
class Advance:
    """Replied to by `done`. `hold` keeps back the timers that are due at the very end."""

    id: int
    ms: int
    hold: bool = False


@frozen
class Configured:
    """`historyEvents` is how many earlier events `session-opened` should bring.

    `progressTimeoutsMs` are the timeouts of RETRY-19, for a request that has run into none of
    them, one, two and so on. The last one repeats, and an empty list means no timeout.
    With `shared`, any route may be paced at any time. `fallbacks` has the setting as
    `{provider?, model}`.
    """

    id: int
    history_events: int = 0
    progress_timeouts_ms: list[int] = Factory(list)
    shared: bool = False
    fallbacks: list[Object] = Factory(list)


@frozen
class RouteMessage:
    """Send the try there. Unless the chosen model is `down`, later requests need not ask."""

    id: int
    route: ModelChoice
    down: bool


@frozen
class Turn:
    """Send the try now, or let it fail with `failure`. Unless `paced`, later ones need not ask."""

    id: int
    paced: bool
    failure: Object | None = None


@frozen
class Reviewed:
    """The host is to see `code` and `message`, which has what `detail` added to the failure's.

    With `exclusive`, the host's policy is not to act at all (RETRY-20).
    """

    id: int
    code: str
    message: str
    exclusive: bool


@frozen
class Done:
    """What was asked has been done."""

    id: int


@frozen
class Error:
    """A refused setting, or a line that is not a valid message. Nothing has changed."""

    id: int | None
    message: str


@frozen
class WaitMessage:
    """Log `retryEvent` now, and `startedEvent` on `resubmit` (LOG-1)."""

    id: int
    request: str
    delay_ms: int
    reason: str
    retry_event: Object
    started_event: Object


@frozen
class GiveUpMessage:
    """The failure stands. `outcome` is `declined`, `exhausted` or `aborted`."""

    id: int
    request: str
    outcome: RequestPhase
    reason: str


@frozen
class Resubmit:
    """A wait has ended, and the request is to be sent again."""

    request: str
    retry: int


@frozen
class Cancelled:
    """A wait has ended with no retry: the request was aborted, or the row has stopped."""

    request: str
    retry: int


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


@frozen
class Text:
    """Words for the user."""

    id: int
    text: str


Incoming = (
    Configure
    | Unload
    | Ping
    | ReviewFailure
    | RequestFailed
    | RequestResubmitted
    | RequestSucceeded
    | RequestAborted
    | ChooseRoute
    | AwaitTurn
    | TryFailed
    | LeaveQueue
    | HostDescribed
    | SessionOpenedMessage
    | Event
    | AgentError
    | SessionClosedMessage
    | Checkpoint
    | ListCapsules
    | UseVirtualClock
    | Advance
)
Outgoing = (
    Configured
    | Done
    | Error
    | Reviewed
    | RouteMessage
    | Turn
    | WaitMessage
    | GiveUpMessage
    | Resubmit
    | Cancelled
    | Settled
    | CapsuleWrittenMessage
    | Text
)
