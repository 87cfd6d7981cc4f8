"""`Authorization` and `Cookie` values, which have a syntax of their own."""

import binascii
import re

from .extents import JUDGED_LENGTH, bare_end
from .finding import Finding
from .keywords import Rule, any_case
from .syntax import QUOTE, SLASH, SPACE, pattern, starts_word
from .values import has_mixed_characters, is_random, is_stand_in
from .wordlike import is_made_of_words
from .words import is_everyday_word

_CREDENTIALS = rf"(?:[\w.~+=:|!@#$%^&*-]++|{SLASH})++"
# dsh-failure-capsule removes the scheme, and leaves the credentials after its placeholder.
_SCHEME = r"[A-Za-z][\w-]{1,24}+|<redacted:value>"
_AUTHORIZATION = pattern(rf"[bf]?{QUOTE}?({_SCHEME}) ++({_CREDENTIALS})")
_COMMON_SCHEMES = (b"bearer", b"basic", b"token")
_PARAMETERS = pattern(r"[A-Za-z_]+=[^=]|[A-Za-z_]{1,12}=\Z")
_DIGEST_RESPONSE = pattern(rf"[^\n]{{0,512}}?\bresponse={QUOTE}?([0-9a-f]{{16,128}})")
_COOKIE_START = pattern(rf"\[?[bf]?{QUOTE}?")
_COOKIE = pattern(
    rf"([\w.$%\[\]-]{{1,80}}+)(?:=(?:{QUOTE}(?=\w))?((?:[^\x00-\x20;\"'`\\\x7f-\xff]++|{SLASH})*+))?"
    rf"(?:(?:{QUOTE}|(?<=,)[\w :-]{{1,32}}+)?(; ?))?"
)
_ATTRIBUTES = frozenset(b"path domain expires max-age samesite priority version".split())
_SESSION_NAME = pattern(r"(?i)sess|sid|token|auth|jwt|key|secret|pass|login|remember|ticket")


def read_authorization(data: bytes, start: int, found: list[Finding]) -> int:
    """`Scheme credentials`, for any scheme."""
    header = _AUTHORIZATION.match(data, start)
    if header is None:
        return 0
    scheme, value = header[1].lower(), header[2]
    if scheme == b"digest" and (response := _DIGEST_RESPONSE.match(data, start)):
        found.append((*response.span(1), "authorization", response[1]))
        return response.end()
    if _PARAMETERS.match(value) or is_stand_in(value[:JUDGED_LENGTH]) or len(value) < 4:
        return 0
    if is_made_of_words(value) and not has_mixed_characters(value):
        is_name = value.isupper() or is_everyday_word(value.rstrip(b".")) or len(value) < 8
        if scheme not in _COMMON_SCHEMES or is_name:
            return 0
    start = header.start(2)  # a key that someone chose may hold any punctuation
    end = max(header.end(), bare_end(data, start, header.end() + JUDGED_LENGTH))
    _add_credentials(start, data[start:end], found)
    return end


def _add_credentials(start: int, value: bytes, found: list[Finding]) -> None:
    found.append((start, start + len(value), "authorization", value))
    if password := _basic_password(value):
        # Nothing to replace here, but the password may appear elsewhere in plain text.
        found.append((start, start, "authorization", password))


def _basic_password(value: bytes) -> bytes:
    try:
        decoded = binascii.a2b_base64(value.replace(b"\\", b""), strict_mode=True)
    except binascii.Error:
        return b""
    is_text = decoded.isascii() and decoded.decode().isprintable()
    return decoded.partition(b":")[2] if is_text else b""


def read_cookies(data: bytes, start: int, found: list[Finding]) -> int:
    """Removes the values that could be a session; names, preferences and attributes stay."""
    opening = _COOKIE_START.match(data, start)
    assert opening is not None
    position, read_to = opening.end(), 0
    while cookie := _COOKIE.match(data, position):
        name, value = cookie[1], cookie[2]
        if value is not None:
            read_to = cookie.end()
            if _is_session(name, value[:JUDGED_LENGTH]):
                found.append((*cookie.span(2), "cookie", value))
        if not cookie[3] or not read_to:
            break
        position = cookie.end()
    return read_to


def _read_cookie_jar(data: bytes, _: int, row: re.Match[bytes], found: list[Finding]) -> int:
    if _is_session(row[1], row[2][:JUDGED_LENGTH]):
        found.append((*row.span(2), "cookie", row[2]))
    return row.end()


def _is_session(name: bytes, value: bytes) -> bool:
    if name.lower() in _ATTRIBUTES or len(value) < 6 or is_stand_in(value):
        return False
    if _SESSION_NAME.search(name):
        return not is_everyday_word(value) and value != b"deleted"
    return len(value) >= 12 and not is_made_of_words(value)


def _read_bearer(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    value = match[1].rstrip(b".:")
    if (is_random(value) or has_mixed_characters(value)) and not is_stand_in(value[:JUDGED_LENGTH]):
        _add_credentials(match.start(1), value, found)
        return match.end()
    return match.end() - JUDGED_LENGTH


def _read_basic(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    if starts_word(data, start) and _basic_password(match[0]):
        _add_credentials(match.start(), match[0], found)
    return match.end() - 6


RULES = (
    Rule(
        any_case("bearer"),
        rf"(?: {QUOTE} ?[+.] ?{QUOTE}| ++|%20|\+|: ?|=)(?=\S{{8}})({_CREDENTIALS})",
        _read_bearer,
    ),
    Rule(
        ("TRUE\t", "TRUE\\", "ALSE\t", "ALSE\\"),
        rf"\w{{4}}{SPACE}\d{{1,12}}{SPACE}([\w.$-]{{1,80}}+){SPACE}([^\s\"\\]++)",
        _read_cookie_jar,
        gate_reads_keyword=True,
    ),
    Rule(("Basic ",), rf"(?:[A-Za-z0-9+]|{SLASH}){{8,}}+={{0,2}}", _read_basic),
)
