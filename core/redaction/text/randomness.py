"""Tells text that someone wrote from text that a generator drew."""

from itertools import pairwise, product

from .patterns import pattern
from .search import LETTERS_AND_DIGITS, character_classes, one_byte_each

# The letters that commonly follow each letter in English words and in identifiers.
_FOLLOWERS = """
    a:bcdfgiklmnprstuvwxy b:aceijlorstuy c:acdefhiklmoprstuy d:abcdeilnoprstu
    e:abcdefghilmnopqrstuvwxy f:aefilorstuy g:aeghilmnorsu h:aeilorstu i:abcdefglmnoprstvxz j:eos
    k:aeilsw l:adefilnopstuvy m:abdeilmopstu n:acdefgiklmnoprstuvy o:abcdfgiklmnoprstuvwx
    p:acdefhikloprstuy q:lu r:abcdefgiklmnoprstuvy s:acdefhiklmnoprstuwy t:abcdefhilmnoprstuvwy
    u:abcdefgilmnoprst v:aeio w:aehilnors x:ceipt y:ceilmnopst z:aei
"""
_COMMON_PAIRS = {(row[0], second) for row in _FOLLOWERS.split() for second in row[2:]}
_RARE_PAIRS = set(product("abcdefghijklmnopqrstuvwxyz", repeat=2)) - _COMMON_PAIRS

# About how many bits two neighbours speak for a generator rather than an author. `a` and `A` are
# letters, `0` is a digit, `_` is anything else, and `?` marks letters that rarely meet.
_BITS = {
    "aa": -3,
    "Aa": -1,
    "AA": 0,
    "aA": 1,
    "aa?": 4,
    "Aa?": 6,
    "AA?": 4,
    "aA?": 1,
    "a0": 5,
    "A0": 3,
    "0a": 7,
    "0A": 4,
    "00": 0,
    "a_": -2,
    "A_": -2,
    "0_": -2,
    "_a": -1,
    "_A": -1,
    "_0": -1,
    "__": 0,
}
_CLASS = {c: "a" if c.islower() else "A" if c.isupper() else "0" for c in LETTERS_AND_DIGITS}
_CLASS[" "] = "_"
_PAIR_BITS = {
    (ord(a), ord(b)): _BITS[_CLASS[a] + _CLASS[b] + "?" * ((a.lower(), b.lower()) in _RARE_PAIRS)]
    for a, b in product(_CLASS, repeat=2)
}
_WITHOUT_PUNCTUATION = character_classes({c: c for c in LETTERS_AND_DIGITS})

_SHORT_WORDS = frozenset(
    "is to of id on in by as at no or if db os io ip js fs up my do be ok ui".split()  # noqa: SIM905
)
_LETTERS = pattern(r"[a-z]{5,}")
_PART = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD_CHARACTERS = pattern(r"(?![0-9]+\Z|(?=[a-f]*[0-9])[0-9a-f]{8,}\Z)[\w./ :@~\\-]+\Z")
_JARGON = pattern(
    r"(?i:base64|(?<![^_.])b(?:16|32|64)|sha(?:2(?!\d)|256|384|512)|x509|oauth[12]?|auth0|pkcs\d+|utf-?8"
    r"|25519|rfc\d{3,4}|win32|u?int(?:8|16|32|64)|https?|json)|JWT|Jwt|SQL|AWS|URL|SigV4"
)
_KEY_CHARACTERS = pattern(r"(?:base64:|0x)?(?:[\w+/.~-]++|%[0-9A-Fa-f]{2})++=*\Z")
_NUMBER = pattern(r"[-+]?(?:0x[0-9A-Fa-f]{1,8}[UL]*(?:,.*)?|[0-9][0-9_.,]*+(?:[a-z]{1,2})?)\Z")


def randomness(value: str) -> int:
    """Above zero for most random text, and well below it for names and words."""
    characters = one_byte_each(value[:49]).translate(_WITHOUT_PUNCTUATION)
    return sum(map(_PAIR_BITS.__getitem__, pairwise(characters)))


def is_clearly_random(value: str) -> bool:
    """Of both cases, and so unlike a name that nothing else is needed to call it random."""
    return not value.islower() and not value.isupper() and randomness(value) > 5


def is_random(value: str) -> bool:
    """Long, drawn from an alphabet that keys use, and neither words nor a number."""
    if len(value) < 16 or not _KEY_CHARACTERS.match(value):
        return False
    return not is_made_of_words(value.rstrip("=")) and not is_number(value)


def is_number(value: str) -> bool:
    """With its sign, separators or unit."""
    return _NUMBER.match(value) is not None


def has_word(value: str) -> bool:
    """Whether it holds five or more small letters that could spell a word."""
    return any(_oddity(letters) <= 0 for letters in _LETTERS.findall(value))


def is_made_of_words(value: str) -> bool:
    """True for `created_at`, `getUserName` and `hunter2`; false for `x7Kq9ZpL`."""
    value = value[:160]
    if not _WORD_CHARACTERS.match(value) or (len(value) >= 16 and randomness(value[:19]) > 16):
        return False
    value = _JARGON.sub("_", value)
    parts = _PART.findall(value)
    letters = sum(map(len, parts))
    separators = len(value) - letters  # a sign of an author, so each one excuses a little
    if 2 * sum(map(_oddity, parts)) + len(parts) - 3 * separators <= 3 + letters / 5:
        return True
    if value.islower():
        return False
    # The rest may be abbreviations, as in `fetchAzureKMSToken`.
    words = [part for part in parts if len(part) >= 4 and part[1:].islower() and _oddity(part) <= 0]
    is_mostly_words = len(words) >= 2 and 2 * sum(map(len, words)) >= letters
    return is_mostly_words and randomness(value) < -len(value) / 2


def _oddity(part: str) -> int:
    """How unlike a word one part of a name is. A long, ordinary word counts in its favour."""
    if part.isdigit():
        return 1 + len(part) // 6
    part = part.lower()
    if len(part) < 3:
        return (tuple(part) in _RARE_PAIRS) + (part not in _SHORT_WORDS)
    rare_pairs = sum(map(_RARE_PAIRS.__contains__, pairwise(part)))
    return rare_pairs or -(len(part) >= 6)
