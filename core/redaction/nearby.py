"""The net under the other rules: random text soon after a secret's name, in any syntax at all.

What could be a hash or a UUID counts only in quotes or brackets, close by on the same line.
"""

import re
from itertools import pairwise

from .finding import Finding
from .keywords import Rule
from .names import Kind, classify
from .runs import Span
from .syntax import ALPHANUMERIC, NEWLINE, QUOTE, pattern
from .values import could_be_secret, is_random, is_stand_in
from .wordlike import is_clearly_drawn

_REACH = 96
_CHARACTER = r"[\w+/!#$^*~@-]|%(?![0-9A-F]{2})"
_AFTER_DELIMITER = (
    r"(?:(?<=[\s\"'`=:>;,(\[{|\x80-\xbf])|(?<=\\[nt])|(?<=\n[-+])|(?<=\\n[-+])"
    r"|(?<=%2[02])|(?<=uff1a))"
)
_CANDIDATE = (
    rf"(?=[\w+/!#$%^*~@-]{{12}}){_AFTER_DELIMITER}(?<!\\)(?![-+])"
    rf"(?=(?:[A-Za-z_+/!#$%^*~@-]{{0,40}}+)[0-9]|[A-Za-z]{{1,12}}[!#%^*])"
    rf"(?P<value>(?:{_CHARACTER}){{12,200}}+={{0,2}})(?![\w(=]|\.\w)"
)
_NAMES_SOMETHING_ELSE = pattern(
    r"(?i:\[redacted|\bsha|hash|checksum|integrity|commit|nonce|signature|fingerprint|public|ssh-"
    r"|\bid\b|_id\b|\brequest|\bsession|base64,|-----)|Id\b|ID\b"
)
_OWN_LABEL = pattern(r"(?:\\+[nt]|\b)([A-Za-z][\w.@-]*+)\\*[\"']? ?[:=] ?\\*[\"']?\Z")
_NEUTRAL_LABEL = pattern(r"(?i)val|default|data|content|str|text|is\Z|.*@|u[0-9a-f]{4}")
_ADDED_LINE = pattern(r"(?:(?<=\n)|(?<=\\n))\+")
_INSIDE_WORD = pattern(r"(?<=[_.])|(?<=\w-)(?<!\\n-)")
_HASH_LIKE = pattern(r"(?:[a-z0-9]{24,}|[0-9a-f-]{36})\Z")
_ENCLOSES = pattern(r"\\*[\"']?(?:[^\n\\,]|\\++(?!n)){0,28}[\"'`(\[]\Z")
_NAME = pattern(r"(?i:public )?[A-Za-z]\w*(?:-\w+)*")
_HINT = pattern(r"(?i)token|key|auth|cred|\b[as]k\b")
_NAME_CHARACTERS = ALPHANUMERIC + b"_-"


def _belongs_to_name(data: bytes, name_end: int, start: int, end: int) -> bool:
    between, value = data[name_end:start], data[start:end]
    if _NAMES_SOMETHING_ELSE.search(between) or is_stand_in(value):
        return False
    looks_like_hash = _HASH_LIKE.match(value) and _ENCLOSES.match(between) and is_random(value)
    if not looks_like_hash and not is_clearly_drawn(value):
        return False
    label = _OWN_LABEL.search(between)
    return label is None or _NEUTRAL_LABEL.match(label[1]) is not None


def _read(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    if match["value"] is None:
        return start + _REACH // 2  # names this close would only see the same text again
    before = data[max(0, start - _REACH) : start]
    name = before[len(before.rstrip(_NAME_CHARACTERS)) :] + match["name"]
    is_secret_name = (
        match["name"].endswith(("码".encode(), b"u7801")) or classify(name) >= Kind.CREDENTIAL
    )
    if is_secret_name and _belongs_to_name(data, match.end("name"), *match.span("value")):
        found.append((*match.span("value"), "near-secret-name", match["value"]))
    return 0


def find_near_weak_names(data: bytes, runs: list[Span], found: list[Finding]) -> None:
    """`key` and `token` are too common to search from, so start from the long runs instead."""
    taken = {end for _, end, _, _ in found} if runs else set()
    for (_, previous_end), (start, end) in pairwise([(0, 0), *runs]):
        earliest = max(previous_end, start - _REACH)  # random text spells `key` now and then
        if end - start > 128 or end in taken or not _HINT.search(data, earliest, start):
            continue
        start += _ADDED_LINE.match(data, start) is not None
        if _INSIDE_WORD.match(data, start) or data[end : end + 1] in (b"_", b"-"):
            continue
        for name in reversed(list(_NAME.finditer(data, earliest, start))):
            if name[0].lower() in (b"ak", b"sk", b"nak", b"nsk") or classify(name[0]):
                if _belongs_to_name(data, name.end(), start, end):
                    found.append((start, end, "near-secret-name", data[start:end]))
                break
            if _HINT.search(name[0]):
                break


def _read_value_first(data: bytes, _: int, match: re.Match[bytes], found: list[Finding]) -> int:
    kind = classify(match["name"])
    if kind and could_be_secret(match["value"], kind):
        found.append((*match.span("value"), "near-secret-name", match["value"]))
    return 0


RULES = (
    Rule(
        ("value:", 'value"', "value\\"),
        rf"value{QUOTE}?: ?{QUOTE}?(?P<value>[^\s\"'\\]{{3,160}}+){QUOTE}?,? ?"
        rf"(?:{NEWLINE}[-+]?  +)?"
        rf"{QUOTE}?(?:name|key){QUOTE}?: ?{QUOTE}?(?P<name>[\w.-]{{3,64}}+)",
        _read_value_first,
        gate_reads_keyword=True,
    ),
    Rule(
        (
            "assword",
            "ASSWORD",
            "asswd",
            "ecret",
            "ECRET",
            "pi_key",
            "PI_KEY",
            "piKey",
            "API key",
            "密码",
        ),
        rf"(?P<name>API key|[\w-]{{1,32}}+|密码)(?:(?s:.{{1,{_REACH}}}?){_CANDIDATE})?",
        _read,
        gate_reads_keyword=True,
    ),
    Rule(
        ("u5bc6",),
        rf"(?P<name>u5bc6\\+u7801)(?:(?s:.{{1,{2 * _REACH}}}?){_CANDIDATE})?",
        _read,
        gate_reads_keyword=True,
    ),
)
