"""What kind of secret a word could be, judged by itself."""

from enum import Enum, auto

from .syntax import pattern
from .values import has_mixed_characters, is_random, is_scrambled, is_stand_in, is_uuid
from .wordlike import evidence, is_clearly_drawn


class Look(Enum):
    RANDOM = auto()
    HASH = auto()
    """Random, but hashes and ids look the same."""
    PASSWORD = auto()
    """`Summer2024!`"""
    NAME = auto()
    """`dragon4821`: a password, or the name of a user or a host."""


SHORTEST, LONGEST = 8, 200
_HARDLY_WORDS = -4

_FILE_HOST_OR_VERSION = pattern(
    r"[.@%](?:(?<=\.)[A-Za-z]{2,}(?:/|\Z)|(?<=\d\.)\d|(?<=@)v?\d+\."
    r"|(?<=%)[0-9A-F]{2}.*%[0-9A-F]{2})"
)
_RUST_SYMBOL = r"h[0-9a-f]{16}\Z"
_HASH = pattern(rf"(?!{_RUST_SYMBOL})(?:[a-z0-9]{{16,}}+|[A-Z0-9]{{16,}}+)\Z")
_NOT_A_PASSWORD = (
    r".*&&|.*[a-z]\.[a-z]{2}|.*[*&^%]0x"  # code
    r"|\w+@[0-9a-f]*[a-f][0-9a-f]*\Z|[\w.-]+@[a-z][a-z-]*\d{0,2}\Z"  # Object@1f2a, root@web01
    r"|[a-z][\w-]*[#!]\d+\Z|(?i:issue|bug|pr|mr|ticket|order|case|build|run|job|thread|task)[#!]"
)
_PASSWORD = pattern(
    r"(?=[A-Za-z0-9])(?=.*[0-9])(?=.*[!@#$%^&*])(?=.*[A-Za-z].*[A-Za-z])"
    rf"(?!{_NOT_A_PASSWORD})[^/]{{8,40}}\Z"
)
_SYMBOLS_INSIDE = pattern(r"\w[!#%^*].*[!@#$%^&*]\w")
_NOT_A_NAME = (
    r"(?i:sha|aes|rsa|rfc|iso|cve|pkcs|pbkdf|[ehrp]s\d|ed25|x25|x50|secp|utf|win\d|python|error)"
    r"|h?[0-9a-f]+\Z|.*\D(?:128|256|384|512)\Z"
)
_NAME = pattern(
    rf"(?=.{{8,24}}\Z)(?!{_NOT_A_NAME})"
    r"(?:(?:[A-Za-z][a-z0-9]*+){1,4}|[A-Za-z][a-z]++[_.][a-z]*+\d{3,8})(?<=\d{3})\Z"
)
_WRITTEN = pattern(
    r"[#@.$!]|0x|sha\d{3}[/-]|GHSA-|.*(?i:abcdefg|pbkdf2)"
    r"|[a-z]{2,8}[_-](?:\w\w_)?[A-Za-z0-9]++\Z"  # an id with its prefix
    r"|.*(?:\A|[/_-])[A-Za-z][a-z]{2,}[/_-][a-z0-9]{2,}[/_-]"  # a path or a cache key
)
_MIXED = pattern(r"(?=.*[A-Z].*[A-Z])(?=.*[a-z])(?=.*[0-9][A-Za-z])[A-Za-z0-9]++\Z")


def look_of(word: bytes) -> Look | None:
    if not SHORTEST <= len(word) < LONGEST:
        return None
    if not word.isalnum() and _FILE_HOST_OR_VERSION.search(word):
        return None
    look = _by_shape(word)
    return None if look and is_stand_in(word) else look


def stands_out(word: bytes) -> bool:
    """Whether `word` is no part of a sentence."""
    return has_mixed_characters(word) or look_of(word) is not None


def _by_shape(word: bytes) -> Look | None:
    if _HASH.match(word) or is_uuid(word):
        return Look.HASH if is_random(word) else None
    if _PASSWORD.match(word) or (_SYMBOLS_INSIDE.search(word) and is_scrambled(word)):
        return Look.PASSWORD
    if _NAME.match(word) and not word.isupper():
        return Look.NAME
    if len(word) < 12 or evidence(word) <= _HARDLY_WORDS or _WRITTEN.match(word):
        return None
    if is_clearly_drawn(word):
        return Look.RANDOM
    return Look.NAME if _MIXED.match(word) else None
