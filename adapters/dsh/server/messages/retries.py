"""Messages of the `reconnect` row."""

from attrs import Factory, frozen

from .....core.retry.machine import RequestPhase
from .control import Object
from .phrase import Phrase


@frozen
class ModelChoice:
    provider: str
    model: str | None = None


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
    `watched` says that the host shows logged waits to its user. `credentialsFile` and
    `notesFolder` are as in `host-described`. With `chosen` and `unusable`, as in `choose-route`,
    the request may fall back.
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
    notes_folder: str | None = None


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
class RetryNow:
    """The user asks that the waits of these sessions end (RETRY-24).

    Replied to by `text`, in Chinese if `language` is `zh`.
    """

    id: int
    sessions: list[str]
    language: str = "en"


@frozen
class DescribeWaits:
    """For a user interface. Replied to by `waits`."""

    id: int
    session: str
    notes_folder: str | None = None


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
class OpenWait:
    retry_id: str
    retry: int
    left_ms: int


@frozen
class Ending:
    turn: int
    step: int
    why: Phrase


@frozen
class Waits:
    """A session's open `waits`, and the `endings` of its requests by a budget or a rule."""

    id: int
    waits: list[OpenWait]
    endings: list[Ending]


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
