"""Many capsules as one HTML page: their causes, when they came, and the time lost to waiting."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from ...core.capsule.failed_requests import failed_requests
from .causes import Cause, Total
from .chart import histogram
from .folder import Stored
from .html import rendered
from .page import failure_view
from .reader import CapsuleError, read_report, read_retries

_COLOURED_CAUSES = 5


def night_page(total: Total, filters: str, unread: int) -> str:
    """It names capsules without their folders, which may tell whose machine this is."""
    causes = total.causes
    others = [time for cause in causes[_COLOURED_CAUSES:] for time in cause.times]
    return rendered(
        "night.html",
        total=total,
        causes=causes,
        coloured=_COLOURED_CAUSES,
        examples=map(_with_example, causes),
        histogram=histogram([*(cause.times for cause in causes[:_COLOURED_CAUSES]), others]),
        lost=time_lost(total.capsules),
        filters=filters,
        unread=unread,
    )


def time_lost(capsules: Iterable[Stored]) -> Counter[str]:
    """Milliseconds, by what failed. Capsules of one turn repeat a request, and it counts once."""
    longest: dict[object, Counter[str]] = {}
    for request, losses in _requests(capsules):
        longest[request] = max(longest.get(request, losses), losses, key=Counter.total)
    lost = Counter[str]()
    for losses in longest.values():
        lost.update(losses)
    return +lost


def _requests(capsules: Iterable[Stored]) -> Iterator[tuple[object, Counter[str]]]:
    for capsule in capsules:
        with suppress(CapsuleError):
            begun = Counter[object]()  # concurrent requests may fail in the same millisecond
            history = read_retries(capsule.path, capsule.failure)
            for request in failed_requests(history, capsule.failure.step, capsule.failure.time):
                first, losses = request.attempts[0], Counter[str]()
                for label, ms in request.losses():
                    losses[label] += ms
                start = capsule.failure.session_id, first.turn, first.step, first.time
                begun[start] += 1
                yield (start, begun[start]), losses


def _with_example(cause: Cause) -> tuple[Cause, str, dict[str, Any] | str]:
    path = cause.latest.path
    try:
        return cause, path.name, failure_view(read_report(path))
    except CapsuleError as error:
        return cause, path.name, error.cause
