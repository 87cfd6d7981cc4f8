"""Secrets that Chinese text introduces, as in 密码是… and 密钥：…"""

import re

from .cues import CHINESE_KEYS, CHINESE_PASSWORDS, first_escapes
from .extents import JUDGED_LENGTH, bare_end, whole_bare_end
from .finding import Finding
from .keywords import Reader, Rule
from .names import RULE_NAMES, Kind
from .noise import noise_end
from .syntax import NEWLINE, QUOTE, SPACE, pattern, spelled
from .unquoted import is_expression
from .values import could_be_secret, has_mixed_characters, mentions_secret
from .wordlike import is_made_of_words
from .words import is_everyday_word

_LINKS = spelled(*"是为為就已经改成设置重修更新换都也的值如下用填默认")
_MARKS = spelled(*"：＝“‘「『【")
_GATE = (
    rf"(?:{_LINKS}|{_MARKS}|{SPACE}|[:=|]|\*\*|{QUOTE}(?:,(?={QUOTE}))?){{0,12}}+"
    r"""(?=[!-~]{3})(?!(?<=")(?:[,\]}]|[\w.-]{1,64}+\\*+":))"""  # not the JSON after a label
)
_SETTING = pattern(r"""[:@]?[a-z][A-Za-z_:.-]*+=(?:\\*["'{]|\d++(?!\w))|\(?v\d+\.\d""")
"""The next attribute, as in `label="密码" prop="pwd"`, a setting or a version."""
_LAST_WORD = pattern(rf"[a-z]{{8,}}+(?:{NEWLINE}|\Z|\\*\"[,}}])")
_EXPLICIT = pattern(rf"[:=]|{spelled('：', '是', '为')}")


def _reader(kind: Kind) -> Reader:
    def read(data: bytes, _: int, link: re.Match[bytes], found: list[Finding]) -> int:
        start = link.end()
        if end := noise_end(data, start):
            found.append((start, end, RULE_NAMES[kind], data[start:end]))
            return end
        end = bare_end(data, start, start + JUDGED_LENGTH)
        value = data[start:end]
        if not could_be_secret(value, kind) or is_expression(data, value, end):
            return 0
        if _SETTING.match(data, start) and not _EXPLICIT.search(link[0]):
            return 0
        if not has_mixed_characters(value) or len(value) < 6:
            is_name = is_everyday_word(value) or mentions_secret(value) or b"_" in value
            is_word = value.isalnum() or is_made_of_words(value)
            is_plain = _EXPLICIT.search(link[0]) or _LAST_WORD.match(data, start)
            if is_name or not is_word or not is_plain:
                return 0
        end = whole_bare_end(data, start, end)
        found.append((start, end, RULE_NAMES[kind], data[start:end]))
        return end

    return read


def _escaped_rule() -> Rule:
    """The same words in `\\uXXXX` escapes, found by their first character."""
    words = (*CHINESE_PASSWORDS, *CHINESE_KEYS)
    read_password, read_key = _reader(Kind.PASSWORD), _reader(Kind.TOKEN)

    def rest(group: tuple[str, ...]) -> str:
        return "|".join(rf"(?<=(?i:{ord(word[0]):x})){spelled(word[1:])}" for word in group)

    def read(data: bytes, start: int, link: re.Match[bytes], found: list[Finding]) -> int:
        return (read_password if link[1] else read_key)(data, start, link, found)

    return Rule(
        first_escapes(words), f"(?:({rest(CHINESE_PASSWORDS)})|{rest(CHINESE_KEYS)}){_GATE}", read
    )


RULES = (
    Rule(CHINESE_PASSWORDS, _GATE, _reader(Kind.PASSWORD)),
    Rule(CHINESE_KEYS, _GATE, _reader(Kind.TOKEN)),
    _escaped_rule(),
)
