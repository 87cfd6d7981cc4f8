"""The messages of `dsh-lifeline serve`: one JSON object a line, named by its `type`.

The type is the class's name in kebab case, less the `Message` that tells some from a namesake.

A message with an `id` gets exactly one reply, which carries the same `id` (PROTO-2).
The docstrings become the descriptions in docs/spec/protocol.md and in its schemas.
"""

from .capsules import (
    AgentError,
    CapsuleWrittenMessage,
    Checkpoint,
    Event,
    HostDescribed,
    ListCapsules,
    SessionClosedMessage,
    SessionOpenedMessage,
    Settled,
)
from .control import (
    Advance,
    Configure,
    Configured,
    Done,
    Error,
    Object,
    Ping,
    Row,
    Text,
    Unload,
    UseVirtualClock,
)
from .retries import (
    AwaitTurn,
    Cancelled,
    ChooseRoute,
    GiveUpMessage,
    LeaveQueue,
    ModelChoice,
    RequestAborted,
    RequestFailed,
    RequestResubmitted,
    RequestSucceeded,
    Resubmit,
    Reviewed,
    ReviewFailure,
    RouteMessage,
    TryFailed,
    Turn,
    WaitMessage,
)

__all__ = [
    "Advance",
    "AgentError",
    "AwaitTurn",
    "Cancelled",
    "CapsuleWrittenMessage",
    "Checkpoint",
    "ChooseRoute",
    "Configure",
    "Configured",
    "Done",
    "Error",
    "Event",
    "GiveUpMessage",
    "HostDescribed",
    "Incoming",
    "LeaveQueue",
    "ListCapsules",
    "ModelChoice",
    "Object",
    "Outgoing",
    "Ping",
    "RequestAborted",
    "RequestFailed",
    "RequestResubmitted",
    "RequestSucceeded",
    "Resubmit",
    "ReviewFailure",
    "Reviewed",
    "RouteMessage",
    "Row",
    "SessionClosedMessage",
    "SessionOpenedMessage",
    "Settled",
    "Text",
    "TryFailed",
    "Turn",
    "Unload",
    "UseVirtualClock",
    "WaitMessage",
]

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
