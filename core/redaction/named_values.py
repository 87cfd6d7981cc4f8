"""Reads and judges the value that a secret-sounding name points at."""

import re
from enum import Enum, auto

from .extents import (
    JUDGED_LENGTH,
    bare_end,
    indent_width,
    indented_lines,
    quoted_end,
    whole_bare_end,
)
from .finding import Finding
from .names import Kind
from .syntax import INDENT, NEWLINE, QUOTE, SPACE, line_before, pattern
from .unquoted import is_expression, is_name_or_word
from .values import (
    could_be_secret,
    has_digit,
    has_mixed_characters,
    is_random,
    is_sentence,
    is_uuid,
    mentions_secret,
)
from .wordlike import is_made_of_words
from .words import NOT_VALUES, PROSE, VARIABLES


class Form(Enum):
    ASSIGNED = auto()
    """`name = value`, `name: value`"""
    FIELD = auto()
    """`name: X, value: Y`"""
    FLAG = auto()
    """`--name value`"""
    PAIRED = auto()
    """`("name", "value")`, `name("value")`, `name == "value"`"""
    SPOKEN = auto()
    """`name value`, `name is value`"""


RULE_NAMES = {
    Kind.KEY: "key",
    Kind.TOKEN: "token",
    Kind.CREDENTIAL: "credential",
    Kind.PASSWORD: "password",
}

_OPENER = pattern(rf"(?:[bruLN@$]|[A-Za-z:.]{{3,24}}\()?+({QUOTE})(\1\1)?+")
_WRAPPER = pattern(r"(?i)[bruLN@$]?\\*[\"'`]|(?:secret|secure|string|byte|buffer\.from|some)")
_SCHEME = pattern(r"(?i:bearer|basic|token|bot|apikey)(?: |%20)(?=[^\s])")
_BETWEEN_STRINGS = pattern(
    r"(?s)(?:[,:;)\]}]|\s*[-+%.]\s|\s+\w+\s)(?:.*[\s(,:\[{=+])?\Z|\W+\Z|[,;)\]}]+(?: |\\+n)"
)
_AFTER_STRING = pattern(r"[,;)\]}]++(?:\s|\\+n|\Z)|\s")
_DIRECTIVE = pattern(
    r"(?:\b(?:ENV|ARG|setx|setenv|SetEnv|set(?: -\w+)?|config|login \S+|(?i:with|login|encrypted))"
    r"(?:\s|\\+[nrt])+[-+]?\s*)\Z"
)
_LINE_START = pattern(r"(?:\A|\")[-+]?(?:\s|\\+t)*(?:- |export )?\Z")
_LINE_ENDS = pattern(rf"{SPACE}*+(?:{NEWLINE}|\Z|;|\\*\")")
_MORE_WORDS = pattern(r"(?: [^\s\"'\\=#:(){}<>|&-][^\s\"'\\=:(){}]*+){1,24}+(?= #|[\r\n\"\\]|\Z)")
_LEADING_INDENT = pattern(rf"{INDENT}")
_NEXT_ITEM = pattern(rf",?{SPACE}*+(?:{NEWLINE}{INDENT})?+(?={QUOTE})")
_OPENING_QUOTE = pattern(QUOTE)
_SHORT_NAME = pattern(r"(?:[A-Za-z_]{1,12}|[a-z]+(?:_[a-z0-9]+)+)\Z")
_LIST_MARK = pattern(r"- +")
_ELEMENT_TEXT = pattern(
    rf"(?:{NEWLINE}{INDENT})?+(?:<value>)?(?:<!\[CDATA\[(.{{1,512}}?)\]\]>"
    rf"|((?:[^<\r\n\\\"]|\\++[^nr\"]){{1,4096}}+)(?:{NEWLINE}{INDENT})?+(?:<\\*/|\Z))"
)


def read_value(
    data: bytes,
    name_start: int,
    name: bytes,
    joint: re.Match[bytes],
    kind: Kind,
    form: Form,
    found: list[Finding],
) -> int:
    """Judge the value that starts where `joint` ends."""
    start = joint.end()
    opener = _OPENER.match(data, start)
    if opener and _WRAPPER.match(data, start):
        return _read_quoted(data, name_start, name, opener, kind, form, found)
    if scheme := _SCHEME.match(data, start):
        start, kind = scheme.end(), Kind.TOKEN
    preceding = data[name_start - 1 : name_start]
    if data[name_start - 2 : name_start] == b"${":
        if data[start] in b"?+":
            return 0
        start += data[start] in b"-="  # `${NAME:-default}`
    in_query = preceding in (b"?", b"&") or data[start - 3 : start - 1] == b"%3"
    end = bare_end(data, start, start + JUDGED_LENGTH, in_query)
    if form is Form.SPOKEN:
        end = start + len(data[start:end].rstrip(b".:?"))
    value = data[start:end]
    if not _fits(value, name, kind, in_query) and not _starts_phrase(data, value, end, kind):
        return 0
    if not value.isalnum() and is_expression(data, value, end):
        return 0
    if form is Form.SPOKEN:
        if not _is_spoken_secret(data, name_start, name, value, end, kind, joint):
            return 0
    elif form is Form.FLAG:
        if value.startswith(b"-") or _is_metavariable(value):
            return 0
    elif form is Form.ASSIGNED and (
        is_made_of_words(value.rstrip(b".")) or _SHORT_NAME.match(value)
    ):
        before, separator = line_before(data, name_start), data[joint.end("tail") : start]
        phrase_end = _phrase_end(data, start, end, kind, before, separator)
        if phrase_end:
            end = phrase_end
        elif len(value) < 3 or is_name_or_word(data, value, end, name, kind, before, separator):
            return 0
    if form is not Form.SPOKEN or len(value) > JUDGED_LENGTH - 40:
        end = whole_bare_end(data, start, end, in_query)
    found.append((start, end, RULE_NAMES[kind], data[start:end]))
    return end


def _fits(value: bytes, name: bytes, kind: Kind, in_query: bool = False) -> bool:
    if kind is Kind.KEY and is_uuid(value) and not name.isupper() and not in_query:
        return False
    if name in (b"PASS", b"pass") and (b"test" in value.lower() or value.startswith(b"data:")):
        return False  # a test runner's verdict
    return could_be_secret(value, kind)


def _starts_phrase(data: bytes, value: bytes, end: int, kind: Kind) -> bool:
    """The first word of a passphrase may be short, or one that would mean something alone."""
    if kind is not Kind.PASSWORD or value.lower() not in (b"correct", b"my"):
        return False
    return _MORE_WORDS.match(data, end) is not None


def _phrase_end(
    data: bytes, start: int, end: int, kind: Kind, before: bytes, separator: bytes
) -> int:
    """Where a passphrase that fills the rest of a configuration line ends, or 0."""
    more = _MORE_WORDS.match(data, end)
    if kind is not Kind.PASSWORD or more is None or not _LINE_START.search(before):
        return 0
    phrase = data[start : more.end()]
    words = phrase.lower().split()
    if is_sentence(phrase) or any(word in PROSE for word in words[1:]) or b"," in phrase:
        return 0
    if words[0] in VARIABLES or words[-1] in NOT_VALUES or b"_" in phrase or phrase.endswith(b"."):
        return 0
    return more.end() if separator != b"=" or len(words) > 2 else 0


def _is_metavariable(value: bytes) -> bool:
    word = value.lower().rstrip(b".,:")
    if word in PROSE or word in VARIABLES or word in (b"flag", b"argument", b"instead"):
        return True
    return value.isupper() and is_made_of_words(value) and not has_mixed_characters(value)


def _is_spoken_secret(
    data: bytes,
    name_start: int,
    name: bytes,
    value: bytes,
    end: int,
    kind: Kind,
    joint: re.Match[bytes],
) -> bool:
    if kind is Kind.KEY:
        # "key 3AA5C343..." is usually a fingerprint or an entry of some table.
        return joint.lastgroup == "spoken" and not value.isupper()
    if kind < Kind.PASSWORD:
        return is_random(value) and (kind > Kind.TOKEN or not is_uuid(value) or b"_" in name)
    if len(value) >= 6 and has_mixed_characters(value) and _PLAIN_PASSWORD.match(value):
        return True
    if joint.lastgroup != "spaced" or not _LINE_ENDS.match(data, end) or _is_metavariable(value):
        return False
    is_directive = _DIRECTIVE.search(data, max(0, name_start - 80), name_start) is not None
    return value.isalnum() and (is_directive or name in (b"requirepass", b"auth_pass"))


_PLAIN_PASSWORD = pattern(r"(?![(\[{<*]|\w+_\w+,|v?\d+[.-]\d|\w+\(\)|[a-z_]+=|\d+-[a-z]+\Z)")


def _read_quoted(
    data: bytes,
    name_start: int,
    name: bytes,
    opener: re.Match[bytes],
    kind: Kind,
    form: Form,
    found: list[Finding],
) -> int:
    start = opener.end()
    end, closed = quoted_end(data, start, opener[1])
    if scheme := _SCHEME.match(data, start, end):
        start, kind = scheme.end(), Kind.TOKEN
    value = data[start : min(end, start + JUDGED_LENGTH)]
    if not _fits(value, name, kind):
        return 0
    if not value.isalnum():
        # In `input("Password: ") + f("x")` the quote after the name closes a string.
        if _BETWEEN_STRINGS.match(value) if closed else _AFTER_STRING.match(value):
            return 0
        if opener[1] == b"`" and (b" " in value or is_expression(data, value, end)):
            return 0
    if form is Form.PAIRED and kind is Kind.KEY and not has_digit(value):
        return 0
    if is_made_of_words(value) and not has_mixed_characters(value):
        before = line_before(data, name_start)
        if _is_label(value, name, kind, form, before):
            return 0
    found.append((start, end, RULE_NAMES[kind], data[start:end]))
    return end


def _is_label(value: bytes, name: bytes, kind: Kind, form: Form, before: bytes) -> bool:
    """Whether a quoted word names a field or labels a form, and is not the secret itself."""
    if form is Form.PAIRED:
        is_default = name.rpartition(b".")[2].isupper() and (
            b"." in name or before.rstrip(b"\\\"'").endswith(b"(")
        )
        is_setter = name.rpartition(b".")[2].startswith((b"set", b"with"))
        return kind < Kind.PASSWORD or value.isupper() or not (is_default or is_setter)
    if form is Form.SPOKEN:
        return kind < Kind.PASSWORD or mentions_secret(value) or value.lower() in VARIABLES
    if before.endswith((b" :", b"v-bind:")):
        return True  # a Vue binding
    letters, name_letters = (text.lower().translate(None, b"_- .") for text in (value, name))
    if letters in name_letters or letters.endswith((b"apikey", b"accesstoken")):
        return value not in (b"password", b"secret") or name == value.upper()
    return value.istitle() and mentions_secret(value)


def read_list(data: bytes, start: int, kind: Kind, found: list[Finding]) -> int:
    """`api_keys = ["a", "b"]`, `auth=("user", "password")`"""
    end = 0
    for _ in range(64):
        opener = _OPENER.match(data, start)
        if opener is None:
            break
        stop, closed = quoted_end(data, opener.end(), opener[1])
        value = data[opener.end() : stop]
        if scheme := _SCHEME.match(value):
            value = value[scheme.end() :]
        if could_be_secret(value[:JUDGED_LENGTH], min(kind, Kind.TOKEN)) and not is_uuid(value):
            found.append((stop - len(value), stop, RULE_NAMES[kind], value))
            end = stop
        following = _NEXT_ITEM.match(data, stop + len(opener[1]))
        if not closed or following is None:
            break
        start = following.end()
    return end


def read_block(
    data: bytes, name_start: int, joint: re.Match[bytes], kind: Kind, found: list[Finding]
) -> int:
    """A value on the lines below its name."""
    is_scalar = joint[0].rstrip(b"-+").endswith((b"|", b">", b'"', b"'"))
    before = line_before(data, name_start)
    indent = _LEADING_INDENT.match(before)
    assert indent is not None
    depth = -1 if joint[0].endswith((b'"', b"'")) else indent_width(indent[0])
    end = 0
    for start, stop in indented_lines(data, joint.end(), depth):
        if not is_scalar and (mark := _LIST_MARK.match(data, start)):
            start = mark.end()
        if quoted := _OPENING_QUOTE.match(data, start):
            start = quoted.end()
            stop, _ = quoted_end(data, start, quoted[0])
        line = data[start:stop].rstrip(b" ")
        if line.startswith(b"-----"):
            break  # key material has its own rule, and a certificate is public
        strict = not is_scalar or depth < 0
        if not (is_random(line) if strict else could_be_secret(line[:JUDGED_LENGTH], kind)):
            if strict or not end:
                break
            continue
        end = start + len(line)
        found.append((start, end, RULE_NAMES[kind], line))
    return end


def read_element(data: bytes, name_start: int, start: int, kind: Kind, found: list[Finding]) -> int:
    """`<password>value</password>`, `<entry key="password">value</entry>`"""
    text = _ELEMENT_TEXT.match(data, start)
    if text is None or not data.endswith((b"<", b">", b":", b'"', b"'"), 0, name_start):
        return 0
    start, end = text.span(text.lastindex or 0)
    value = data[start:end]
    is_attribute = data[name_start - 1] in b"\"'"
    if not could_be_secret(value[:JUDGED_LENGTH], kind) or (is_attribute and value.istitle()):
        return 0
    found.append((start, end, RULE_NAMES[kind], value))
    return end
