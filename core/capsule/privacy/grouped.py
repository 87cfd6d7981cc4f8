"""Secrets that are written in groups, none of which looks like one by itself."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from ...redaction.rules.vocabulary import is_software_word
from ...redaction.rules.words import FUNCTION_WORDS
from ...redaction.text.randomness import is_made_of_words
from . import cues
from .passages import Passage

_REACH = 240
_GROUP = re.compile(r"\w+")


class Format(NamedTuple):
    cues: tuple[str, ...]
    """In lower case. One of them stands shortly before the secret."""
    pattern: str
    is_drawn: Callable[[list[str]], bool]
    """Whether its groups look drawn at random."""
    example: str


def _are_no_words(groups: list[str]) -> bool:
    return not any(map(is_software_word, groups))


def _are_mixed(groups: list[str]) -> bool:
    joined = "".join(groups)
    if len(set(map(len, groups))) > 1 or len(set(joined)) <= 2:  # a name, or `XXXX-XXXX`
        return False
    return _are_no_words(groups) and not is_made_of_words(joined) and not joined.isdigit()


def _are_varied(groups: list[str]) -> bool:
    return len(set("".join(groups))) >= 8


def _are_no_sentence(groups: list[str]) -> bool:
    return FUNCTION_WORDS.isdisjoint(groups) and not all(map(is_software_word, groups))


def _are_random_bytes(groups: list[str]) -> bool:
    values = [int(group, 16 if group.startswith("0x") else 10) for group in groups]
    is_varied = 4 * len(set(values)) >= 3 * len(values) and values != sorted(values)
    return len(values) in (16, 24, 32, 64) and 128 <= max(values) <= 255 and is_varied


_BYTE = r"(?:0x[0-9A-Fa-f]{1,2}|\d{1,3})"
_BYTES = rf"{_BYTE}(?:,\s{{0,12}}{_BYTE}){{15,}}+"

FORMATS = (
    Format(  # an app password
        ("pass", "密码", "授权码"),
        r"[a-z]{4}(?:[ -][a-z]{4}){3}",
        _are_no_words,
        "the app password from them: qzkd wvxm jjpt rbgu",
    ),
    Format(  # a recovery code or a licence key
        ("recovery", "backup code", "factor", "2fa", "mfa", "licen", "activat", "恢复码", "激活码"),
        r"[a-z\d]{4,6}(?:-[a-z\d]{4,6}){1,7}|[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){1,7}",
        _are_mixed,
        "unused recovery codes\n3f9a1-c07be",
    ),
    Format(  # the key of a live stream, which ends its address
        ("rtmp",),
        r"(?<=/)[a-z\d]{4}(?:-?[a-z\d]{4}){3,7}(?![/.])",
        _are_mixed,
        "rtmp://ingest.example.com/live/4rmi-9mwb-acyr-wfre",
    ),
    Format(  # the recovery key of a disk
        ("bitlocker", "recovery", "unlock", "恢复"),
        r"\d{6}(?:-\d{6}){7}",
        _are_varied,
        "recovery key: 104214-550297-381150-029887-466708-713075-247390-638429",
    ),
    Format(  # the private key of an account on a blockchain, which is written like a hash
        ("accounts", "signer", "wallet", "private", "私钥"),
        r"(?<=[\"'])0x[0-9a-f]{64}",
        _are_varied,
        'accounts: ["0x' + "3f9a1c07be52d846" * 4,
    ),
    Format(  # the seed of a wallet
        ("mnemonic", "seed", "phrase", "wallet", "助记词"),
        r"[a-z]{3,8}(?: [a-z]{3,8}){11,23}",
        _are_no_sentence,
        "wallet: plum oak tide moth fern gull clay reed dusk pine wolf kiln",
    ),
    Format(
        ("key", "secret", "seed", "wallet", "密钥"),
        _BYTES,
        _are_random_bytes,
        "KEY[] = {201, 7, 88, 143, 19, 250, 61, 174, 92, 33, 218, 5, 129, 76, 190, 48}",
    ),
)
# In a lookahead, so that a match that is refused hides none that overlaps it.
_PATTERNS = [
    re.compile(rf"(?<![\w-])(?<!\d,)(?<!\d, )(?=({row.pattern})(?![\w-]))") for row in FORMATS
]
_ONLY_BYTES = re.compile(rf"\[({_BYTES})\]")
_ROW_OF_CUE = [index for index, row in enumerate(FORMATS) for _ in row.cues]
_CUES = AhoCorasick([cue for row in FORMATS for cue in row.cues])


def grouped_values(passage: Passage) -> Iterator[str]:
    text = passage.text
    if (only := _ONLY_BYTES.fullmatch(text.strip())) and _are_random_bytes(_GROUP.findall(text)):
        yield only[1]
    for index, start in _starts(passage):
        for match in _PATTERNS[index].finditer(text, start, start + 4 * _REACH):
            if match.start() - start > _REACH:
                break
            if FORMATS[index].is_drawn(_GROUP.findall(match[1])):
                yield match[1]
                start = match.end(1)  # codes come in lists, which go on past the cue's reach


def _starts(passage: Passage) -> Iterator[tuple[int, int]]:
    """The row of each cue and its place, once in its reach. A heading's cue is at the start."""
    latest: dict[int, int] = {}
    heading = passage.heading.lower()
    hits = _CUES.find_matches_as_indexes(f"{heading}\n{passage.text.lower()}", overlapping=True)
    for cue, position, _ in hits:
        start = max(0, position - len(heading) - 1)
        if start >= latest.get(cue, -_REACH) + _REACH:
            latest[cue] = start
            yield _ROW_OF_CUE[cue], start
    # People seldom name what they paste, so any word about secrets will do.
    if passage.is_typed and cues.SECRET.search(f"{heading}\n{passage.text[: 2 * _REACH]}"):
        yield from ((index, 0) for index in range(len(FORMATS)))
