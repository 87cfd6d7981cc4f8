"""The net under the other rules: a word that looks like a secret, close to a cue.

The more the word could be something else, the more plainly it has to be shown as the cue's value.
"""

from bisect import bisect_left
from itertools import accumulate

from .candidates import Look, look_of, words_that_stand_out
from .cues import Cue, cue_at
from .finding import Finding
from .names import Kind
from .place import Place, unescaped
from .runs import RunMask, Span
from .syntax import QUOTE, line_before, pattern, spelled

_AFTER = 200
_BEFORE = 80
_CUES_TRIED = 4
_COMMIT_LENGTHS = (40, 64)

NAMES_PUBLIC_DATA = pattern(
    r"(?i:(?<![a-z])sha(?![a-z])|hash|checksum|md5|digest|integrity|commit|rev-|nonce|fingerprint"
    r"|pub(?:lic)?[ _-]?(?:key|cert)|ssh-|base64,|-----[BE]|uuid|\bgit |etag)"
)
NAMES_AN_ID = pattern(r"(?i:[\s_]ids?\b|\brequest|\bsession|\btrace|signature)|Id\b|ID\b")
GOES_ON = pattern(r"[(\[=]\w|:\d|:\\*/|\\*\"\s?:")
"""After a name in code, a host or a JSON key."""
_LINE = pattern(r"\n(?![-+]?(?:[ `~]*+|```[a-z]*+)\r*\n)")
_LINK_GOES_ON = pattern(r"/(?:(?:reset|confirm|verify|new|edit)/)?\Z")
_DECODES = pattern(r" ?:?= ?[\w.:]{1,32}\(b?[\"']\Z")
"""`key = bytes.fromhex("`"""
_JOINT = b" =:\"'(." + "：".encode()
_REPLACED_BY = pattern(r"(?: ?[-=]> ?| ?→ ?| to | with | / )[\"']?\Z")
_CALLED = pattern(
    r" (?:as|is|for) (?:the |my |your |our |a )?(?:\w+ ){0,2}\Z|[\"']? >>? ?\S*\Z"
    r"| ?(?:这个|这|就)?(?:是|作为|为)[^,.;]{0,48}\Z"
)
_ITS_NAME = pattern(r"[\"']?,?\r?\n[-+]? +[\"']?(?:name|key)[\"']?: [\"']?\Z")
_HAS_OWN_VALUE = pattern(rf"{QUOTE}? ?[:=(]|{spelled('：')}")


def find_near_cues(data: bytes, cues: list[int], mask: RunMask, found: list[Finding]) -> None:
    cues.sort()
    taken = _Taken(found)
    stretches = _windows(cues)
    if found:
        stretches = [gap for window in stretches for gap in taken.gaps(*window)]
    for start, end in words_that_stand_out(data, mask, stretches):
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
        if cue and cue.end <= place.start:
            between = unescaped(data[cue.end : place.start])
            is_answered = taken.overlaps(cue.end, place.start) or b"[REDACTED" in between
            context = line_before(data, cue.start, 24) + between
            is_public = (
                cue.is_name or look is Look.HASH or b"\n" in between
            ) and NAMES_PUBLIC_DATA.search(context)
            if not is_public and _follows(cue, between, place, look, is_answered):
                return True
    index = bisect_left(cues, place.end)
    return any(
        (cue := cue_at(data, position)) and _precedes(data, cue, place, look)
        for position in cues[index : index + _CUES_TRIED]
        if position - place.end <= _BEFORE
    )


def _follows(cue: Cue, between: bytes, place: Place, look: Look, is_answered: bool) -> bool:
    lines = len(_LINE.findall(between))
    if lines > (5 if place.is_value and look is Look.RANDOM else 3) or NAMES_AN_ID.search(between):
        return False
    if place.in_path:
        return look is Look.RANDOM and bool(_LINK_GOES_ON.match(between)) and cue.kind >= Kind.TOKEN
    is_adjacent = not between.strip(_JOINT)
    if is_answered:
        if not lines and _REPLACED_BY.search(between[-12:]):
            return True
        is_shown = place.is_alone or place.is_value or not (lines or place.has_other_name)
        return is_shown and look in (Look.RANDOM, Look.PASSWORD) and cue.kind >= Kind.TOKEN
    if not cue.is_name:
        return lines <= (look is Look.RANDOM and place.is_quoted) and _is_argument(
            cue, place, look, is_adjacent
        )
    is_value = place.is_value or is_adjacent
    if look is Look.RANDOM:
        is_loose = lines or place.has_other_name
        return place.is_alone or is_value or not is_loose or cue.kind >= Kind.CREDENTIAL
    if cue.kind < Kind.TOKEN:
        return look is Look.HASH and place.is_quoted and _DECODES.match(between) is not None
    if place.has_other_name and not is_value and not place.follows_user:
        return False
    if look is Look.HASH:
        if place.is_alone:
            return lines <= 2
        if lines or place.follows_user:
            return (is_value and cue.kind >= Kind.CREDENTIAL) or (
                place.follows_user and cue.kind is Kind.PASSWORD
            )
        is_close = len(between) < 24 and place.end - place.start not in _COMMIT_LENGTHS
        return is_value or ((place.is_quoted or is_close) and cue.kind >= Kind.CREDENTIAL)
    if cue.kind < Kind.PASSWORD:
        return not lines and (place.follows_user or look is Look.PASSWORD or is_adjacent)
    is_shown = place.is_alone or place.is_quoted or is_value or place.follows_user
    return look is Look.PASSWORD or (lines <= 2 and is_shown) or (not lines and len(between) < 24)


def _is_argument(cue: Cue, place: Place, look: Look, is_adjacent: bool) -> bool:
    """After a login or in a call, where the first name is the user's or the host's."""
    if look in (Look.PASSWORD, Look.NAME) and cue.kind < Kind.PASSWORD:
        return False
    if place.follows_flag:
        return True
    if look is Look.NAME:
        return place.follows_user or (
            place.is_quoted and not is_adjacent and not place.has_other_name
        )
    if is_adjacent or (place.follows_user and look is not Look.HASH):
        return True
    return not place.has_other_name and (look is not Look.HASH or place.is_quoted)


def _precedes(data: bytes, cue: Cue, place: Place, look: Look) -> bool:
    """`use X as the password`, `setValue("X", header: "X-API-Key")`"""
    between = unescaped(data[place.end : cue.start])
    if not cue.is_name or _HAS_OWN_VALUE.match(data, cue.end) or place.in_path:
        return False
    if _ITS_NAME.match(between):
        return cue.kind >= Kind.TOKEN
    if b"\n" in between or NAMES_PUBLIC_DATA.search(place.lead + between):
        return False
    if _CALLED.match(between):
        return cue.kind >= (Kind.TOKEN if look in (Look.RANDOM, Look.HASH) else Kind.PASSWORD)
    is_literal = place.is_quoted and not place.lead.endswith((b"[", b"(")) and len(between) <= 48
    return is_literal and look is not Look.NAME and cue.kind >= Kind.CREDENTIAL
