"""The messages of `dsh-lifeline serve`: one JSON object a line, named by its `type`.

The type is the class's name in kebab case, less the `Message` that tells some from a namesake.

A message with an `id` gets exactly one reply, which carries the same `id` (PROTO-2).
The docstrings become the descriptions in docs/spec/protocol.md and in its schemas.
"""

from .capsules import (
    AgentError,
    CapsulesMessage,
    CapsuleWrittenMessage,
    Checkpoint,
    Content,
    DescribeCapsules,
    Event,
    Form,
    HostDescribed,
    ListCapsules,
    ListedCapsule,
    MissingCapsule,
    ReadCapsule,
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
from .phrase import Phrase
from .retries import (
    AwaitTurn,
    Cancelled,
    ChooseRoute,
    DescribeWaits,
    Ending,
    GiveUpMessage,
    LeaveQueue,
    ModelChoice,
    OpenWait,
    RequestAborted,
    RequestFailed,
    RequestResubmitted,
    RequestSucceeded,
    Resubmit,
    RetryNow,
    Reviewed,
    ReviewFailure,
    RouteMessage,
    TryFailed,
    Turn,
    WaitMessage,
    Waits,
)

__all__ = [
    "Advance",
    "AgentError",
    "AwaitTurn",
    "Cancelled",
    "CapsuleWrittenMessage",
    "CapsulesMessage",
    "Checkpoint",
    "ChooseRoute",
    "Configure",
    "Configured",
    "Content",
    "DescribeCapsules",
    "DescribeWaits",
    "Done",
    "Ending",
    "Error",
    "Event",
    "Form",
    "GiveUpMessage",
    "HostDescribed",
    "Incoming",
    "LeaveQueue",
    "ListCapsules",
    "ListedCapsule",
    "MissingCapsule",
    "ModelChoice",
    "Object",
    "OpenWait",
    "Outgoing",
    "Phrase",
    "Ping",
    "ReadCapsule",
    "RequestAborted",
    "RequestFailed",
    "RequestResubmitted",
    "RequestSucceeded",
    "Resubmit",
    "RetryNow",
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
    "Waits",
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
    | RetryNow
    | DescribeWaits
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
    | DescribeCapsules
    | ReadCapsule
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
    | Waits
    | Settled
    | CapsuleWrittenMessage
    | CapsulesMessage
    | Content
    | Text
)
