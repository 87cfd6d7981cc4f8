"""Reads and judges the value that a secret-sounding name points at."""

import re
from enum import Enum, auto

from .extents import (
    JUDGED_LENGTH,
    NEXT_FIELD,
    NEXT_PARAMETER,
    NEXT_PARAMETER_OR_FRAGMENT,
    bare_end,
    quoted_end,
    whole_bare_end,
)
from .finding import Finding
from .looks import stands_out
from .names import RULE_NAMES, Kind
from .noise import is_noise, noise_end
from .syntax import NEWLINE, QUOTE, SPACE, line_before, pattern
from .unquoted import is_expression, is_name_or_word
from .values import (
    could_be_secret,
    has_digit,
    has_mixed_characters,
    is_random,
    is_scrambled,
    is_sentence,
    is_uuid,
    mentions_secret,
)
from .wordlike import is_made_of_words
from .words import NOT_VALUES, PROSE, VARIABLES, is_everyday_word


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


_OPENER = pattern(rf"(?:[bruLN@$]|[A-Za-z:.]{{3,24}}\()?+({QUOTE})(\1\1)?+")
_WRAPPER = pattern(r"(?i)[bruLN@$]?\\*[\"'`]|(?:secret|secure|string|byte|buffer\.from|some)")
SCHEME = pattern(r"(?i:bearer|basic|token|bot|apikey)(?: |%20)(?=[^\s])")
_BETWEEN_STRINGS = pattern(
    r"(?s)(?:[,:;)\]}]|\s*[-+%.]\s|\s+\w+\s)(?:.*[\s(,:\[{=+])?\Z|\W+\Z|[,;)\]}]+(?: |\\+n)"
)
_AFTER_STRING = pattern(r"[,;)\]}]++(?:\s|\\+n|\Z)|\s")
_DIRECTIVE = pattern(
    r"(?:\b|(?<=\\n))(?:ENV|ARG|setx|setenv|SetEnv|set(?: -\w+)*|config|login \S+"
    r"|(?P<in_prose>(?i:with|login|encrypted)))(?:\s|\\+[nrt])+[-+]?\s*(?://\S*:)?\Z"
)
_CHINESE_WORD = pattern(
    r"(?:[\xe4-\xe9][\x80-\xbf]{2}|\\++u[4-9][0-9a-f]{3})"
    r"(?:[\xe4-\xe9][\x80-\xbf]{2}|\\++u[4-9][0-9a-f]{3}|[\w!@#$%^*.-]){2,64}+"
)
_SEED_WORDS = 12
_LINE_START = pattern(r"(?:\A|\")[-+]?(?:\s|\\+t)*(?:- |export )?\Z")
_LINE_ENDS = pattern(rf"{SPACE}*+(?:{NEWLINE}|\Z|;|\\*\")")
_LAST_NOUN = pattern(
    r"[a-z]{8,}+(?<!e[dn]|ly|al|ic|id|te|se)(?<!ing|ble|[ao]ry|ive|[ae]nt|ous|ect|ure|ess|ion|ext)"
    rf"\.?(?:{NEWLINE}|\Z|\\*\"[,}}])"
)
"""`sunflower`, where `mandatory` or `rejected` would describe the password."""
_MORE_WORDS = pattern(r"(?: [^\s\"'\\=#:(){}<>|&-][^\s\"'\\=:(){}]*+){1,24}+(?= #|[\r\n\"\\]|\Z)")
_PLAIN_PASSWORD = pattern(
    r"(?![(\[{<*]|\w+_\w+,|v?\d+[.-]\d|\w+\(\)|[a-z_]+(?:=|:\\*\")|\d+-[a-z]+\Z)"
)
_TEST_NAME = pattern(r"Test[A-Z_]|tests?[_/-]|.*::|data:")
_PUNCTUATED = pattern(r"[,_]|\.\Z")
_SHELL_WORD = pattern(r"(?!process\.env|.*\.[A-Z_]{3})[^\s()\[\],;\\\"]++(?:[\s\\\"]|\Z)")
_SHORT_NAME = pattern(r"(?:[A-Za-z_]{1,12}|[a-z]+(?:_[a-z0-9]+)+)\Z")
_RESOURCE_NAME = pattern(r"[a-z]{2,12}(?:-(?:[a-z]{2,12}|v?\d{1,4}))+(?:-[a-z0-9]{5})?\Z")
_CACHE_KEY = pattern(r"(?:v\d-)?[A-Za-z][a-z]{2,}[-/][A-Za-z][a-z0-9]{2,}[-/]")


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
    if kind >= Kind.CREDENTIAL and (end := noise_end(data, start)):
        found.append((start, end, RULE_NAMES[kind], data[start:end]))
        return end
    if scheme := SCHEME.match(data, start):
        start, kind = scheme.end(), Kind.TOKEN
    preceding = data[name_start - 1 : name_start]
    if data[name_start - 2 : name_start] == b"${":
        if data[start] in b"?+":
            return 0
        start += data[start] in b"-="  # `${NAME:-default}`
    if preceding == b":" and data.find(b"arn:", max(0, name_start - 80), name_start) >= 0:
        return 0
    in_query = preceding in (b"?", b"&") or data[start - 3 : start - 1] == b"%3"
    delimiter = NEXT_FIELD
    if in_query:
        delimiter = NEXT_PARAMETER if kind is Kind.PASSWORD else NEXT_PARAMETER_OR_FRAGMENT
    end = bare_end(data, start, start + JUDGED_LENGTH, delimiter)
    separator = data[joint.end("tail") : start]
    if form is Form.SPOKEN:
        end = start + len(data[start:end].rstrip(b".:?"))
    elif end == start and separator == b"=" and (word := _CHINESE_WORD.match(data, start)):
        end = word.end()
    value = data[start:end]
    if in_query and name == b"key" and value.isalnum() and not is_made_of_words(value):
        kind = Kind.TOKEN
    if form is Form.ASSIGNED and kind is Kind.PASSWORD and value.isalpha():
        phrase_end = _phrase_end(data, name_start, start, end, separator)
        if phrase_end:
            found.append((start, phrase_end, RULE_NAMES[kind], data[start:phrase_end]))
            return phrase_end
    if not _fits(value, name, kind, in_query):
        return 0
    is_shell = (
        separator == b"="
        and name.isupper()
        and (_SHELL_WORD.match(data, start, end + 1) or (is_scrambled(value) and b"_" not in value))
    )
    if not is_shell and not value.isalnum() and is_expression(data, value, end):
        return 0
    if form is Form.SPOKEN:
        is_secret = _is_spoken_secret(data, name_start, name, value, end, kind, joint)
    elif form is Form.FLAG:
        is_secret = not value.startswith((b"-", b"id=")) and not _is_metavariable(value)
    elif form is Form.ASSIGNED and (is_made_of_words(value) or _SHORT_NAME.match(value)):
        before = line_before(data, name_start)
        is_secret = not is_name_or_word(data, value, end, name, kind, before, separator)
    else:
        is_secret = True
    if not is_secret:
        return 0
    end = whole_bare_end(data, start, end, delimiter)
    found.append((start, end, RULE_NAMES[kind], data[start:end]))
    return end


def _fits(value: bytes, name: bytes, kind: Kind, in_query: bool = False) -> bool:
    is_identifier = kind is Kind.KEY and (is_uuid(value) or _CACHE_KEY.match(value))
    is_given = in_query or name == b"--key" or name.lower().replace(b"_", b"").endswith(b"secretid")
    if is_identifier and not name.isupper() and not is_given:
        return False
    if name in (b"PASS", b"pass") and _TEST_NAME.match(value):
        return False  # a test runner's verdict
    return could_be_secret(value, kind)


def _phrase_end(data: bytes, name_start: int, start: int, end: int, separator: bytes) -> int:
    """Where a passphrase that fills the rest of a configuration line ends, or 0."""
    more = _MORE_WORDS.match(data, end)
    if more is None:
        return 0
    phrase = data[start : more.end()]
    words = phrase.lower().split()
    if len(words) < _SEED_WORDS and not _LINE_START.search(line_before(data, name_start)):
        return 0
    if is_sentence(phrase) or not PROSE.isdisjoint(words[1:]) or _PUNCTUATED.search(phrase):
        return 0
    if words[0] in VARIABLES or words[-1] in NOT_VALUES:
        return 0
    is_doubtful = separator == b"=" or words[0] in NOT_VALUES or words[0] in PROSE
    return more.end() if len(words) > 3 or not is_doubtful else 0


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
    if name == b"passwd" and data.endswith((b"$ ", b"# ", b"sudo "), 0, name_start):
        return False  # the command, which takes a user
    if kind < Kind.PASSWORD:
        if is_random(value) and (kind > Kind.TOKEN or not is_uuid(value) or b"_" in name):
            return True
    elif len(value) >= 6 and stands_out(value) and _PLAIN_PASSWORD.match(value):
        return True
    is_stated = kind is Kind.PASSWORD and joint[0].endswith(b" is ")
    if is_stated and _LAST_NOUN.match(data, joint.end()):
        return not is_everyday_word(value) and not mentions_secret(value)
    if joint.lastgroup != "spaced" or not _LINE_ENDS.match(data, end) or _is_metavariable(value):
        return False
    is_aligned = len(joint["gap"]) > 1 and not line_before(data, name_start).strip(b"+-")
    if name in (b"requirepass", b"auth_pass") or (name == b"password" and is_aligned):
        return True
    directive = _DIRECTIVE.search(data, max(0, name_start - 80), name_start)
    if directive is None:
        return False
    if directive["in_prose"]:
        return kind is Kind.PASSWORD and value.isalnum()
    # Not "set API_KEY yourself".
    return kind is Kind.PASSWORD or has_mixed_characters(value) or not is_made_of_words(value)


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
    if scheme := SCHEME.match(data, start, end):
        start, kind = scheme.end(), Kind.TOKEN
    value = data[start : min(end, start + JUDGED_LENGTH)]
    if closed and kind >= Kind.CREDENTIAL and not value.isalnum() and is_noise(value):
        found.append((start, end, RULE_NAMES[kind], value))
        return end
    if not _fits(value, name, kind):
        return 0
    if not value.isalnum():
        # In `input("Password: ") + f("x")` the quote after the name closes a string.
        if _BETWEEN_STRINGS.match(value) if closed else _AFTER_STRING.match(value):
            return 0
        if opener[1] == b"`" and (b" " in value or is_expression(data, value, end)):
            return 0
    if form is Form.SPOKEN and name.lower() == b"secret" and _RESOURCE_NAME.match(value):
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
    if not mentions_secret(value) or has_digit(value):
        return False
    if (kind < Kind.PASSWORD or name in value) and value.translate(None, b"./:") != value:
        return True  # "auth/REFRESH_TOKEN"
    if letters in name_letters or letters.endswith((b"apikey", b"accesstoken")):
        return value not in (b"password", b"secret") or name == value.upper()
    return value.istitle()
