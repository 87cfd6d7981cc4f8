"""Tells text that someone wrote from text that a generator drew."""

from functools import lru_cache
from string import ascii_lowercase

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
_RARE_PAIR = pattern(
    "|".join(
        f"{row[0]}(?=[{''.join(sorted(set(ascii_lowercase) - set(row[2:])))}])"
        for row in _FOLLOWERS.split()
    )
)
_SHORT_WORDS = word_set("is to of id on in by as at no or if db os io ip js fs up my do be ok ui")
_PART = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD_CHARACTERS = pattern(r"(?![0-9]+\Z|(?=[a-f]*[0-9])[0-9a-f]{8,}\Z)[\w./ :@~\\-]+\Z")
_JARGON = pattern(
    r"(?i:base64|(?<![^_.])b(?:16|32|64)|sha(?:256|384|512)|x509|oauth2?|pkcs\d+|utf-?8|25519|rfc\d{3,4}"
    r"|win32|https?|json)|JWT|Jwt|SQL|AWS|URL|SigV4"
)
_WRITTEN = pattern(r"\A0x|(?:\A|[/_-])[a-z]{3,}[/_-][a-z0-9]{2,}[/_-]|\A[a-z]{2,8}[_-]")
_CLASSES = bytes.maketrans(ALPHANUMERIC, b"a" * 26 + b"A" * 26 + b"0" * 10)
_JUDGED_LENGTH = 160


def is_made_of_words(value: bytes) -> bool:
    """True for `created_at`, `getUserName` and `hunter2`; false for `x7Kq9ZpL`."""
    value = value[:_JUDGED_LENGTH]
    if len(value) >= 16:  # most random text shows itself at a glance, and the full test is slow
        changes = sum(map(value.translate(_CLASSES).count, (b"aA", b"a0", b"0a", b"A0", b"0A")))
        if changes * 3 > len(value):
            return False
    return _is_made_of_words(value)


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


def is_clearly_drawn(value: bytes) -> bool:
    """Case and digits alternate so often that nothing else is needed to call `value` random."""
    value = value[:_JUDGED_LENGTH]
    if value.islower() or value.isupper() or _WRITTEN.search(value):
        return False
    parts = _PART.findall(value)
    if value.isalpha() and (len(value) < 20 or len(parts) * 3 <= len(value)):
        return False
    in_words = sum(len(p) for p in parts if len(p) > 3 and p.isalpha() and not _is_odd(p))
    is_mostly_words = in_words * 2 > len(value) * (1 if len(value) >= 24 else 1.5)
    return len(parts) * 6 > len(value) and not is_mostly_words and not is_made_of_words(value)


def _is_odd(part: bytes) -> bool:
    return _RARE_PAIR.search(part.lower()) is not None
