"""Credentials in URLs: before the `@`, in signatures, and in the paths of webhooks."""

from collections.abc import Iterator

from ..model import Finding, Strength
from ..rules.words import word_set
from ..text.patterns import end_of, pattern
from ..text.randomness import is_made_of_words, is_random
from ..text.shapes import is_generated_password, is_passphrase
from .indexed import IndexedText

_AT_HOST = pattern(
    r"""@(?=[\w\[$({/<])(?:(?<=[^\s"'`/(\[{]@)|(?<=[^\s"'`:=][(\[{]@))"""
    r"(?!v?\d+\.\d+\.\d++(?!\.\d))"  # a package's version
)
_REACH = 512
_WORD_BACKWARDS = pattern(r'[^\s"`]*+')
_USER_AND_PASSWORD = pattern(r"([^:/?#]*+):(?!\d{1,5}[/?#])(.+)\Z")
_NO_SCHEME = pattern(r"(?:\A|[='(,:])([A-Za-z_][\w.-]*+)([:/])([^/:']{4,}+)\Z")
_HOST = pattern(
    r"(?:tcp|unix)\(|(?://)?[\w.-]+(?::\d{2,5}\b|:/)|[a-z][\w-]*\.[a-z]|\d+\.\d+\.\d+\.\d"
)
_NOT_USERS = word_set("mailto news list npm git sip xmpp acct from to cc docker pkg file github")
_ORACLE = pattern(r"(?i)(?:thin:|oci:|sqlplus |expdp |impdp |rman target )(?:-\w+ )*[\w$#]+/\Z")
_EXAMPLE_PASSWORDS = word_set("password pass passwd pwd 密码 口令")
_EXAMPLE_USERS = word_set("user username 用户名 用户 账号")

_PARAMETERS = ("ignature=", "sig=", "sign=", "code=", "appid=", "ticket=")
_PARAMETER_VALUE = pattern(r'"?([\w%+=.~/-]{16,}+)')
_SECRET_PATHS = ("hook/", "hooks/", "hooks.", "hookb2/", ".infura.io/", ".alchemy.com/")
_PATH = pattern(r"(?:[a-z.]{4,24}+/)?(?:[\w@.-]{1,128}+/?){1,6}+")
_LONG_SEGMENT = pattern(r"[\w-]{20,}")

KEYWORDS = (_PARAMETERS, _SECRET_PATHS)


def detect_user_info(indexed: IndexedText) -> Iterator[Finding]:
    """`scheme://user:password@host`, `scheme://token@host` and `user:password@host`"""
    text, previous = indexed.text, 0
    for at in _AT_HOST.finditer(text):
        # A password holds an @ or two at most, so a crowd of them needs no long look back.
        end = at.start()
        before, previous = text[max(0, end - _REACH, previous - 64) : end], end
        if ":" not in before and "/" not in before:
            continue
        word = before[len(before) - end_of(_WORD_BACKWARDS, before[::-1], 0) :]
        protocol, scheme, user_info = word.rpartition("://")
        if protocol.endswith("ssh") and ":" not in user_info:
            continue  # a user, however random: SSH takes no token
        secret = _in_url(user_info) if scheme else _in_address(text, word[-128:], end)
        if secret and not word.endswith("<redacted:credentials>"):
            strength = None if is_generated_password(secret) else Strength.PASSWORD
            yield Finding(end - len(secret), end, "url-credentials", "before a URL's @", strength)


def _in_url(user_info: str) -> str:
    login = _USER_AND_PASSWORD.match(user_info)
    if login is None:
        is_token = "/" not in user_info and is_random(user_info.removesuffix(":"))
        return user_info if is_token else ""
    user, password = login.groups()
    if is_random(user) and (len(password) < 8 or is_made_of_words(password)):
        return user_info  # `token:x-oauth-basic`
    is_example = password.lower() in _EXAMPLE_PASSWORDS and user.lower() in {"", *_EXAMPLE_USERS}
    return "" if is_example else password


def _in_address(text: str, word: str, end: int) -> str:
    login = _NO_SCHEME.search(word) if ":" in word or "/" in word else None
    if login is None:
        return ""
    user, separator, password = login.groups()
    start = end - len(password)
    if separator == "/":
        return password if _ORACLE.search(text, max(0, start - 64), start) else ""
    if user.lower() in _NOT_USERS or not _HOST.match(text, end + 1, end + 128):
        return ""
    is_dsn = text.startswith(("tcp(", "unix("), end + 1)
    if password.isalpha() and password.islower() and len(password) < 12 and not is_dsn:
        return ""  # an e-mail address after a label
    is_password = (
        not is_made_of_words(password) or password[-2:].isdigit() or is_passphrase(password)
    )
    return password if is_dsn or is_password else ""


def detect_parameters(indexed: IndexedText) -> Iterator[Finding]:
    """Names that mean a secret in a query, and something else in most other places."""
    text, resume = indexed.text, 0
    for index, start, end in indexed.hits[_PARAMETERS]:
        is_signature = index == 0
        if start >= resume and (is_signature or text.endswith(("?", "&", "&amp;"), 0, start)):
            value = _PARAMETER_VALUE.match(text, end)
            resume = value.end() if value else 0
            if value and is_random(value[1]):
                yield Finding(*value.span(1), "url-parameter", "signs or authorises a URL")


def detect_paths(indexed: IndexedText) -> Iterator[Finding]:
    """A webhook's address is its secret."""
    text, resume = indexed.text, 0
    for _, start, end in indexed.hits[_SECRET_PATHS]:
        if start < resume:
            continue
        resume = end_of(_PATH, text, end)
        if "http" in text[max(0, start - 96) : start] or ".com" in text[start:resume]:
            for segment in _LONG_SEGMENT.finditer(text, end, resume):
                if is_random(segment[0]):
                    yield Finding(*segment.span(), "webhook", "the secret part of an address")
