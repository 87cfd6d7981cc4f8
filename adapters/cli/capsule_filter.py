"""Which capsules `list` counts."""

import math

from attrs import frozen

from ..reports.folder import Stored
from ..reports.text import date_time


@frozen
class CapsuleFilter:
    """A capsule must fit each part that is set, and any one of that part's values."""

    since: float = -math.inf
    until: float = math.inf
    kinds: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    sessions: tuple[str, ...] = ()

    def admits(self, capsule: Stored) -> bool:
        failure, time = capsule.failure, capsule.time
        is_timed = math.isfinite(self.since) or math.isfinite(self.until)
        names = (failure.error.code, failure.error.name) if failure.error else ()
        codes = (c.casefold() for name in names if name for c in (name, name.rpartition(".")[2]))
        return (
            (not is_timed or (time is not None and self.since <= time <= self.until))
            and (not self.kinds or failure.kind in self.kinds)
            and (not self.codes or not set(map(str.casefold, self.codes)).isdisjoint(codes))
            and (not self.sessions or failure.session_id in self.sessions)
        )

    def __str__(self) -> str:
        bounds = {"since": self.since, "until": self.until}
        values = {"kind": self.kinds, "code": self.codes, "session": self.sessions}
        return ", ".join(
            [
                *(
                    f"{word} {date_time(int(ms))}"
                    for word, ms in bounds.items()
                    if math.isfinite(ms)
                ),
                *(f"{word} {' or '.join(each)}" for word, each in values.items() if each),
            ]
        )


def sessions_meant(typed: tuple[str, ...], capsules: list[Stored]) -> tuple[str, ...]:
    """An id stands for itself. Anything else is the start of ids, as `list` prints a long one."""
    known = {each.failure.session_id for each in capsules} if typed else set()
    meant = []
    for text in typed:
        begun = sorted(each for each in known if each.startswith(text.removesuffix("…")))
        meant += [text] if text in known or not begun else begun
    return tuple(meant)
