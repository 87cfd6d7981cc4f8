"""Credentials in URLs: before the `@`, in signatures, and in the paths of webhooks."""

import re

from ahocorasick_rs import BytesAhoCorasick

from .finding import Finding
from .keywords import Rule
from .noise import is_noise
from .syntax import ALPHANUMERIC, SLASH, pattern
from .values import is_random, is_stand_in
from .wordlike import is_made_of_words

_REACH = 512
_AT_HOST = BytesAhoCorasick([b"@%c" % first for first in ALPHANUMERIC + b"[$({/<_"])
_AFTER_USER = pattern(
    r"""(?:(?<=[^\s"'`/(\[{])|(?<=[^\s"'`:=][(\[{]))(?<!\\n)(?<!\n[-+])(?<!\\n[-+])"""
    r"(?!@v?\d+\.\d+\.\d++(?!\.\d))"  # a package's version
)
_TOKEN_BACKWARDS = pattern(r"""(?:[^\x00-\x20"`\\nrt]++|[nrt](?!\\)|\\(?!["']))*+""")
_AFTER_SCHEME = pattern(rf"(?s).*:{SLASH}{SLASH}")
_USER_AND_PASSWORD = pattern(r"([^:/?#]*+):(?!\d{1,5}(?:\\*/|[?#]))(.+)\Z")
_NO_SCHEME = pattern(r"(?:[-+]|.*?[='(,])??([A-Za-z_][\w.-]*+)([:/])([^/:']{4,}+)\Z")
_HOST = pattern(
    r"(?:tcp|unix)\(|(?://)?[\w.-]+(?::\d{2,5}\b|:/)|[a-z][\w-]*\.[a-z]|\d+\.\d+\.\d+\.\d"
)
_NOT_USERS = frozenset(b"mailto npm git sip xmpp acct from to cc docker pkg file github".split())
_ORACLE = pattern(r"(?i)(?:thin:|sqlplus |expdp |impdp |rman target )(?:-\w+ )*\w+/\Z")


def find_user_info(data: bytes, found: list[Finding]) -> None:
    """`scheme://user:password@host`, `scheme://token@host` and `user:password@host`"""
    previous = 0
    for _, end, _ in _AT_HOST.find_matches_as_indexes(data):
        if not _AFTER_USER.match(data, end):
            continue
        # A password holds an @ or two at most, so a crowd of them needs no long look back.
        before = data[max(0, end - _REACH, previous - 64) : end]
        previous = end
        if b":" not in before[-160:] and b"/" not in before[-48:] and b"://" not in before:
            continue
        backwards = _TOKEN_BACKWARDS.match(before[::-1])
        assert backwards is not None
        token = before[len(before) - backwards.end() :]
        if token.endswith(b"<redacted:credentials>"):  # as dsh-failure-capsule leaves a URL
            continue
        scheme = _AFTER_SCHEME.match(token)
        secret = _in_url(token[scheme.end() :]) if scheme else _in_address(data, token, end)
        if secret and (not is_stand_in(secret) or is_noise(secret)):
            found.append((end - len(secret), end, "url-credentials", secret))


def _in_url(user_info: bytes) -> bytes:
    login = _USER_AND_PASSWORD.match(user_info)
    if login is None:
        is_token = b"/" not in user_info and is_random(user_info.removesuffix(b":"))
        return user_info if is_token else b""
    user, password = login.groups()
    if is_random(user) and (len(password) < 8 or is_made_of_words(password)):
        return user_info  # `token:x-oauth-basic`
    is_example = password.lower() in (b"password", b"pass", b"passwd", b"pwd")
    return b"" if is_example and user.lower() in (b"", b"user", b"username") else password


def _in_address(data: bytes, token: bytes, end: int) -> bytes:
    login = _NO_SCHEME.match(token[-128:])
    if login is None:
        return b""
    user, separator, password = login.groups()
    start = end - len(password)
    if separator == b"/":
        return password if _ORACLE.search(data, max(0, start - 64), start) else b""
    if user.lower() in _NOT_USERS or not _HOST.match(data, end + 1, end + 128):
        return b""
    is_dsn = data.startswith((b"tcp(", b"unix("), end + 1)
    return password if is_dsn or not is_made_of_words(password) or password[-2:].isdigit() else b""


def _read_parameter(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    """Names that mean a secret in a query, and something else in most other places."""
    in_query = data.endswith((b"?", b"&", b"&amp;", b"u0026"), 0, start)
    is_secret_anywhere = data.startswith((b"Signature", b"signature"), start)
    if (in_query or is_secret_anywhere) and is_random(match[1]):
        found.append((*match.span(1), "url-parameter", match[1]))
        return match.end()
    return match.end() - 16


def _read_group(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    found.append((*match.span(1), "url-credentials", match[1]))
    return match.end()


def _read_webhook(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    if data.find(b"http", max(0, start - 96), start) < 0 and b".com" not in match[0]:
        return 0
    for segment in _LONG_SEGMENT.finditer(data, *match.span(1)):
        if not is_made_of_words(segment[0]) and not segment[0].isdigit():
            found.append((*segment.span(), "webhook", segment[0]))
    return match.end()


_LONG_SEGMENT = pattern(r"[\w-]{20,}")

RULES = (
    Rule(
        ("Signature=", "signature=", "sig=", "sign=", "code=", "appid=", "ticket="),
        rf"(?:\\*\")?((?:[\w%+=.~-]++|{SLASH}){{1,}}+)(?<=[^\s]{{16}})",
        _read_parameter,
    ),
    Rule((".infura.io", ".alchemy.com"), rf"{SLASH}v\d{SLASH}([\w-]{{20,}}+)", _read_group),
    Rule(
        ("%3A%2F%2F",),  # a URL that is itself a parameter of another
        r"[\w.-]{0,64}+%3A((?:[\w.~!*-]|%(?!2F|40)){3,128}+)%40",
        _read_group,
    ),
    Rule(
        ("hook/", "hook\\", "hooks/", "hooks\\", "hooks.", "hookb2"),
        rf"hook(?:s|b2)?(?:\.[a-z.]{{4,24}}+)?((?:{SLASH}[\w@.-]{{1,128}}+){{1,6}}+)",
        _read_webhook,
        gate_reads_keyword=True,
    ),
)
