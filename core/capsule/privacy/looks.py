"""Whether a word looks like a password or a key, judged by its characters alone."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import chain

from ...redaction.rules.vocabulary import is_software_word
from ...redaction.text.encoded import decoded_base64
from ...redaction.text.randomness import is_clearly_random
from ...redaction.text.search import LETTERS_AND_DIGITS, character_classes
from ...redaction.text.shapes import Shape, is_generated_password, is_scrambled, is_uuid, shape_of


class Look(IntEnum):
    """From the surest down."""

    PASSWORD = auto()
    """`Summer2024!`, `x7K#q9Zp&L2mV`"""
    RANDOM = auto()
    """`x7Kq9ZpL2mVb4TnR`, and a key in base64."""
    HASH = auto()
    """Random and in one case: a key, or a checksum."""
    ID = auto()
    """A UUID, a commit's id or the end of `msg_x7Kq…`, though some keys are written so too."""
    CHOSEN = auto()
    """`otter88`, `walnut-harbor-otter`, `x7Kq9ZpL2mVb`"""
    DOUBTFUL = auto()
    """`admin123`, `correct-horse-staple`, `x7Kq9ZpL`: partly like the names in software."""


_SHORTEST, _SHORTEST_RANDOM, _JUDGED, _LONGEST = 6, 16, 128, 4096
_FEWEST_DIFFERENT = 12
# Not an alphabet, a number, a short hash, a flag or a user with its value, or a constant.
_KEY = re.compile(
    r"(?!.*(?i:abcdefg)|000|\d+\Z|(?i:[\da-f]{,19})\Z|-p|[a-z]{4,}/|[A-Z]{3,}_[A-Z]{3})[\w+/-]{10,}+=*"
)
_COMMIT_OR_SHORT = re.compile(r"[\da-f]{40}|.{,19}")
_SIZES = r"(?:0\d|16|32|64|128|192|0?256|384|512|521|25519|100+)\Z"
_WORDS_AND_NUMBER = re.compile(rf"(?:[A-Za-z][a-z]{{3,13}}+[@#]?){{1,3}}(?!{_SIZES})\d{{2,8}}!*")
_WORDS = re.compile(r"[A-Za-z][a-z]{2,11}(?:-[A-Za-z][a-z]{2,11}){2,6}")
_DECORATED_WORD = re.compile(r"[A-Z][a-z]{2,13}(?:[!@#$%&*]\d{2,8}[!@#$*]?|\d{1,8}[!@#$%&*]{1,2})")
_SCRAMBLED = re.compile(
    r"(?=.{10})(?=.*[a-z])(?=.+[A-Z])(?=.*[!#%^*])"
    r"(?!.*(?:[a-z]{7}|[a-z]{3}\d?%[23][0-9A-F]|%\w\w%\w\w%|_%[sd]))"  # no URL or format string
    r"[A-Za-z\d]{2,}+(?:[!@#$%^&*+~?_]++[A-Za-z\d]++)++"
)
_WEAK = re.compile(r"(?![\da-f]+\Z)(?=.*\d)[A-Za-z][A-Za-z\d!@$^*]{6,23}|[A-Z][a-z]++[._]\d{4}")
_PART = re.compile(r"[A-Z]?[a-z]{2,}")
# A library, an abbreviation, or hexadecimal digits.
_JARGON = re.compile(r"\Alib|\A[^aeiouy]{4}|[^aeiouyhlmnrst]{3}|\A[a-f]+\Z|\A.{0,3}\Z", re.I)

_PUBLIC_BLOCK = re.compile(
    r"BEGIN [A-Z\d ]{,20}(?:CERTIFICATE|PUBLIC KEY|SIGNATURE)[A-Z ]*+-++[\w\s+/=]*+"
)
# A digest, a public key of SSH, a symbol of C++, or an address in memory.
_PUBLIC_WORD = re.compile(r"sha\d{1,3}[-=/]|AAAA[BCE]\w[NV]|_Z[A-Z]|0x[\da-f]{8,16}\Z")
_IN_WORD = character_classes({each: each for each in LETTERS_AND_DIGITS + "_!@#$%^&*+~?./=-"})
# A password manager draws brackets and commas too, so a whole string or line is one word as well.
_WHOLE = re.compile(
    r"""["'\n](?![\w./-]*+[\s"']|\S{,64}[Aa]-[Zzf])([!#-&(-\[\]-~]{12,64}+)(?![^"'\r\n])"""
)
# `getUser`, `self.user_name`, `MAX_SIZE`, `src/app.py`: nearly every word of source code.
_PLAIN = re.compile(r"(?:(?:[A-Z]?[a-z]++(?:[A-Z][a-z]{2,}+)*+|[A-Z]++)(?![^\W_])|[_./=@*&$])++")
# A word is taken apart by each of these in turn, until its parts have a look.
_SEPARATORS = (
    re.compile(r"\A(?!-[pP])[-+*#]++|[-+*%&?.]++\Z"),  # the marks of diffs, Markdown and prose
    re.compile(r"(?:[_&?][A-Za-z]++)?=(?=[^=])"),  # settings, as in a URL's query
    re.compile(r"[/=]|\A-[pP]|\A[a-z]{2,20}%(?![\dA-F]{2})|@(?!\d|[^@]++@)"),  # paths, logins
    re.compile(r"\."),
    re.compile(r"[\W_]"),
)
_LOOK_INSIDE_A_NAME = dict.fromkeys((Look.RANDOM, Look.HASH, Look.ID), Look.ID)


def words_with_a_look(text: str) -> dict[str, Look]:
    data = _PUBLIC_BLOCK.sub(" ", text).encode(errors="replace")
    words = dict.fromkeys(data.translate(_IN_WORD).decode().split())
    found = chain.from_iterable(map(_looks_in, filter(_is_worth_a_look, words)))
    generated = filter(is_generated_password, dict.fromkeys(_WHOLE.findall(f"\n{text}")))
    by_doubt = sorted(found, key=lambda each: each[1], reverse=True)  # the surest look counts
    return dict.fromkeys(generated, Look.RANDOM) | dict(by_doubt)


def _is_worth_a_look(word: str) -> bool:
    fits = _SHORTEST <= len(word) <= _LONGEST
    return fits and not _PLAIN.fullmatch(word) and not _PUBLIC_WORD.match(word)


def _looks_in(word: str, level: int = 0) -> Iterator[tuple[str, Look]]:
    """`level` is the number of separators that have been tried."""
    look = look_of(word[:_JUDGED])
    if look_of(decoded_base64(word)) is Look.CHOSEN:  # few names are ever sent in base64
        look = Look.PASSWORD
    if look:
        is_inside_name = level == len(_SEPARATORS)
        yield word, _LOOK_INSIDE_A_NAME.get(look, Look.DOUBTFUL) if is_inside_name else look
    if look in (None, Look.DOUBTFUL):
        for tried, separator in enumerate(_SEPARATORS[level:], level + 1):
            if separator.search(word):
                for part in filter(_is_worth_a_look, separator.split(word)):
                    yield from _looks_in(part, tried)
                return


def look_of(word: str) -> Look | None:
    if _WORDS.fullmatch(word):
        return _look_of_words(word.split("-"))
    if _DECORATED_WORD.fullmatch(word):
        return Look.PASSWORD if shape_of(word) else None
    if _WORDS_AND_NUMBER.fullmatch(word) and all(map(_is_rare_word, _PART.findall(word))):
        return Look.CHOSEN
    if _SCRAMBLED.fullmatch(word) and not _is_name_in_code(word):
        is_password = shape_of(word) is Shape.PASSWORD or is_generated_password(word)
        return Look.PASSWORD if is_password else Look.CHOSEN
    if _KEY.fullmatch(word) and not _is_name_in_code(word) and (look := _look_of_key(word)):
        return look
    is_weak = _WEAK.fullmatch(word) and (shape_of(word) or is_clearly_random(word))
    return Look.DOUBTFUL if is_weak else None


def _look_of_key(word: str) -> Look | None:
    shape = shape_of(word)
    if shape is Shape.HASH:
        return Look.ID if is_uuid(word) or _COMMIT_OR_SHORT.fullmatch(word) else Look.HASH
    if shape is Shape.RANDOM:
        return Look.RANDOM if len(word) >= _SHORTEST_RANDOM else Look.CHOSEN
    is_jumble = word.isalnum() and len(set(word)) >= _FEWEST_DIFFERENT and is_scrambled(word)
    return Look.DOUBTFUL if is_jumble else None


def _is_name_in_code(word: str) -> bool:
    """`BaseWeChatPayAPI`, `Token#create_for`: half of it is words that software uses."""
    return 2 * sum(map(len, filter(is_software_word, _PART.findall(word)))) >= len(word)


def _look_of_words(words: list[str]) -> Look | None:
    rare = sum(map(_is_rare_word, words))
    if rare == len(words):
        return Look.CHOSEN
    return Look.DOUBTFUL if 2 * rare > len(words) else None


def _is_rare_word(word: str) -> bool:
    return not _JARGON.search(word) and not is_software_word(word)
