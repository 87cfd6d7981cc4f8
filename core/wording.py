"""Counts and lengths of time, in words."""

_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def duration(ms: float) -> str:
    """Short, for a table: "2.5 min"."""
    for unit, size, start in (("h", 3_600_000, 2), ("min", 60_000, 2), ("s", 1000, 1)):
        if ms >= start * size:
            return f"{round(ms / size, 1):g} {unit}"
    return f"{round(ms)} ms"


def duration_in_words(ms: int) -> str:
    """In its two largest units: "2 minutes 30 seconds"."""
    if ms < 1000:
        return "less than a second"
    seconds = round(ms / 1000)
    parts: list[str] = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count or parts:
            parts.append(counted(count, unit) if count else "")
    return " ".join(parts[:2]).strip()
