"""What an event source tells the capsule half."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import Factory, frozen

from ..json_codec import as_integer, as_object, as_text, dumps_to_keep, loads
from ..stack.error_info import ErrorInfo


class RawEvent(NamedTuple):
    """A session event, `{type, seq, time, data}`, kept as JSON until someone needs to look."""

    seq: int
    type: str
    json: bytes

    def parsed(self) -> Mapping[str, Any]:
        return as_object(loads(self.json))


def raw_event(event: Mapping[str, Any]) -> RawEvent:
    seq, kind = as_integer(event.get("seq")), as_text(event.get("type"))
    if seq is None or kind is None:
        raise ValueError("an event needs a string `type` and an integer `seq`")
    return RawEvent(seq, kind, dumps_to_keep(event))


@frozen
class Plugin:
    entry_id: str
    module_name: str
    enabled: bool = True
    phase: str | None = None


@frozen
class Host:
    """The harness around the sessions. `plugins` is None when the host lists none.

    `endpoints` has the base URL of each of its providers, where that is known.
    """

    harness: str | None = None
    harness_version: str | None = None
    node_version: str | None = None
    plugins: tuple[Plugin, ...] | None = None
    endpoints: Mapping[str, str] = Factory(dict)


@frozen
class SessionOpened:
    """`history` is the end of what the session held already: context, not new failures.

    The first `inherited` events of the session came from the one that it was forked from.
    """

    session: str
    header: Mapping[str, Any] = Factory(dict)
    history: tuple[RawEvent, ...] = ()
    inherited: int = 0


@frozen
class EventSeen:
    session: str
    event: RawEvent


@frozen
class AgentErrored:
    session: str
    time: int
    error: ErrorInfo
    turn: int | None = None
    step: int | None = None


@frozen
class SessionClosed:
    session: str


Fact = SessionOpened | EventSeen | AgentErrored | SessionClosed
