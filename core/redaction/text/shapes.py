"""What kind of secret a word could be, judged by its characters alone."""

from enum import Enum, auto

from ..rules.names import PASSWORD_TRANSLATIONS
from ..rules.vocabulary import is_software_word
from ..rules.words import TECHNICAL_WORDS, is_everyday_word
from .patterns import pattern
from .randomness import has_word, is_clearly_random, is_made_of_words, is_random, randomness


class Shape(Enum):
    RANDOM = auto()
    """`x7Kq9ZpL2mVb`"""
    HASH = auto()
    """Random, but hashes and ids look the same."""
    PASSWORD = auto()
    """`Summer2024!`"""
    CHOSEN = auto()
    """`dragon4821`, `walnut-harbor-otter`: a password, or the name of a user or a host."""


SHORTEST, LONGEST = 7, 200

_UUID = pattern(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z")
_FILE_HOST_OR_VERSION = pattern(
    r"\.[A-Za-z_]{2,}(?:/|![rs]|\Z)|\d\.\d|@v?\d+\.|%[0-9A-F]{2}.*%[0-9A-F]{2}"
)
_HASH = pattern(r"(?!h[0-9a-f]{16}\Z)(?:[a-z0-9]{16,}+|[A-Z0-9]{16,}+)\Z")  # not Rust's symbols
_PASSWORD = pattern(r"(?=[A-Za-z0-9])(?=.*\d)(?=.*[!@#$%^&*])(?=.*[A-Za-z].*[A-Za-z])[^/]{8,40}\Z")
_NOT_A_PASSWORD = pattern(
    r".*&&|.*[a-z]\.[a-z]{2}|.*[*&^%]0x|[a-z]+_[a-z_]+\$\d\Z"  # code
    r"|[a-z_]+\$[a-z$]{3,}\d?\Z|[a-z]+\d(?:_\w+)?\*\Z"  # code
    r"|[\w.]+@[0-9a-f]*[a-f][0-9a-f]*\Z|[\w.-]+@[a-z][a-z-]*\d{0,2}\Z"  # Object@1f2a, root@web01
    r"|[a-z][\w-]*[#!]\d+\Z|(?i:rfc\d+|issue|bug|pr|mr|ticket|order|case|build|run|job|thread|task)[#!]"
)
_SYMBOLS_INSIDE = pattern(r"\w[!#%^*].*[!@#$%^&*]\w")
_WORD_AND_DIGITS = pattern(
    r"(?=.{8,24}\Z)(?:(?:[A-Za-z][a-z0-9]*+){1,4}|[A-Za-z][a-z]++[_.][a-z]*+\d{3,8})(?<=\d{3})\Z"
)
_TECHNICAL_TERM = pattern(
    r"(?i:sha|aes|rsa|rfc|iso|cve|pkcs|pbkdf|[ehrp]s\d|ed25|x25|x50|secp|utf|win\d|python|error)"
    r"|h?[0-9a-f]+\Z|.*\D(?:128|256|384|512|1305|25519)\Z"
)
_STRUCTURED = pattern(
    r"[#@.$!]|0x|.*[A-Z]{3}_[A-Z]{3,}(?:_[A-Z]+)*\Z|sha\d{3}[/-]|GHSA-|[A-Z]{2,3}_[0-9a-f]+\Z|.*(?i:abcdefg|pbkdf2)"
    r"|[a-z]{2,8}[_-](?:\w\w_)?[A-Za-z0-9]++\Z"  # an id with its prefix
    r"|.*(?:\A|[/_-])[A-Za-z][a-z]{2,}[/_-][a-z0-9]{2,}[/_-]"  # a path or a cache key
)
_CASES_AND_DIGITS = pattern(r"(?=.*[A-Z].*[A-Z])(?=.*[a-z])(?=.*[0-9][A-Za-z])[A-Za-z0-9]++\Z")

_WORD_AND_NUMBER = pattern(
    r"(?![A-Za-z]{1,6}(?:16|32|64|128|256|384|512)\Z)"  # not `sha256` or `float32`
    r"(?:\w+[/:])?[A-Za-z0-9@]*[A-Za-z]{2}@?\d{2,}\Z|[A-Za-z0-9]{6,}\d\d[a-z][A-Za-z0-9]*\Z"
)
_WORD_THEN_NUMBER = pattern(r"([A-Za-z][a-z]{3,11}+)(?!(?:0\d|32|64|128|256|512|25519)\Z)\d{2,8}\Z")
_JOINED_WORDS = pattern(r"[A-Za-z][a-z]{2,11}+(?:-[A-Za-z][a-z]{2,11}+){2,7}+\Z")
_USER = pattern(r"\A\w+[/:]")
_SYMBOL_INSIDE = pattern(r"[A-Za-z][!@#$%^&*+]+[A-Za-z]")
_LONG_WORD = pattern(r"[a-z]{7}")
_DIGIT = pattern(r"[0-9]")
_PUNCTUATION = pattern(r"[^A-Za-z0-9]")
_SECRET_WORD = pattern(
    rf"(?i)pass|pwd|secret|token|key|auth|cred|cookie|\b(?:{'|'.join(PASSWORD_TRANSLATIONS)})\b"
)

_UNUSUAL_SYMBOL = pattern(r"[^\w./:=+\\,;-]")
_WRITTEN = pattern(
    r"(?i:redacted)|[&;,#] ?\w*[a-z]{3}\w*[=:]|[&;,](?:[A-Z_]{3,}|\w\w)=\w+(?:[&;,]|\Z)|</\w{3}"
    r"|[$#]\{\w{3}|\\x\w\w\\x|\w->[\w{]{3}|&[lg]t;|\[\]byte|\A/\^|\A\.\*/"
    r"|\A[\w.:$]*[A-Za-z]{3}[(\[].*[)\]][,;]?\Z|\A[\w.:]*[a-z]{4}\(|\A\w\([\"']|\A\[\w-\w|\A\(\w+\)\Z"
)


def shape_of(word: str) -> Shape | None:
    if (len(word) >= SHORTEST and is_word_and_number(word)) or is_passphrase(word):
        return Shape.CHOSEN
    if not 8 <= len(word) < LONGEST or _FILE_HOST_OR_VERSION.search(word):
        return None
    if _HASH.match(word) or is_uuid(word):
        return Shape.HASH if is_random(word) else None
    if _PASSWORD.match(word) and not _NOT_A_PASSWORD.match(word):
        return Shape.PASSWORD
    if _SYMBOLS_INSIDE.search(word) and is_scrambled(word):
        return Shape.PASSWORD
    if _WORD_AND_DIGITS.match(word) and not _TECHNICAL_TERM.match(word) and not word.isupper():
        return Shape.CHOSEN
    if len(word) < 12 or randomness(word) <= -4 or _STRUCTURED.match(word):
        return None
    if is_clearly_random(word):
        return Shape.RANDOM
    return Shape.CHOSEN if _CASES_AND_DIGITS.match(word) else None


def is_uuid(value: str) -> bool:
    return _UUID.match(value) is not None


def is_passphrase(value: str) -> bool:
    """`walnut-harbor-otter`: three or more words that form no phrase and no name in code."""
    words = value.lower().split("-") if _JOINED_WORDS.match(value) else []
    if 2 * sum(map(is_software_word, words)) >= len(words):
        return False
    return TECHNICAL_WORDS.isdisjoint(words) and not any(map(is_everyday_word, words))


def is_word_and_number(value: str) -> bool:
    """`otter88`, but not `python311`, `float64` or `OPS-1234`."""
    parts = _WORD_THEN_NUMBER.match(value)
    return parts is not None and parts[1].lower() not in TECHNICAL_WORDS


def has_digit(value: str) -> bool:
    return _DIGIT.search(value) is not None


def mentions_secret(value: str) -> bool:
    return _SECRET_WORD.search(value) is not None


def stands_out(word: str) -> bool:
    """Whether `word` is no part of a sentence."""
    if len(word) < 16 and word.isalpha() and word[1:].islower():
        return False
    return has_mixed_characters(word) or shape_of(word) is not None


def has_mixed_characters(value: str) -> bool:
    """True for `hunter22`, `p@ss!word` and a passphrase; false for `sha256` and `NetRCAuth`."""
    if is_made_of_words(value):
        return _WORD_AND_NUMBER.match(value) is not None or is_passphrase(_USER.sub("", value))
    if len(value) >= 16 or has_digit(value):
        return True
    if value.isalpha():
        return len(value) >= 10 and not mentions_secret(value) and not _LONG_WORD.search(value)
    return _SYMBOL_INSIDE.search(value) is not None or is_scrambled(value)


def is_scrambled(value: str) -> bool:
    """Letters of both cases that spell nothing, whatever punctuation is among them."""
    letters = _PUNCTUATION.sub("", value)
    if len(letters) < 7 or letters.islower() or letters.isupper() or _LONG_WORD.search(value):
        return False
    return not is_made_of_words(letters)


def is_generated_password(value: str) -> bool:
    """Random, with punctuation that could pass for quotes, code, a path or a template."""
    if not 10 <= len(value) <= 128 or value.islower() or " " in value or not value.isascii():
        return False
    symbols = set(_UNUSUAL_SYMBOL.findall(value.strip("\\\"'`()[]{}<>,;.:")))
    letters = _PUNCTUATION.sub("", value) if symbols else ""
    if not letters or letters.isupper() or letters.isdigit():
        return False
    return (
        randomness(letters) + 3 * len(symbols) > 8
        and not _WRITTEN.search(value)
        and not has_word(value)
    )
