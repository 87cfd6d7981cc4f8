"""The shapes of the two charts. Places are percentages, so a chart fits any width."""

from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from ...core.capsule.attempts import FailedAttempt
from ...core.capsule.failed_requests import label_of
from ...core.wording import duration
from .rows import attempt_cells
from .text import date_time, time_span

_MOST_LANES = 8
_MOST_MARKS = 2000
_MOST_TICKS = 4  # their labels must fit a phone
_MOST_BARS = 48
_SECOND, _MINUTE, _HOUR, _DAY = 1000, 60_000, 3_600_000, 86_400_000
_STEPS_MS = (
    *(10, 50, 200, 500),
    *(n * unit for unit in (_SECOND, _MINUTE) for n in (1, 2, 5, 10, 15, 30)),
    *(n * _HOUR for n in (1, 2, 3, 6, 12)),
)


@frozen
class Tick:
    x: float
    label: str


@frozen
class Mark:
    """An attempt failed at `x`, and the wait after it ended at `end`."""

    x: float
    end: float
    kind: str
    title: str


@frozen
class AttemptsChart:
    lanes: dict[str, list[Mark]]
    ticks: list[Tick]


@frozen
class Bar:
    """One series' part of a stack of bars."""

    x: float
    y: float
    height: float
    series: int
    title: str


@frozen
class Histogram:
    bars: list[Bar]
    width: float
    ticks: list[Tick]
    step_ms: int
    highest: int


def attempts_chart(attempts: Sequence[FailedAttempt]) -> AttemptsChart:
    """One lane for each kind of failure."""
    attempts = attempts[-_MOST_MARKS:]
    labels = list(dict.fromkeys(map(label_of, attempts)))
    named = labels if len(labels) <= _MOST_LANES else labels[: _MOST_LANES - 1]
    start = min(each.time for each in attempts)
    span = max(1, *(each.time + max(each.wait_ms or 0, 0) - start for each in attempts))
    lanes: dict[str, list[Mark]] = {}
    for attempt in attempts:
        at, label = attempt.time - start, label_of(attempt)
        kind = "gave-up" if not attempt.retry else "ours" if attempt.ours else "provider"
        places = _percent(at, span), _percent(at + (attempt.wait_ms or 0), span)
        mark = Mark(*places, kind, "  ".join(attempt_cells(attempt)))
        lanes.setdefault(label if label in named else "others", []).append(mark)
    offsets = range(0, span + 1, _step(span, _MOST_TICKS))
    return AttemptsChart(
        lanes, [Tick(_percent(n, span), duration(n) if n else "0") for n in offsets]
    )


def histogram(series: Sequence[Sequence[int]]) -> Histogram | None:
    """Each series is a list of times."""
    times = [time for each in series for time in each]
    if not times:
        return None
    step = max(_step(max(times) - min(times), _MOST_BARS), _SECOND)
    start = min(times) // step * step
    span = (max(times) // step + 1) * step - start
    highest = max(Counter(time // step for time in times).values())
    bars, stacked = [], Counter[int]()
    for number, each in enumerate(series):
        for slot, count in Counter(time // step * step for time in each).items():
            stacked[slot] += count
            top, title = highest - stacked[slot], f"{time_span(slot, slot + step)}: {count}"
            shape = _percent(slot - start, span), _percent(top, highest), _percent(count, highest)
            bars.append(Bar(*shape, number, title))
    every = max(_step(span, _MOST_TICKS), step)
    shown = slice(5, 10) if every >= _DAY else slice(11, 16 if every >= _MINUTE else 19)
    marked = range(-(-start // every) * every, start + span + 1, every)
    ticks = [Tick(_percent(time - start, span), date_time(time)[shown]) for time in marked]
    return Histogram(bars, _percent(step, span), ticks, step, highest)


def _percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2)


def _step(span_ms: int, most: int) -> int:
    fitting = (step for step in _STEPS_MS if span_ms <= step * most)
    return next(fitting, _DAY * (span_ms // (_DAY * most) + 1))
