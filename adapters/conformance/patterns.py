"""Compares what a program said with what a vector expects."""

import re
from collections.abc import Callable, Sequence
from typing import Any

_ABSENT = object()


def matches(pattern: Any, value: Any) -> bool:
    """An object may have more keys than its pattern. A missing key counts as null."""
    if isinstance(pattern, list):
        same_length = isinstance(value, list) and len(value) == len(pattern)
        return same_length and all(map(matches, pattern, value))
    if not isinstance(pattern, dict):
        value = None if value is _ABSENT else value
        return bool(pattern == value) and isinstance(pattern, bool) == isinstance(value, bool)
    return all(
        _OPERATORS[key](inner, value)
        if key in _OPERATORS
        else isinstance(value, dict) and matches(inner, value.get(key, _ABSENT))
        for key, inner in pattern.items()
    ) and (bool(pattern) or isinstance(value, dict))


def match_in_any_order(patterns: Sequence[Any], values: Sequence[Any]) -> bool:
    """Whether they pair off one to one, even where a loose pattern fits several values."""
    taken_by: dict[int, int] = {}

    def place(pattern: int, tried: set[int]) -> bool:
        for index, value in enumerate(values):
            if index not in tried and matches(patterns[pattern], value):
                tried.add(index)
                if index not in taken_by or place(taken_by[index], tried):
                    taken_by[index] = pattern
                    return True
        return False

    return len(patterns) == len(values) and all(place(n, set()) for n in range(len(patterns)))


def narrowed(value: Any, patterns: Sequence[Any]) -> Any:
    """`value` without the keys that no pattern asks about, for showing beside them."""
    objects = [each for each in patterns if isinstance(each, dict)]
    if isinstance(value, list):
        items = [item for each in patterns if isinstance(each, list) for item in each]
        return [narrowed(item, items) for item in value]
    keys = dict.fromkeys(key for each in objects for key in each)
    if not isinstance(value, dict) or not keys or keys.keys() & _OPERATORS:
        return value
    return {
        key: narrowed(value[key], [each[key] for each in objects if key in each])
        for key in keys
        if key in value
    }


def _contains(text: str, value: Any) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return any(_contains(text, item) for item in value)
    return isinstance(value, str) and text in value


_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "$between": lambda ends, value: type(value) in (int, float) and ends[0] <= value <= ends[1],
    "$matches": lambda regex, value: isinstance(value, str) and bool(re.search(regex, value)),
    "$contains": _contains,
    "$lacks": lambda text, value: value is not _ABSENT and not _contains(text, value),
    "$absent": lambda absent, value: absent is (value is _ABSENT),
}
