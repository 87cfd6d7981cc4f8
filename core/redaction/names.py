"""How much a name says about the value next to it."""

import re
from enum import IntEnum
from functools import lru_cache

from .syntax import ALPHANUMERIC, BACKSLASH, pattern
from .wordlike import is_clearly_drawn
from .words import word_set


class Kind(IntEnum):
    """The higher the kind, the less a value has to look like a secret to be removed."""

    HARMLESS = 0
    KEY = 1
    """`key`, `secret_thing`: only a long random value."""
    TOKEN = 2
    """`token`, `auth`: any value that is not made of words."""
    CREDENTIAL = 3
    """`api_key`, `access_token`: any literal of some length."""
    PASSWORD = 4
    """`password`, `client_secret`: any literal."""


RULE_NAMES = {
    Kind.KEY: "key",
    Kind.TOKEN: "token",
    Kind.CREDENTIAL: "credential",
    Kind.PASSWORD: "password",
}

_NAME_CHARACTERS = ALPHANUMERIC + b"_.-"
_MAX_NAME = 64
_QUALIFIER = pattern(
    r"(?i)(?:api|access|secret|private|app|license|auth|bot|master|public|seed|recovery) \Z"
    r"|checksum/\Z"
)
_WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD_ENDINGS = (
    b"password",
    b"passwd",
    b"passphrase",
    b"passcode",
    b"secret",
    b"pwd",
    b"mnemonic",
    b"mima",
)
_SHORT_PASSWORDS = word_set("pass pw psw pswd psk pin")
_DIRECTIVES = word_set("masterauth rootpw bindpw")
_TOKEN_WORDS = word_set("""
    auth authorization authentication credential credentials cred creds bearer jwt passwords secrets
    jsessionid phpsessid sessid sessdata sessionid cookie cookies basicauth oauth
""")
_KEY_WORDS = word_set("keys tokens salt pat sk")
_OWNS_PASSWORD = word_set("""
    db user root admin smtp mail email ftp ssh key store keystore srcstore deststore require mysql
    pg redis proxy login my sql wifi new old http ldap bind vnc sudo
""")
_NAMES_A_SECRET = word_set("existing pull checksum has is show hide")
_NOT_PASSWORD = word_set("first second third last next single one two multi render by all must did")
_OWNS_CREDENTIAL = word_set("""
    api access secret private priv auth app master signing encryption encrypt client account license
    licence subscription admin service consumer shared preshared refresh session bearer bot oauth
    security personal deploy hmac jwt aes crypto storage functions application write ingest pass
    ingestion
""")
_NOT_SECRET = word_set("""
    public pub publishable sort cache primary foreign partition idempotency policy row hash lookup
    object group map index unique dedup dedupe hot short meta translation message locale
    page continuation sync cursor pagination next eos bos pad unk sep cls mask stop start end max
    min num total input output cancel cancellation has is no host site gpg react query recv project
""")
_DESCRIBES = word_set("""
    file files filename path paths dir directory folder url uri endpoint host port server domain
    name names id ids type types kind length len size count limit limits budget usage used ttl
    timeout expiry expires expiration lifetime age time at in interval version format mode method
    methods scheme provider backend policy re regex regexp pattern prefix suffix header field
    param label placeholder prompt hint message msg error text title description required enabled
    disabled stdin ref arn sock socket helper command cmd env var algorithm alg fingerprint
    thumbprint digest sha checksum source location user username email scope scopes issuer
    audience index class status address addr contract mint symbol hasher hashers encoder alphabet
    chars charset rules validator validators
""")
_PUBLIC_MEMBERS = word_set("""
    public pub hash integrity commit revision nonce kid uid uuid tenant account project cert
    certificate n x y
""")
_SAME_SECRET = word_set("""
    value val string str data base plain plaintext raw hex b encoded enc encrypted hash prod dev
    production staging test live old new current confirm confirmation again primary secondary v
""")


def words_of(name: bytes) -> list[bytes]:
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=2048)
def classify(name: bytes) -> Kind:
    if len(name) >= 20 and is_clearly_drawn(name):
        return Kind.HARMLESS  # a stretch of base64 that happens to spell a keyword
    words = words_of(name)
    if words[-3:] == [b"public", b"key", b"token"]:
        return Kind.HARMLESS  # in the name of every .NET assembly
    shouted = name.isupper()
    for position in reversed(range(len(words))):
        before = words[position - 1] if position else b""
        kind = _kind_of(words[position], before, shouted)
        if kind is not None:
            return _qualified(kind, words[position + 1 :], shouted)
    return Kind.HARMLESS


def classify_phrase(data: bytes, start: int, name: bytes) -> Kind:
    """The kind of the name at `start`, with the word before it in "API key" and "public key"."""
    kind = classify(name)
    if (
        (kind or name == b"phrase")
        and len(name) <= 6
        and (word := _QUALIFIER.search(data, max(0, start - 9), start))
    ):
        return classify(word[0] + name)
    return kind


def start_of_name(data: bytes, keyword_start: int) -> int:
    earliest = keyword_start - _MAX_NAME if keyword_start > _MAX_NAME else 0
    start = earliest + len(data[earliest:keyword_start].rstrip(_NAME_CHARACTERS))
    if start and data[start - 1] == BACKSLASH and start < keyword_start:
        start = min(keyword_start, start + (5 if data[start] == ord("u") else 1))
    # One dash at the start of a line marks a removed line more often than a flag.
    is_diff_mark = data[start] == ord("-") != data[start + 1]
    return start + (is_diff_mark and not data.endswith((b" ", b"'", b'"'), 0, start))


def describes(name: bytes) -> bool:
    """Whether a member of this name, inside a secret's mapping, is about the secret."""
    words = set(words_of(name))
    return not words.isdisjoint(_DESCRIBES) or not words.isdisjoint(_PUBLIC_MEMBERS)


def _kind_of(word: bytes, before: bytes, shouted: bool) -> Kind | None:
    if word.endswith(_PASSWORD_ENDINGS):
        is_other = word == b"oldpwd" or before in _NAMES_A_SECRET
        return Kind.HARMLESS if is_other else Kind.PASSWORD
    if word in _SHORT_PASSWORDS:
        if before in _NOT_PASSWORD:
            return Kind.HARMLESS
        is_owned = before in _OWNS_PASSWORD or (before and shouted)
        return Kind.PASSWORD if is_owned else Kind.CREDENTIAL
    if word == b"phrase":
        return Kind.PASSWORD if before in (b"seed", b"recovery", b"pass", b"secret") else None
    if word in _DIRECTIVES or (word.endswith(b"pass") and word[:-4] in _OWNS_PASSWORD):
        return Kind.PASSWORD
    for ending, plain in ((b"token", Kind.TOKEN), (b"key", Kind.KEY)):
        if word.endswith(ending):
            owner = word.removesuffix(ending) or before
            if owner in _NOT_SECRET:
                return Kind.HARMLESS
            if owner in _OWNS_CREDENTIAL or owner.endswith((b"api", b"access", b"auth")):
                return Kind.CREDENTIAL
            return Kind(plain + 1) if shouted and owner else plain
    if word in _TOKEN_WORDS:
        return Kind.TOKEN
    if word in _KEY_WORDS or (word == b"private" and before and shouted):
        if before in _NOT_SECRET:
            return Kind.HARMLESS
        return Kind.TOKEN if before in _OWNS_CREDENTIAL or shouted else Kind.KEY
    return None


def _qualified(kind: Kind, after: list[bytes], shouted: bool) -> Kind:
    """`PASSWORD_FILE` is about a secret, `PASSWORD_PROD` is one, and `PASSWORD_X` may be."""
    if _SAME_SECRET.issuperset(after):
        return kind
    if after[-1] in _DESCRIBES or after[0] in _DESCRIBES:
        # Vault's `secret_id` is a credential, and some clouds treat `access_key_id` as one.
        is_secret_id = after == [b"id"] and kind is Kind.PASSWORD
        return Kind.KEY if is_secret_id else Kind.HARMLESS
    return min(kind, Kind.TOKEN if shouted or kind is Kind.PASSWORD else Kind.KEY)
