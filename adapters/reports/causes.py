"""Capsules counted by their cause."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from ...core.caching import cached_property
from ...core.wording import counted
from .folder import Stored
from .reader import CapsuleError, read_report
from .text import clipped

_NAMED_SESSIONS = 3
_SESSION_CHARS = 20
_LINE_CHARS = 600


@frozen(slots=False)
class Tally:
    """`capsules` are newest first."""

    capsules: Sequence[Stored]

    @cached_property
    def times(self) -> list[int]:
        return [time for each in self.capsules if (time := each.time) is not None]

    @property
    def first(self) -> int | None:
        return min(self.times, default=None)

    @property
    def last(self) -> int | None:
        return max(self.times, default=None)

    @cached_property
    def sessions(self) -> list[str]:
        """The most affected first."""
        counts = Counter(each.failure.session_id for each in self.capsules)
        return [session for session, _ in counts.most_common()]


@frozen(slots=False)
class Cause(Tally):
    @property
    def latest(self) -> Stored:
        return self.capsules[0]

    @property
    def label(self) -> str:
        """All that its fingerprint has but the message, the most telling first."""
        failure, fingerprint = self.latest.failure, self.latest.fingerprint
        code = (failure.error.code or failure.error.name) if failure.error else None
        return " · ".join(filter(None, (code, fingerprint.tool, fingerprint.place, failure.kind)))

    @property
    def line(self) -> str:
        """The latest summary, uncut, and without the start that only repeats the label."""
        summary = self.latest.failure.summary
        headline, _, line = summary.partition(": ")
        if summary.endswith("…"):
            with suppress(CapsuleError):
                line = clipped(read_report(self.latest.path).error_line, _LINE_CHARS)
        is_plain = headline.startswith(("Tool failed", "Turn failed", "Agent error"))
        return ": ".join(filter(None, ["" if line and is_plain else headline, line]))

    @property
    def sessions_note(self) -> str:
        named = [clipped(each, _SESSION_CHARS) for each in self.sessions[:_NAMED_SESSIONS]]
        more = ", …" if len(self.sessions) > _NAMED_SESSIONS else ""
        return f"{counted(len(self.sessions), 'session')}: {', '.join(named)}{more}"


@frozen(slots=False)
class Total(Tally):
    @cached_property
    def causes(self) -> list[Cause]:
        """The largest first, and of equals the latest."""
        groups = defaultdict(list)
        for capsule in self.capsules:
            groups[capsule.fingerprint.id].append(capsule)
        return [Cause(group) for group in sorted(groups.values(), key=len, reverse=True)]

    @property
    def headline(self) -> str:
        capsules, causes = (
            counted(len(self.capsules), "capsule"),
            counted(len(self.causes), "cause"),
        )
        return f"{capsules} of {causes}, in {counted(len(self.sessions), 'session')}"


def cause_json(cause: Cause) -> dict[str, object]:
    latest = cause.latest
    return {
        "fingerprint": latest.fingerprint.id,
        "kind": latest.failure.kind,
        "code": latest.code,
        "tool": latest.fingerprint.tool or None,
        "place": latest.fingerprint.place or None,
        "summary": latest.failure.summary,
        "count": len(cause.capsules),
        "first": cause.first,
        "last": cause.last,
        "sessions": cause.sessions,
        "capsules": [
            {"path": str(each.path), "time": each.time, "sessionId": each.failure.session_id}
            for each in cause.capsules
        ],
    }
