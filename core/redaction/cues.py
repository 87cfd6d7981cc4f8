"""Words that say that a secret may be near, in any syntax at all."""

import re
from typing import NamedTuple

from .keywords import any_case
from .names import Kind, classify_phrase, start_of_name
from .runs import WIDE
from .syntax import pattern, spelled

CHINESE_PASSWORDS = ("密码", "密碼", "口令", "授权码", "账密")
CHINESE_KEYS = ("密钥", "秘钥", "私钥", "令牌", "凭证", "凭据")


class Cue(NamedTuple):
    kind: Kind
    start: int
    end: int
    is_name: bool = True
    """False for a login or a call, which may have a secret among its arguments."""


# What `names` cannot classify. Some start mid-word, because a common start slows the search.
_PASSWORDS = (
    *(*CHINESE_PASSWORDS, " pw ", "sword:", "creds", "SecureString"),
    *("keyMaterial", "Key Content", "option key"),  # of Wi-Fi
)
_CREDENTIALS = (
    *(*CHINESE_KEYS, "I key", "i key", "vate key", "gning key", "cess key", "ecovery code"),
    *("add-mask", "keys list", "keys create", "configjson"),
)
_LOGINS = (
    *("login", "Login", "LOGIN", "log in", "Log in", "账号", " -u ", " -U ", " /u:", "--user"),
    *("admin", "root:", "root/", "root'", 'root"', "root\\"),
    *("http -a", "alias set", "addauth", "SETUSER", "userlist", "snmp", "-basic", "signtool"),
    *("onnect(", "FTP(", "PDO(", "__construct(", "eate_user(", "superuser("),
    *("WiFi.begin(", "crypt(", "btoa(", "gn in ", " /user:", " <<< "),
)
_USES_OF_KEYS = (
    *("sign(", "hmac", "Hmac", "Fernet(", "ncrypt ", "nuget push"),
    *("AKIA", "LTAI", "AKID"),  # a key's id
)
_WORDS = (
    (_PASSWORDS, Kind.PASSWORD, True),
    (_CREDENTIALS, Kind.CREDENTIAL, True),
    (_LOGINS, Kind.PASSWORD, False),
    (_USES_OF_KEYS, Kind.TOKEN, False),
)
_ENDINGS = {
    "admin": r"""(?=[:/'"\\]| / )""",
    **dict.fromkeys(("login", "Login", "LOGIN"), r"(?![\w./-])"),
    **dict.fromkeys(("AKIA", "LTAI", "AKID"), r"\w++"),
}


def first_escapes(words: tuple[str, ...]) -> tuple[str, ...]:
    """How the Chinese among `words` begin in ASCII JSON, after the backslashes."""
    return tuple(dict.fromkeys(f"u{ord(word[0]):x}" for word in words if not word.isascii()))


def _source(word: str) -> str:
    if word.isascii():
        return re.escape(word) + _ENDINGS.get(word, "")
    return f"{word}|u{ord(word[0]):x}{spelled(word[1:])}"


_LISTED = tuple(word for words, _, _ in _WORDS for word in words)
CUES = (
    *any_case("secret", "pwd", "token", "auth", "cred"),
    *("jwt", "JWT"),
    # A bare `key` or `pass` is too common to search from.
    *("assword", "asswd", "phrase", "PASS", " pass ", "Key", "KEY", "_key", "-key", ".key"),
    *("ikey", "epass", "key =", "_pass"),
    *_LISTED,
    *first_escapes(_LISTED),
)
_WORD = pattern("|".join(f"({'|'.join(map(_source, words))})" for words, _, _ in _WORDS))
_SPELLED_OUT = pattern(r"[A-Za-z][a-z]{4}")
_BASE64_LINE = pattern(rf"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{{{WIDE}}}")
_REST_OF_NAME = pattern(
    r"\.?[\w-]{0,48}+(\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|c|h|md|vue|html)\b)?"
)


def cue_at(data: bytes, position: int) -> Cue | None:
    """What the word around `position` says, or None if it only happens to spell a cue."""
    is_short = _SPELLED_OUT.match(data, position) is None
    if is_short and _BASE64_LINE.search(data[max(0, position - WIDE + 1) : position + WIDE]):
        return None
    if word := _WORD.match(data, position):
        _, kind, is_name = _WORDS[(word.lastindex or 0) - 1]
        return Cue(kind, position, word.end(), is_name)
    position += data[position] == ord(" ")
    rest = _REST_OF_NAME.match(data, position)
    assert rest is not None
    if rest[1]:
        return None  # a source file
    start = start_of_name(data, position)
    kind = classify_phrase(data, start, data[start : rest.end()])
    return Cue(kind, start, rest.end()) if kind else None
