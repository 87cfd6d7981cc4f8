"""Masks, templates and variables: they stand for a secret that is somewhere else."""

from ..model import Finding, Syntax
from ..rules.words import FUNCTION_WORDS, VARIABLES, is_everyday_word
from ..text.encoded import decoded_base64
from ..text.patterns import pattern
from ..text.randomness import is_made_of_words, randomness
from ..text.shapes import has_mixed_characters, mentions_secret

_MASK = pattern(
    r"(?is).*?(?:\[redacted|<redacted|\*redacted\*|<home>|<workspace>|\[email-\d)"
    r"|.{0,14}?(?:\*\*\*|•••|\.\.\.|…|xxxxx)"  # more than this before the mask is half a secret
    r"|(?:[\w-]{0,12}[-_])?(?:xxx+|your[-_ ]?[a-z_ -]+|redacted)\Z"
    r"|[\[(](?:password\]|token\]|hidden|masked"
    r"|filtered|removed|omitted|secret|sensitive|not set|none|object)"
    r"|(?:insert|replace|paste|put|enter)[-_][a-z_-]+\Z|[a-z_-]+[-_]here\Z"
)
_INTERPOLATION = pattern(
    r"[\w:/. -]{0,24}+(?:\$\{(?:[{\s]|[\w.]+(?:[}:\[(?-]|\Z))"  # ${name}
    r"|\$\((?:[a-z<]{2}|[A-Z_]{3})"  # $(command)
    r"|\{\{(?:[\s.$-]|[\w./]+(?:[}| ]|\Z))"  # {{ name }}
    r"|#\{[\w.@]{2,}+(?:[}(\[]|\Z)"  # Ruby's #{name}
    r"|\{(?:[a-z_.]++|[A-Z_]++|[a-z]++(?:[A-Z][a-z]++)++)\d?(?:[\[(!:][^{}]*+)?\}\Z)"  # {name}
)
_TEMPLATE = pattern(
    r"\{\d?\}\Z|\{\$[a-z]{3}|\$[a-z]{3,}->|\{[a-z_-]{3,}+[}!:.]|\{[a-z_.]++\Z|<%|\{%|(?:%(?:\(\w+\))?[svqr]\W?)+\Z"
    r"|(?:\$[a-z_]{3,}+\W?)+\Z|\\*\$[0-9@*]\Z|\$env:|%\w+%\Z|@[A-Z_]+@\Z|__[A-Z_]+__\Z"
    r"|\[[a-z]+(?:_[a-z]+)+\]|[-+]*\Z|\?\Z|(?:required|nullable)\|"
    r"|[\w/?&=.-]*[/=]\{[a-z][\w-]{2,}+\}"  # a route, as in `users/{id}`
    r"|[a-z_-]+[-_]<[a-z_-]{3,}>\Z"
)
_STORE_REFERENCE = pattern(
    r"@Microsoft\.KeyVault\(|!(?:Ref|Sub|GetAtt|vault|secret|env)\b|os\.environ/"
    r"|(?:env|file|vault|ref\+\w+|op|arn:aws|secretsmanager|keyring):|projects/[\w-]+/secrets/"
)
_VARIABLE = pattern(r"\\*[$<]/?\|?([A-Za-z_][\w .:|-]*+|[^\x00-\x7f]++)(?:->.*|[>/\[{].*)?\Z")
_ENVIRONMENT_NAME = pattern(r"[A-Z]+\d*(?:_[A-Z0-9]+)+\Z")
_FILLER = pattern(r"(?i).{0,24}?(?:xxxxxx|000000000000)")


def is_placeholder(value: str) -> bool:
    if value.isalnum():
        return "xxxxx" in value[:19].lower() or (value.isalpha() and bool(_MASK.match(value)))
    forms = (_MASK, _INTERPOLATION, _TEMPLATE, _STORE_REFERENCE)
    return any(form.match(value) for form in forms) or _is_variable(value)


def _is_variable(value: str) -> bool:
    """`$TOKEN` and `<your key>`, but not `$ecret99`."""
    variable = _VARIABLE.match(value)
    if variable is None:
        return False
    name = variable[1]
    if value.endswith(">") or len(name) < 4 or name.isupper() or not name.isascii():
        return True
    return is_made_of_words(name) and not name[-2:].isdigit()


def is_environment_name(value: str) -> bool:
    """`DB_PASSWORD`"""
    return _ENVIRONMENT_NAME.match(value) is not None and mentions_secret(value)


def is_parameter_name(value: str) -> bool:
    """`keyType=`, to which the program adds the value."""
    return value.endswith("=") and len(value) < 48 and is_made_of_words(value[:-1])


def is_alphabet(value: str) -> bool:
    """The characters of which tokens are made."""
    return "ABCDEFGHIJKLMNOPQRSTUVWXYZ" in value or "abcdefghijklmnopqrstuvwxyz" in value


def is_metavariable(value: str) -> bool:
    """What a usage line or a sentence has after a flag: `--token TOKEN`, `--token flag`."""
    word = value.lower().rstrip(".,:")
    if word in FUNCTION_WORDS or word in VARIABLES or word in ("flag", "argument", "instead"):
        return True
    return value.isupper() and is_made_of_words(value) and not has_mixed_characters(value)


def stands_for_secret(value: str, finding: Finding, text: str) -> bool:
    return is_placeholder(value)


def is_encoded_word(value: str, finding: Finding, text: str) -> bool:
    """`UGFzc3dvcmQ6` is the prompt `Password:`, as mail servers send it."""
    return is_everyday_word(decoded_base64(value).rstrip(":"))


def is_sample_token(value: str, finding: Finding, text: str) -> bool:
    """`ghp_xxxxxxxx` and `sk-folding-cube-container` only start like a token."""
    if _FILLER.match(value):
        return True
    is_drawn = value.isupper() or value[-24:].isalnum() or randomness(value[-32:]) > 0
    return not is_drawn and is_made_of_words(value)


def is_usage(value: str, finding: Finding, text: str) -> bool:
    assignment = finding.assignment
    if assignment is None or assignment.quote or assignment.syntax is not Syntax.FLAG:
        return False
    return value.startswith(("-", "id=")) or is_metavariable(value)
