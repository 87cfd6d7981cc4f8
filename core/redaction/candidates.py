"""Words that look like a secret, whatever stands around them."""

from enum import Enum, auto

from .runs import RunMask, Span
from .syntax import ALPHANUMERIC, BACKSLASH, ESCAPE_LENGTHS, pattern
from .values import is_random, is_scrambled, is_stand_in, is_uuid
from .wordlike import evidence, is_clearly_drawn, is_plain_name


class Look(Enum):
    RANDOM = auto()
    HASH = auto()
    """Random, but hashes and ids look the same."""
    PASSWORD = auto()
    """`Summer2024!`"""
    NAME = auto()
    """`dragon4821`: a password, or the name of a user or a host."""


_PUNCTUATION = b"+/_-.~!@#$%^&*"
_SHORTEST, _LONGEST = 8, 200
_REST = pattern(rf"[\w+/.~!@#$%^&*-]{{0,{_LONGEST}}}+(?:={{1,2}}+(?![\w\"'\\]\w))?")
_SYMBOL = "[!@#$%^&*]"
_STANDS_OUT = pattern(
    rf"[0-9!#%^](?<=[\w.!@#$%^&*-].)(?<!\\[nt].)(?:(?<=[0-9])(?:"
    rf"(?<=[A-Za-z].)(?<!sha.)(?<!\\u.)\d\d|(?<=[a-z][_.].)\d\d"  # `dragon482`
    rf"|[A-Za-z][A-Za-z_-]{{0,12}}+\d|[a-z]*+[A-Z]"  # `7kq2`, `7kQ`
    rf"|(?<=[A-Za-z].)\d*+{_SYMBOL}|(?<=[A-Za-z]{_SYMBOL}.)|[a-z]++{_SYMBOL}"  # `a7!`, `a!7`
    rf")|(?<=[A-Za-z][!#%^])[\w!@#$%^&*])"
)
_SCRAMBLED = pattern(r"[A-Z0-9](?:(?<=\d)|[a-z][A-Z]|(?<=[a-z].)[A-Z][a-z]|[A-Z][a-z]{2}[A-Z])")
_MARGIN = pattern(r"(?:(?<=\n)|(?<=\\n)|\A)[-+]{1,2}|(?<=\x1b\[)[0-9]*m|(?<=;)\d{1,2}m|\*\*")
_HASH = pattern(r"(?!h[0-9a-f]{16}\Z)(?:[a-z0-9]{16,}+|[A-Z0-9]{16,}+)\Z")
_DOTTED = pattern(
    r"[.@%](?:(?<=\.)[A-Za-z]{2,}(?:/|\Z)|(?<=\d\.)\d|(?<=@)v?\d+\.|(?<=%)[0-9A-F]{2}.*%[0-9A-F]{2})"
)
_WRITTEN = pattern(
    r"0x|sha\d{3}[/-]|GHSA-|.*(?i:abcdefg|pbkdf2)|[a-z]{2,8}[_-](?:\w\w_)?[A-Za-z0-9]++\Z|.*(?:\A|[/_-])[A-Za-z][a-z]{2,}[/_-][a-z0-9]{2,}[/_-]"
)
"""An address, an alphabet, an id with its prefix, a path or a cache key."""
_SEPARATOR = pattern(r"%(?:2[267C]|3[ABD]|[57][BD]|20(?!\d\d\Z))|&(?=[a-z][\w%.]++(?:=|\Z))")
_PASSWORD = pattern(
    r"(?=.*[0-9])(?=[A-Za-z0-9])(?=.*[A-Za-z].*[A-Za-z])(?=.*[!@#$%^&*])(?!.*&&)"
    r"(?!.*[a-z]\.[a-z]{2}|\w+@[0-9a-f]*[a-f][0-9a-f]*\Z|[\w.-]+@[a-z][a-z-]*\d{0,2}\Z|[a-z][\w-]*[#!]\d+\Z"
    r"|(?i:issue|bug|pr|mr|ticket|order|case|build|run|job|thread|task)[#!]|.*[*&^%]0x)[^/]{8,40}\Z"
)
_MIXED = pattern(r"(?=.*[A-Z].*[A-Z])(?=.*[a-z])(?=.*[0-9][A-Za-z])[A-Za-z0-9]++\Z")
_HARDLY_WORDS = -4
_SYMBOLS = pattern(r"\w[!#%^*].*[!@#$%^&*]\w")
_NAME = pattern(
    r"(?!(?i:sha|aes|rsa|rfc|iso|cve|pkcs|pbkdf|[ehrp]s\d|ed25|x25|x50|secp|utf|win\d|python|error))"
    r"(?!h?[0-9a-f]+\Z|.*\D(?:128|256|384|512)\Z)(?=.{8,24}\Z)(?:(?:[A-Za-z][a-z0-9]*+){1,4}|[A-Za-z][a-z]++[_.][a-z]*+\d{3,8})(?<=\d{3})\Z"
)


def words_that_stand_out(data: bytes, mask: RunMask, stretches: list[Span]) -> list[Span]:
    """The words that mix letters with digits or symbols, or that are long and of both cases."""
    words = []
    for position, stop in stretches:
        while mixed := _STANDS_OUT.search(data, position, stop):
            words.append(word_around(data, mixed.start()))
            position = max(words[-1][1], mixed.end())
    for start, end in mask.short_runs(stretches):
        if end - start >= _LONGEST or is_plain_name(data, start, end):
            continue
        if _SCRAMBLED.search(data, start, end):
            words.append(word_around(data, end - 1))
    return [word for word in dict.fromkeys(words) if word[1] - word[0] >= _SHORTEST]


def word_around(data: bytes, position: int) -> Span:
    earliest = max(0, position - _LONGEST)
    start = earliest + len(data[earliest:position].rstrip(ALPHANUMERIC + _PUNCTUATION))
    if start and data[start - 1] == BACKSLASH:
        start += ESCAPE_LENGTHS.get(data[start], 0)
    if margin := _MARGIN.match(data, start):
        start = margin.end()
    rest = _REST.match(data, position)
    assert rest is not None
    end = rest.end()
    if not data[start:end].isalnum():
        for separator in _SEPARATOR.finditer(data, start, end):  # in a URL
            if separator.start() > position:
                return start, separator.start()
            start = separator.end()
    return start, start + len(data[start:end].removesuffix(b"**").rstrip(b"."))


def look_of(word: bytes) -> Look | None:
    if not _SHORTEST <= len(word) < _LONGEST:
        return None
    if not word.isalnum() and _DOTTED.search(word):
        return None
    look = _look_of(word)
    return None if look and is_stand_in(word) else look


def _look_of(word: bytes) -> Look | None:
    if _HASH.match(word) or is_uuid(word):
        return Look.HASH if is_random(word) else None
    if _PASSWORD.match(word) or (_SYMBOLS.search(word) and is_scrambled(word)):
        return Look.PASSWORD
    if _NAME.match(word) and not word.isupper():
        return Look.NAME
    if len(word) < 12 or word[0] in b"#@.$!" or evidence(word) <= _HARDLY_WORDS:
        return None
    if _WRITTEN.match(word):
        return None
    if is_clearly_drawn(word):
        return Look.RANDOM
    return Look.NAME if _MIXED.match(word) else None
