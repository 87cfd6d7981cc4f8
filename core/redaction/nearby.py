"""The net under the other rules: a word that looks like a secret, close to a cue."""

from bisect import bisect_left
from itertools import accumulate

from .candidates import candidate_words
from .cues import cue_at
from .finding import Finding
from .looks import Look, look_of
from .place import GOES_ON, Place
from .runs import RunMask, Span
from .shown import is_shown_after, is_shown_before

_AFTER = 200
_BEFORE = 80
_CUES_TRIED = 4


def find_near_cues(data: bytes, cues: list[int], mask: RunMask, found: list[Finding]) -> None:
    cues.sort()
    taken = _Taken(found)
    stretches = _windows(cues)
    if found:
        stretches = [gap for window in stretches for gap in taken.gaps(*window)]
    for start, end in candidate_words(data, mask, stretches):
        if taken.overlaps(start, end):
            continue
        look = look_of(data[start:end])
        if look is None and (slash := data.rfind(b"/", start, end)) >= 0:
            start = slash + 1  # `user/password`, or the end of a link
            look = look_of(data[start:end])
        if look is None or GOES_ON.match(data, end):
            continue
        place = Place(data, start, end)
        if not place.is_identifier and _has_cue(data, cues, taken, place, look):
            found.append((start, end, "near-secret-name", data[start:end]))


class _Taken:
    """Where secrets have been found already."""

    def __init__(self, found: list[Finding]) -> None:
        spans = sorted([(start, end) for start, end, _, _ in found])
        self._starts = [start for start, _ in spans]
        self._ends = list(accumulate((end for _, end in spans), max))

    def overlaps(self, start: int, end: int) -> bool:
        index = bisect_left(self._starts, end)
        return index > 0 and self._ends[index - 1] > start

    def gaps(self, start: int, stop: int) -> list[Span]:
        gaps = []
        for index in range(bisect_left(self._ends, start), bisect_left(self._starts, stop)):
            gaps.append((start, self._starts[index]))
            start = max(start, self._ends[index])
        return [*gaps, (start, stop)]


def _windows(cues: list[int]) -> list[Span]:
    windows = []
    start, stop = max(0, cues[0] - _BEFORE), cues[0]
    for cue in cues:
        if cue - _BEFORE > stop:
            windows.append((start, stop))
            start = cue - _BEFORE
        stop = cue + _AFTER
    return [*windows, (start, stop)]


def _has_cue(data: bytes, cues: list[int], taken: _Taken, place: Place, look: Look) -> bool:
    index = bisect_left(cues, place.start)
    for position in reversed(cues[max(0, index - _CUES_TRIED) : index]):
        cue = cue_at(data, position) if place.start - position <= _AFTER else None
        if cue is None or cue.end > place.start:
            continue
        if is_shown_after(data, cue, place, look, taken.overlaps(cue.end, place.start)):
            return True
    index = bisect_left(cues, place.end)
    return any(
        (cue := cue_at(data, position)) and is_shown_before(data, cue, place, look)
        for position in cues[index : index + _CUES_TRIED]
        if position - place.end <= _BEFORE
    )
