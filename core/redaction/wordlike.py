"""Tells text that someone wrote from text that a generator drew."""

import sys
from functools import lru_cache

from .syntax import ALPHANUMERIC, pattern
from .words import word_set

# The letters that commonly follow each letter in English words and in identifiers.
_FOLLOWERS = """
    a:bcdfgiklmnprstuvwxy b:aceijlorstuy c:acdefhiklmoprstuy d:abcdeilnoprstu
    e:abcdefghilmnopqrstuvwxy f:aefilorstuy g:aeghilmnorsu h:aeilorstu i:abcdefglmnoprstvxz j:eos
    k:aeilsw l:adefilnopstuvy m:abdeilmopstu n:acdefgiklmnoprstuvy o:abcdfgiklmnoprstuvwx
    p:acdefhikloprstuy q:lu r:abcdefgiklmnoprstuvy s:acdefhiklmnoprstuwy t:abcdefhilmnoprstuvwy
    u:abcdefgilmnoprst v:aeio w:aehilnors x:ceipt y:ceilmnopst z:aei
"""
_COMMON_AFTER = {row[0]: row[2:] for row in _FOLLOWERS.split()}
_RARE_PAIR = pattern("|".join(f"{a}(?=[a-z])(?![{common}])" for a, common in _COMMON_AFTER.items()))
# About how many bits two neighbours speak for a generator rather than an author. `a` and `A` are
# letters, `0` is a digit, `_` is anything else, and `?` marks letters that rarely meet.
_WEIGHTS = """
    aa -3   Aa -1   AA 0   aA 1   aa? 4   Aa? 6   AA? 4   aA? 1
    a0 5    A0 3    0a 7   0A 4   00 0
    a_ -2   A_ -2   0_ -2  _a -1  _A -1   _0 -1   __ 0
""".split()  # noqa: SIM905
_EVIDENCE = dict(zip(_WEIGHTS[::2], map(int, _WEIGHTS[1::2]), strict=True))
_DRAWN = 5
_BEYOND_DOUBT = 16
_SHORT_WORDS = word_set("is to of id on in by as at no or if db os io ip js fs up my do be ok ui")
_PART = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD_CHARACTERS = pattern(r"(?![0-9]+\Z|(?=[a-f]*[0-9])[0-9a-f]{8,}\Z)[\w./ :@~\\-]+\Z")
_PLAIN_NAME = pattern(
    r"(?:/?[A-Z]{0,4}+[a-z]{3,}+|[A-Z][a-z](?=[A-Z][a-z]{3}))++(?:Id|[A-Z]{2,3})?"
)
_JARGON = pattern(
    r"(?i:base64|(?<![^_.])b(?:16|32|64)|sha(?:256|384|512)|x509|oauth2?|pkcs\d+|utf-?8|25519|rfc\d{3,4}"
    r"|win32|u?int(?:8|16|32|64)|https?|json)|JWT|Jwt|SQL|AWS|URL|SigV4"
)
_CLASSES = bytes.maketrans(ALPHANUMERIC, b"a" * 26 + b"A" * 26 + b"0" * 10)
_WEIGHED_LENGTH = 49
_JUDGED_LENGTH = 160


class _PairEvidence(dict[int, int]):
    """By two bytes read as one number."""

    def __missing__(self, number: int) -> int:
        pair = number.to_bytes(2, sys.byteorder)
        classes = "".join(
            c if c in "aA0" else "_" for c in pair.translate(_CLASSES).decode("latin-1")
        )
        is_rare = pair.isalpha() and _RARE_PAIR.match(pair.lower()) is not None
        return self.setdefault(number, _EVIDENCE[classes + "?" * is_rare])


_evidence_of = _PairEvidence().__getitem__


@lru_cache(maxsize=256)
def evidence(value: bytes) -> int:
    """Above zero for most random text, and well below it for names and words."""
    value = value[:_WEIGHED_LENGTH]
    size = len(value)
    pairs = value[: size & ~1] + value[1 : (size - 1) | 1]
    return sum(map(_evidence_of, memoryview(pairs).cast("H")))


def is_clearly_drawn(value: bytes) -> bool:
    """Of both cases, and so unlike a name that nothing else is needed to call it random."""
    return not value.islower() and not value.isupper() and evidence(value) > _DRAWN


def is_plain_name(data: bytes, start: int, end: int) -> bool:
    """A quick yes for most long identifiers."""
    return _PLAIN_NAME.fullmatch(data, start, end) is not None


def is_made_of_words(value: bytes) -> bool:
    """True for `created_at`, `getUserName` and `hunter2`; false for `x7Kq9ZpL`."""
    if len(value) >= 16 and evidence(value[:19]) > _BEYOND_DOUBT:
        return False  # most random text shows itself at a glance, and the full test is slow
    return _is_made_of_words(value[:_JUDGED_LENGTH])


@lru_cache(maxsize=512)
def _is_made_of_words(value: bytes) -> bool:
    if not _WORD_CHARACTERS.match(value):
        return False
    value = _JARGON.sub(b"_", value)
    parts = _PART.findall(value)
    letters = sum(map(len, parts))
    lowered = b" ".join(parts).lower()
    oddities = len(_RARE_PAIR.findall(lowered))
    for part in lowered.split():
        if part.isdigit():
            oddities += 1 + len(part) // 6
        elif len(part) < 3:
            oddities += part not in _SHORT_WORDS
        elif len(part) >= 6 and not _is_odd(part):
            oddities -= 1
    # Separators are a sign of an author, so each one excuses a little.
    separators = len(value) - letters
    return 2 * oddities + len(parts) - 3 * separators <= 3 + letters / 5


def _is_odd(part: bytes) -> bool:
    return _RARE_PAIR.search(part.lower()) is not None
