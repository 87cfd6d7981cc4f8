"""Whether an unquoted value is data, as in `.env` and YAML, or code, as in `token = get()`."""

from .names import Kind
from .syntax import COLOUR, NEWLINE, SPACE, pattern
from .values import has_digit, mentions_secret
from .wordlike import is_made_of_words
from .words import NOT_VALUES, PROSE, VARIABLES

_EXPRESSION = pattern(
    r"(?:[&*!@(\[{~-]{0,3}|\.\.\.|\+\+)([A-Za-z_$][\w$]*+(?:(?:[?!]?\.|::|->)[\w$]++)*+)"
    r"(?:(!?[(\[<]|\?\.|\{)[\w$.,:=*+/%&|?!()\[\]{}<>'\"\\-]*+|[!?:)\]}]*+(?:[,;|].*)?)\Z"
)
_NAMES = pattern(r"\w+")
_OBVIOUS_CODE = pattern(
    r"\(?\d+[UL]*<<\d|[A-Za-z_][\w.:$]*+(?:\(\)|\((?:[a-z_]{2,}+[,)]?)?\Z)|[A-Z][a-z]+<\w{1,8}>\Z"
    r"""|[a-z_]{2,}+[(\[]\\*["']"""
)
_MEMBER = pattern(r"[?!]?\.|::|->")
_IDENTIFIER = pattern(r"[A-Za-z_$][\w$]*\Z")
_CODE_AFTER = pattern(r"[,;)\]}]| (?:[-+*/%|&?=<>{]|(?:if|or|and|as|for|in)\b)")
_CODE_BEFORE = pattern(r"(?:\b(?:const|let|var|val|final|return|def|if|private|public) |[(,] ?)\Z")
_WORD_AFTER = pattern(r" +[A-Za-z(\x80-\xff]")
_VALUE_END = pattern(rf"{COLOUR}?{SPACE}*+(?:{NEWLINE}|\w+[:=]\S|\Z|#|\\*\")")
_INFLECTED = (b"ed", b"tion", b"ing", b"able", b"ly", b"ment")


def is_expression(data: bytes, value: bytes, end: int) -> bool:
    """A call, a subscript, a generic type or a member access."""
    if _OBVIOUS_CODE.match(value):
        return True
    expression = _EXPRESSION.match(value)
    if expression is None:
        return False
    head, bracket = expression.groups()
    members = _MEMBER.split(head)
    if not bracket and len(members) == 1:
        if value.endswith(b"!") and not _CODE_AFTER.match(data, end):
            return False  # `Summer!`, where TypeScript would go on as in `f(token!)`
        return head != value and not has_digit(value) and all(map(_is_name, _NAMES.findall(value)))
    if not all(map(_is_name, members)):
        return False
    if bracket:
        # A password with a bracket in it rarely closes it at the very end.
        closed = value.endswith((b")", b"]", b">", b"}", b"(", b"[", b"{")) or b")." in value
        return closed or (len(head) > 3 and data[end : end + 1] not in b"\r\n") or b"_" in head
    return not members[-1][-2:].isdigit() and not any(m.isdigit() for m in members)


def _is_name(word: bytes) -> bool:
    return len(word) < 4 or is_made_of_words(word.strip(b"_$"))


def is_name_or_word(
    data: bytes, value: bytes, end: int, name: bytes, kind: Kind, before: bytes, separator: bytes
) -> bool:
    """Whether a value made of words names a variable or a type, or starts a sentence."""
    word = value.lower().rstrip(b".:!?")
    if word in NOT_VALUES or word in PROSE:
        return True
    in_code = _CODE_AFTER.match(data, end) is not None and not before.endswith((b";", b"&", b"?"))
    if separator == b"=" and (before.endswith((b";", b"&", b"?")) or name.startswith(b"-")):
        return name.startswith(b"-") and value.isupper() and value.isalpha()  # `--token=TOKEN`
    if len(value) >= 14 and value.isalnum() and has_digit(value):
        return mentions_secret(value) and not value[-2:].isdigit()
    if separator == b":" and not has_digit(value) and before.endswith((b'"', b"'", b"/", b":")):
        return True  # a namespaced name, such as "secret:read"
    is_variable = name.isupper() and separator in (b"=", b": ") and not in_code
    if is_variable:  # of the environment
        return separator == b": " and _WORD_AFTER.match(data, end) is not None
    if not _IDENTIFIER.match(value.rstrip(b".")) or value[-2:].isdigit():
        is_prose = separator != b"=" and _WORD_AFTER.match(data, end) is not None
        return is_prose and not has_digit(value)
    in_code = in_code or name.startswith((b"self.", b"this.")) or bool(_CODE_BEFORE.search(before))
    compound = b"_" in value or not (value.islower() or value.istitle())
    if in_code:
        plain = value.islower() and not compound and len(value) > 5 and kind is Kind.PASSWORD
        return not plain or _is_code_word(word) or b" =" in separator
    if has_digit(value):
        return False
    if b" =" in separator:
        indented = before[-2:].isspace() or before.endswith((b"\t", b"\\t"))
        return compound or indented or _is_code_word(word)
    if separator != b"=" and not _VALUE_END.match(data, end):
        return True
    if compound and mentions_secret(value) and (value.isupper() or not value.islower()):
        return True
    return word in VARIABLES or (word == name.lower() != b"password")


def _is_code_word(word: bytes) -> bool:
    return len(word) < 5 or word in VARIABLES or mentions_secret(word) or word.endswith(_INFLECTED)
