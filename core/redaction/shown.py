"""Whether a word is shown as the secret that a cue speaks of.

The more the word could be something else, the more plainly it has to be shown.
"""

from .cues import Cue
from .looks import Look
from .names import Kind
from .place import NAMES_AN_ID, NAMES_PUBLIC_DATA, Place, unescaped
from .syntax import QUOTE, line_before, pattern, spelled

_COMMIT_LENGTHS = (40, 64)
_CLOSE = 24
_COMMAND = 200

_LINE_WITH_TEXT = pattern(r"\n(?![-+]?(?:[ `~]*+|```[a-z]*+)\r*\n)")
_JOINT = b" =:\"'(." + "：".encode()
_LINK_GOES_ON = pattern(r"/(?:(?:reset|confirm|verify|new|edit)/)?\Z")
_DECODES = pattern(r" ?:?= ?[\w.:]{1,32}\(b?[\"']\Z")
"""`key = bytes.fromhex("`"""
_SECOND_OF_TWO = pattern(r"(?: ?[-=]> ?| ?→ ?| to | with | / )[\"']?\Z")
_CALLED = pattern(
    r" (?:as|is|for) (?:the |my |your |our |a )?(?:\w+ ){0,2}\Z|[\"']? >>? ?\S*\Z"
    r"| ?(?:这个|这|就)?(?:是|作为|为)[^,.;]{0,48}\Z"
)
_ITS_NAME = pattern(r"[\"']?,?\r?\n[-+]? +[\"']?(?:name|key)[\"']?: [\"']?\Z")
_HAS_OWN_VALUE = pattern(rf"{QUOTE}? ?[:=(]|{spelled('：')}")


class _Gap:
    """The text from a cue to a later word."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.lines = len(_LINE_WITH_TEXT.findall(text))
        self.is_joint = not text.strip(_JOINT)
        self.is_short = not self.lines and len(text) < _CLOSE


def is_shown_after(data: bytes, cue: Cue, place: Place, look: Look, is_answered: bool) -> bool:
    """`is_answered`: a secret has been found between the two."""
    gap = _Gap(unescaped(data[cue.end : place.start]))
    if gap.lines > (5 if place.is_value and look is Look.RANDOM else 3):
        return False
    is_argument = not cue.is_name and look is not Look.HASH and b"\n" not in gap.text
    is_output = gap.lines and look is Look.HASH  # then the whole command counts
    context = line_before(data, cue.start, _COMMAND if is_output else _CLOSE) + gap.text
    if NAMES_AN_ID.search(gap.text) or (not is_argument and NAMES_PUBLIC_DATA.search(context)):
        return False
    if place.in_path:
        is_link = look is Look.RANDOM and _LINK_GOES_ON.match(gap.text) is not None
        return is_link and cue.kind >= Kind.TOKEN
    if is_answered or b"[REDACTED" in gap.text:
        return _is_another(cue, gap, place, look)
    if not cue.is_name:
        return _is_argument(cue, gap, place, look)
    is_value = place.is_value or gap.is_joint
    if look is Look.RANDOM:
        is_loose = gap.lines or place.has_other_name
        return place.is_alone or is_value or not is_loose or cue.kind >= Kind.CREDENTIAL
    if cue.kind < Kind.TOKEN:
        return look is Look.HASH and place.is_quoted and _DECODES.match(gap.text) is not None
    if look is Look.PASSWORD and not gap.lines:
        return True
    if place.has_other_name and not is_value and not place.follows_user:
        return False
    if look is Look.HASH:
        return _is_no_hash(cue, gap, place, is_value)
    if cue.kind < Kind.PASSWORD:
        return not gap.lines and (place.follows_user or gap.is_joint)
    is_set_off = place.is_alone or place.is_quoted or is_value or place.follows_user
    return look is Look.PASSWORD or gap.is_short or (gap.lines <= 2 and is_set_off)


def _is_another(cue: Cue, gap: _Gap, place: Place, look: Look) -> bool:
    """`"old" -> "new"`, or a key after its id."""
    if not gap.lines and _SECOND_OF_TWO.search(gap.text[-12:]):
        return True
    is_set_off = place.is_alone or place.is_value or not (gap.lines or place.has_other_name)
    return is_set_off and look in (Look.RANDOM, Look.PASSWORD) and cue.kind >= Kind.TOKEN


def _is_argument(cue: Cue, gap: _Gap, place: Place, look: Look) -> bool:
    """After a login or in a call, where the first name is the user's or the host's."""
    if gap.lines > (1 if look is Look.RANDOM and place.is_quoted else 0):
        return False
    if look in (Look.PASSWORD, Look.NAME) and cue.kind < Kind.PASSWORD:
        return False
    if place.follows_flag or (place.follows_user and look is not Look.HASH):
        return True
    if look is Look.NAME:
        return place.is_quoted and not gap.is_joint and not place.has_other_name
    return gap.is_joint or (not place.has_other_name and (look is not Look.HASH or place.is_quoted))


def _is_no_hash(cue: Cue, gap: _Gap, place: Place, is_value: bool) -> bool:
    if place.is_alone:
        return gap.lines <= 2
    if place.follows_user and cue.kind is Kind.PASSWORD:
        return True
    if gap.lines or place.follows_user:
        return is_value and cue.kind >= Kind.CREDENTIAL
    is_close = gap.is_short and place.end - place.start not in _COMMIT_LENGTHS
    return is_value or ((place.is_quoted or is_close) and cue.kind >= Kind.CREDENTIAL)


def is_shown_before(data: bytes, cue: Cue, place: Place, look: Look) -> bool:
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
