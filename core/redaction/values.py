"""Tells a secret from a reference, a stand-in, a path, a sentence or code."""

from .names import Kind
from .syntax import pattern
from .wordlike import is_made_of_words
from .words import MESSAGE_WORDS, NOT_VALUES, PROSE

_UUID = pattern(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\Z")
_KEY_CHARACTERS = pattern(r"(?:base64:|0x)?(?:[\w+/.~-]++|\\+/|%[0-9A-Fa-f]{2})++=*\Z")
_NUMBER = pattern(r"[-+]?(?:0x[0-9A-Fa-f]{1,8}[UL]*(?:,.*)?|[0-9][0-9_.,]*+(?:[a-z]{1,2})?)\Z")

_MASK_REACH = 19
_MASK = pattern(
    r"(?is).*?(?:\[redacted|<redacted|<home>|<workspace>)"
    r"|.{0,14}?(?:\*\*\*|•••|\.\.\.|…|xxxxx)"  # more than this before the mask is half a secret
    r"|(?:[\w-]{0,12}[-_])?(?:xxx+|your[-_ ]?[a-z_ -]+|redacted)\Z"
    r"|[\[(](?:hidden|masked|filtered|removed|omitted|secret|sensitive|not set|none|object)"
    r"|(?:insert|replace|paste|put|enter)[-_][a-z_-]+\Z|[a-z_-]+[-_]here\Z"
)
_BRACED_NAME = r"\{(?:[a-z_.]++|[A-Z_]++|[a-z]++(?:[A-Z][a-z]++)++)\d?(?:[\[(!:][^{}]*+)?\}\Z"
_INTERPOLATION = (
    r"\$\{(?:[{\s]|[\w.]+(?:[}:\[(?-]|\Z))|\$\((?:[a-z<]{2}|[A-Z_]{3})"
    rf"|\{{\{{(?:[\s.$-]|[\w.]+(?:[}}| ]|\Z))|{_BRACED_NAME}"
)
_TEMPLATE = pattern(
    rf"[\w:/. -]{{0,24}}+(?:{_INTERPOLATION})"
    r"|#\{[\w.@]*+\}?\Z|\{\d?\}\Z|\{[a-z_]{3,}+[}!:.]|\{[a-z_.]++\Z|<%|\{%"
    r"|(?:%(?:\(\w+\))?[svqr]\W?)+\Z|(?:\$[a-z_]{3,}+\W?)+\Z|\\*\$[0-9@*]\Z|\$env:"
    r"|%\w+%\Z|@[A-Z_]+@\Z|__[A-Z_]+__\Z|[-+]*\Z|\?\Z|(?:required|nullable)\|"
    r"|@Microsoft\.KeyVault\(|!(?:Ref|Sub|GetAtt|vault|secret|env)\b"
    r"|(?:env|file|vault|ref\+\w+|op|arn:aws|secretsmanager|keyring):|os\.environ/"
)
_VARIABLE = pattern(r"\\*[$<]/?\|?([A-Za-z_][\w .:|-]*+|[\x80-\xff]++)(?:->.*|[>/\[].*)?\Z")
_LOCATION = pattern(
    r"(?:~|\.{1,2}|[A-Za-z]:|\$\w+)?(?:\\*/|\\++(?!u[0-9a-f]{4}))[^\n]*\Z|[a-z][a-z0-9+]*:\\*/\\*/"
)
_FILE_NAME = pattern(
    r"[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|pfx|jks|env|[jt]s|py|pub)\Z"
    r"|[a-z][\w.-]*+/[\w./=-]+\.[a-z][a-z0-9]{1,6}\Z"
)
_ALGORITHM = pattern(
    r"(?i:[bs]crypt|argon2|pbkdf2|hmac|aes|sha|md5|sm[234]|rsa|[ehrp]s(?=256|384|512))"
    r"(?i:[-_]?(?:id?|sha|hmac|gcm|cbc|ecb|ctr|oaep|with|1|128|192|256|384|512|2048|4096))*+\Z"
)
_VERSION = pattern(r"[v^~]?\d{1,3}\.\d{1,3}\.\d{1,3}[-+.][\w.-]{1,32}\Z")
_ESCAPE = pattern(r"\\+u[0-9a-f]{4}")
_ONE_NAME = pattern(r"/[^/\\.]*\Z")
_NOT_ALPHANUMERIC = pattern(r"\\+u[0-9a-f]{4}|[^A-Za-z0-9]")
_ENV_NAME = pattern(r"[A-Z]+\d*(?:_[A-Z0-9]+)+\Z")
_SECRET_WORD = pattern(r"(?i)pass|pwd|secret|token|key|auth|cred|cookie")
_SPOKEN_OF = pattern(r"(?i)\b(?:password|passphrase|token|key)s?\b")
_CJK = pattern(r"[\xe3-\xe9][\x80-\xbf]{2}|\\u[3-9][0-9a-f]{3}")
_WORD_AND_NUMBER = pattern(
    r"(?![A-Za-z]{1,6}(?:16|32|64|128|256|384|512)\Z)"  # not `sha256` or `float32`
    r"(?:\w+[/:])?[A-Za-z0-9@]*[A-Za-z]{2}@?\d{2,}\Z|[A-Za-z0-9]{6,}\d\d[a-z][A-Za-z0-9]*\Z"
)
_SYMBOL_INSIDE = pattern(r"[A-Za-z][!@#$%^&*+]+[A-Za-z]")
_LONG_WORD = pattern(r"[a-z]{7}")
_DIGIT_RUN = pattern(r"[0-9]+")


def is_random(value: bytes) -> bool:
    """Long, and drawn from an alphabet that keys use."""
    if len(value) < 16 or not _KEY_CHARACTERS.match(value):
        return False
    return not is_made_of_words(value.rstrip(b"=")) and not _NUMBER.match(value)


def is_uuid(value: bytes) -> bool:
    return _UUID.match(value) is not None


def has_digit(value: bytes) -> bool:
    return _DIGIT_RUN.search(value) is not None


def mentions_secret(value: bytes) -> bool:
    return _SECRET_WORD.search(value) is not None


def is_stand_in(value: bytes) -> bool:
    """A mask, a template or a variable: it stands for a secret that is somewhere else."""
    if value.isalnum():
        return b"xxxxx" in value[:_MASK_REACH].lower() or (
            value.isalpha() and _MASK.match(value) is not None
        )
    if _MASK.match(value) or _TEMPLATE.match(value):
        return True
    variable = _VARIABLE.match(value)
    if variable is None:
        return False
    name = variable[1]
    if value.endswith(b">") or len(name) < 4 or name.isupper() or not name.isascii():
        return True
    return is_made_of_words(name) and not name[-2:].isdigit()


def is_location(value: bytes) -> bool:
    """A path or a URL. A secret can start with a slash too, but is not made of words."""
    if _LOCATION.match(value):
        if _ONE_NAME.match(value) and is_scrambled(value):
            return False
        return not is_random(value) or b"." in value or b"-" in value
    return _FILE_NAME.match(value) is not None


def is_sentence(value: bytes) -> bool:
    if not value.isascii() or b"\\u" in value:
        if len(_CJK.findall(value)) >= 2 and not has_digit(_ESCAPE.sub(b"", value)):
            return True
        if len(_CJK.findall(value)) >= 5:
            return True
    if b" " not in value:
        return False
    words = value.lower().split()
    if value.endswith((b": ", b":", b"?")) or not MESSAGE_WORDS.isdisjoint(words):
        return True
    # A passphrase may be made of any words, but it is rarely capitalised or punctuated.
    looks_written = value[:1].isupper() or value.endswith(b".")
    return looks_written and (not PROSE.isdisjoint(words) or bool(_SPOKEN_OF.search(value)))


def could_be_secret(value: bytes, kind: Kind) -> bool:
    """Whether `value`, taken as a literal, is a secret under a name of this kind."""
    if kind is Kind.KEY:
        return is_random(value) and not is_location(value) and not _MASK.match(value)
    if len(value) < (3 if kind is Kind.PASSWORD else 6 if kind is Kind.CREDENTIAL else 8):
        return False
    if value.isalnum() and len(value) >= 12 and not value.isalpha() and kind > Kind.TOKEN:
        return b"xxxxx" not in value[:_MASK_REACH].lower()
    if value.lower() in NOT_VALUES or is_stand_in(value) or is_location(value):
        return False
    if _ALGORITHM.match(value) or (kind < Kind.PASSWORD and _VERSION.match(value)):
        return False
    if _NUMBER.match(value):
        return value.isdigit() and len(value) >= (4 if kind is Kind.PASSWORD else 8)
    if is_sentence(value) or (_ENV_NAME.match(value) and mentions_secret(value)):
        return False
    if kind is Kind.TOKEN:
        return b" " not in value and (has_mixed_characters(value) or is_random(value))
    return True


def has_mixed_characters(value: bytes) -> bool:
    """Whether `value` would stand out in a sentence: `hunter22` and `p@ss!word` do."""
    if is_made_of_words(value):
        return _WORD_AND_NUMBER.match(value) is not None
    if len(value) >= 16 or has_digit(value):
        return True
    if value.isalpha():  # not `NetRCAuth` or `llmPlayground`
        return len(value) >= 10 and not mentions_secret(value) and not _LONG_WORD.search(value)
    return _SYMBOL_INSIDE.search(value) is not None or is_scrambled(value)


def is_scrambled(value: bytes) -> bool:
    """Letters of both cases that spell nothing, whatever punctuation is among them."""
    letters = _NOT_ALPHANUMERIC.sub(b"", value)
    if len(letters) < 7 or letters.islower() or letters.isupper() or _LONG_WORD.search(value):
        return False
    return not is_made_of_words(letters)
