"""Tells a piece of code from a password that has punctuation in it."""

from .patterns import pattern
from .randomness import is_made_of_words, randomness

_STARTS_AS_CODE = pattern(
    r"[a-z]{2}\w*+(?:\.[A-Za-z][a-z]{2}\w*+)++\(|(?:this|self)\.|\[\]\*?[a-z]{3}|\d\*[A-Z]+\Z"
    r"|[&*]?(?:[a-z_]{2,}+|[A-Z][a-z]{2}\w*+)(?:::[A-Za-z_]|<(?:[a-z]{3}|[A-Z][a-z]{2}))|&'[a-z]"
    r"|[A-Za-z_$]{1,2}(?:\}[)=,]|\)[,{;])[\w$,;(){}]{3}|0x[0-9a-f]{1,4}\.\.|\([A-Z]\w*[a-z]{3}\w*\)\Z"
)
_SYNTAX = pattern(r"[(\[{)\]}]|[\w$](?:\.|::|->|=>?)[\w$]|!==|\A[.:&*!\\]*\$\w|\A(?:::|\\)[A-Z]")
_NOT_IN_CODE = pattern(r"[^ -~]|\w[@#^~]|\d{3}(?<!128|256|384|512|509)|\d\d[!*]?\Z")
_TOKEN = pattern(r"[A-Za-z0-9]+")
_SHORT_NAME = pattern(r"[a-z]{1,3}\d?\Z|\d\d?\Z")
_SECRET_PART = pattern(
    r"(?:\A|_)(?:pass|pwd|secret|token|key|auth|cred)|Pass|Pwd|Secret|Token|Key|Auth|Cred"
)
_IDENTIFIER = pattern(r"[A-Za-z_]\w{0,63}(?<!\d\d)")
_CALLED_OR_SET = pattern(r"\([\w)]|[ \t]+:?= |::\w|<\w+>|\.\w+\(")
_DECLARED = pattern(r"\b(?:class|def|func|function|type|struct|enum|impl|define|import) \Z")
_COMPOUND = pattern(r"(?!.*[a-z]\d+[a-z])\w*(?:[a-z0-9][A-Z]|[a-z]_[a-z])\w*(?<![a-z\d]\d)\Z")


def reads_as_code(value: str) -> bool:
    """Names joined by brackets, dots or arrows, as in `e.clientSecret}:{}` and `$opt{w}`."""
    if _STARTS_AS_CODE.match(value):
        return True
    if not _SYNTAX.search(value) or _NOT_IN_CODE.search(value):
        return False
    tokens = [token for token in _TOKEN.findall(value) if not _SHORT_NAME.match(token)]
    words = sum(len(token) for token in tokens if len(token) >= 4 and is_made_of_words(token))
    return 2 * words >= sum(map(len, tokens))


def is_used_as_name(text: str, start: int, end: int) -> bool:
    """Whether the identifier from `start` to `end` is called, declared, qualified or set there."""
    if not _IDENTIFIER.fullmatch(text, start, end):
        return False
    return bool(
        _CALLED_OR_SET.match(text, end) or _DECLARED.search(text, max(0, start - 10), start)
    )


def names_a_secret(value: str) -> bool:
    """`sessionToken` and `edit_deploy_key` are names in code."""
    if not _SECRET_PART.search(value) or not _COMPOUND.match(value):
        return False
    return is_made_of_words(value) or (len(value) <= 24 and randomness(value) < 0)
