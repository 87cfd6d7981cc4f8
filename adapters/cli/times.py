"""Ages and moments, as users type them in options."""

import re
import time
from contextlib import suppress
from datetime import date

from ...core.capsule.lenient import as_time

_DAY_MS = 86_400_000
_UNIT_MS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": _DAY_MS, "w": 7 * _DAY_MS}
_AGE = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([smhdw])")


def time_ago(option: str, age: str) -> float:
    """In milliseconds since 1970."""
    if not (match := _AGE.fullmatch(age.strip())):
        raise ValueError(f"{option} must be a number and one of s, m, h, d, w, got {age!r}")
    return time.time() * 1000 - float(match[1]) * _UNIT_MS[match[2]]


def time_range(option: str, text: str) -> tuple[float, float]:
    """The first and last millisecond of an age, a whole day or a second. UTC unless it says."""
    text = text.strip()
    if _AGE.fullmatch(text):
        return (time_ago(option, text),) * 2
    if (start := as_time(text.removesuffix(" UTC"))) is None:
        examples = "an age such as 12h, or a time such as 2026-08-14 or '2026-08-14 22:00'"
        raise ValueError(f"{option} must be {examples}, got {text!r}")
    with suppress(ValueError):
        date.fromisoformat(text)
        return start, start + _DAY_MS - 1
    return start, start + 999
