"""A pace as the named numbers that a fleet shares."""

from collections.abc import Mapping
from typing import Any

from attrs import fields

from .pace import Mark, Pace, PacePhase

_PHASES = list(PacePhase)


def to_numbers(pace: Pace, offset_ms: float) -> dict[str, float]:
    """`offset_ms` turns this process's times into the store's. The ban is shared by itself."""
    numbers: dict[str, float] = {}
    for each in fields(Pace):
        value = getattr(pace, each.name)
        if isinstance(value, Mark):
            numbers[f"{each.name}_ms"], numbers[each.name] = value.at_ms + offset_ms, value.accepted
        elif isinstance(value, PacePhase):
            numbers[each.name] = _PHASES.index(value)
        elif each.name != "ban_ms":
            numbers[each.name] = value + offset_ms if each.name.endswith("_ms") else value
    return numbers


def from_numbers(numbers: Mapping[str, float], offset_ms: float) -> Pace:
    """Raises `LookupError` or `ValueError` for numbers that are no pace."""
    values: dict[str, Any] = {}
    for each in fields(Pace):
        number = numbers[each.name]
        if each.type is Mark:
            values[each.name] = Mark(numbers[f"{each.name}_ms"] - offset_ms, int(number))
        elif each.type is PacePhase:
            values[each.name] = _PHASES[int(number)]
        else:
            number = number - offset_ms if each.name.endswith("_ms") else number
            values[each.name] = int(number) if each.type is int else number
    pace = Pace(**values)
    if pace.rate <= 0 or pace.cap < 0 or pace.probes < 0:
        raise ValueError("it holds a pace that cannot be")
    return pace
