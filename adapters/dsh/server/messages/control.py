"""Messages about the rows and the link itself, and replies that both rows give."""

from typing import Any, Literal

from attrs import Factory, frozen

Row = Literal["reconnect", "failure-capsule"]
Object = dict[str, Any]


@frozen
class Configure:
    """Start a row, or change its settings. Replied to by `configured` or `error`.

    With `checkOnly`, the settings are judged and nothing changes.
    """

    id: int
    row: Row
    settings: Any = None
    check_only: bool = False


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
class Done:
    """What was asked has been done."""

    id: int


@frozen
class Refusal:
    """`problems` has a message for each bad key. `inForce` comes with `stricter` and `paused`."""

    problems: dict[str, str]
    effect: Literal["off", "unchanged", "stricter", "paused"]
    in_force: Object | None = None


@frozen
class Error:
    """Refused settings, or a line that is not a valid message.

    Nothing has changed, unless the `refusal` of settings says so (CONFIG-4).
    """

    id: int | None
    message: str
    refusal: Refusal | None = None


@frozen
class Text:
    """Words for the user."""

    id: int
    text: str
