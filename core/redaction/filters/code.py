"""Code where a value could stand: `token = get_token()` assigns no literal."""

from ..model import Assignment, Finding, Strength, Syntax
from ..rules.words import FUNCTION_WORDS, KEYWORDS, VARIABLES
from ..text.code_like import names_a_secret, reads_as_code
from ..text.patterns import LINE_END, pattern
from ..text.randomness import is_made_of_words
from ..text.search import line_before
from ..text.shapes import has_digit, is_scrambled, mentions_secret

_OBVIOUS_CODE = pattern(
    r"[A-Za-z_][\w.:$]*+(?:\(\)|\((?:[a-z_]{2,}+[,)]?)?\Z)|[A-Z]{2,4}\([a-z]{4}"  # a call
    r"""|[a-z_]{2,}+[(\[]["':]|\$[a-z]{3}[A-Za-z]{0,12}\Z|=(?:null|void|=)|%[iw]\[|:[a-z_]{4,}+\Z"""
    r"|[A-Z][a-z]+<\w{1,8}>\Z|\[\d?[ui]8;?\Z|[A-Z]\w+(?:\.[A-Z][a-z]\w+){2}"  # a type
    r"|\(?\d+[UL]*<<\d|[\w.]+\.[A-Z][A-Za-z]+@[0-9a-f]{6,8}\Z"  # a mask, and an object in Java
)
_EXPRESSION = pattern(
    r"(?:[&*!@(\[{~-]{0,3}|\.\.\.|\+\+|::)([A-Za-z_$][\w$]*+(?:(?:[?!]?\.|::|->)[\w$]++)*+)"
    r"""(?:([!?]?[(\[<]|\?\.|\{)[\w$.,:=*+/%&|?!()\[\]{}<>'"@\\-]*+|[!?:)\]}]*+(?:[,;|.].*)?)\Z"""
)
_STRUCT_TAG = pattern(r'[a-z]++:"')
_MEMBER = pattern(r"[?!]?\.|::|->|\$")
_NAMES = pattern(r"\w+")
_SHELL_WORD = pattern(r"""(?!process\.env|.*\.[A-Z_]{3})[^\s()\[\],;\\"]++(?:[\s\\"]|\Z)""")
_BETWEEN_STRINGS = pattern(
    r"(?s)(?:[,:;)\]}]|\(\w{1,3}\)|\s*[-+%.]\s|\s+\w+\s)(?:.*[\s(,:\[{=+])?\Z|\W+\Z|[,;)\]}]+(?:\s|\Z)"
    r"|'?\.\$?[a-z_]{3,}+[-.,;(\[]|\)\. |\( ?\w+, |\+[\w.]+(?:[,+)]|\Z)|\s+[\w:@-]+[=:]\Z"
)

_ENTITY = pattern(r"&#(?:x\w\w|\d\d)(?:;|\Z)")
_TYPE_NAME = pattern(r"_?[A-Z][A-Za-z0-9]*(?:Array|String|Buffer|Bytes|Key(?:V\d|T)?)\Z")
_CHARACTER_CLASS = pattern(r"\[\^?(?:0-9|a-[fz]|A-[FZ])")
_SHORT_NAME = pattern(r"(?:[A-Za-z_]{1,12}|[a-z]+(?:_[a-z0-9]+)+)\Z")
_IDENTIFIER = pattern(r"[A-Za-z_$][\w$]*\Z")
_CODE_AFTER = pattern(r"[,;)\]}]| (?:[-+*/%|&?=<>{]|(?:if|or|and|as|for|in)\b)")
_CODE_BEFORE = pattern(r"(?:\b(?:const|let|var|val|final|return|def|if|private|public) |[(,] ?)\Z")
_WORD_AFTER = pattern(r" +(?:[A-Za-z(]|[^\x00-\x7f])")
_VALUE_END = pattern(rf'[ \t]*+(?:{LINE_END}|\w+[:=]\S|[#"])')
_INFLECTED = ("ed", "tion", "ing", "able", "ly", "ment")


def is_expression(value: str, finding: Finding, text: str) -> bool:
    """A call, a subscript, a generic type or a member access."""
    assignment = finding.assignment
    if assignment is None or assignment.quote not in ("", "`") or value.isalnum():
        return False
    if assignment.quote and (" " in value or _STRUCT_TAG.match(value)):
        return True  # a command between backticks, or the tag of a field in Go
    if assignment.separator == "=" and assignment.name.text.isupper():  # as in a shell
        is_word = _SHELL_WORD.match(text, finding.start, finding.end + 1)
        if is_word or (is_scrambled(value) and "_" not in value):
            return False
    is_obvious = _OBVIOUS_CODE.match(value) is not None
    return is_obvious or reads_as_code(value) or _parses(value, text, finding.end)


def _parses(value: str, text: str, end: int) -> bool:
    expression = _EXPRESSION.match(value)
    if expression is None:
        return False
    head, bracket = expression.groups()
    members = _MEMBER.split(head)
    if not bracket and len(members) == 1:
        if value.endswith("!") and not _CODE_AFTER.match(text, end):
            return False  # `Summer!`, where TypeScript would go on as in `f(token!)`
        return head != value and not has_digit(value) and all(map(_is_name, _NAMES.findall(value)))
    if not all(map(_is_name, members)):
        return False
    if bracket:
        # A password with a bracket in it rarely closes it at the very end.
        is_closed = value.endswith(tuple(")]>}([{")) or ")." in value
        return is_closed or (len(head) > 3 and text[end : end + 1] not in "\r\n") or "_" in head
    return not members[-1][-2:].isdigit() and not any(member.isdigit() for member in members)


def _is_name(word: str) -> bool:
    """Abbreviations such as `hkdf` spell no word, but nor do they mix cases and digits."""
    is_plain = word.isalpha() and (word.islower() or word.isupper())
    return len(word) < 4 or (is_plain and len(word) < 6) or is_made_of_words(word.strip("_"))


def is_constant(value: str, finding: Finding, text: str) -> bool:
    """An error code, as in `INVALID_APP_SECRET = 40125`, or a parameter in a docstring."""
    if finding.assignment is None:
        return False
    name = finding.assignment.name
    is_long_name = name.text.count("_") > 1 and finding.assignment.separator == " = "
    is_code = is_long_name and value.isdigit() and len(value) <= 5 and not finding.assignment.quote
    return is_code or text.endswith((":param ", "@param "), 0, name.start)


def is_fragment(value: str, finding: Finding, text: str) -> bool:
    """Of minified code, or with an entity of HTML in it."""
    return reads_as_code(value) or _ENTITY.search(value) is not None


def is_type(value: str, finding: Finding, text: str) -> bool:
    """`privateKey: Uint8Array`, `token: Base64UrlString;`"""
    is_annotation = finding.assignment and finding.assignment.separator in (": ", "?: ")
    return bool(
        is_annotation and (_TYPE_NAME.match(value) or text.startswith(" | None", finding.end))
    )


def is_pattern(value: str, finding: Finding, text: str) -> bool:
    """A regular expression, as in `TOKEN = "[0-9a-f]{32}"`."""
    return _CHARACTER_CLASS.search(value) is not None


def is_between_strings(value: str, finding: Finding, text: str) -> bool:
    """In `input("Password: ") + f("x")` the quote after the name closes a string."""
    assignment = finding.assignment
    if assignment is None or assignment.quote in ("", "\v") or value.isalnum():
        return False
    is_closed = text.startswith(assignment.quote, finding.end)
    return _BETWEEN_STRINGS.match(value) is not None or (not is_closed and value[0].isspace())


def is_variable(value: str, finding: Finding, text: str) -> bool:
    """A bare value made of words that names a variable or a type, or starts a sentence."""
    assignment = finding.assignment
    if assignment is None or assignment.quote or assignment.syntax is Syntax.FLAG:
        return False
    is_environment = assignment.name.text.isupper() and " =" not in assignment.separator
    if not is_environment and assignment.separator != "=" and names_a_secret(value):
        return True
    if _repeats_name(value, assignment):
        return True
    if assignment.syntax is not Syntax.ASSIGNED:
        return False
    if not _SHORT_NAME.match(value) and not is_made_of_words(value):
        return False
    word = value.lower().rstrip(".:!?")
    if word in KEYWORDS or word in FUNCTION_WORDS:
        return True
    name, separator = assignment.name.text, assignment.separator
    before = line_before(text, assignment.name.start)
    in_query = before.endswith((";", "&", "?"))
    if separator == "=" and (in_query or name.startswith("-")):
        return name.startswith("-") and value.isupper() and value.isalpha()  # `--token=TOKEN`
    if len(value) >= 14 and value.isalnum() and has_digit(value):
        return mentions_secret(value) and not value[-2:].isdigit()
    if separator == ":" and not has_digit(value) and before.endswith(tuple("\"'/:")):
        return True  # a namespaced name, such as "secret:read"
    in_code = _CODE_AFTER.match(text, finding.end) is not None and not in_query
    has_word_after = _WORD_AFTER.match(text, finding.end) is not None
    if name.isupper() and separator in ("=", ": ") and not in_code:  # of the environment
        return separator == ": " and has_word_after
    if not _IDENTIFIER.match(value.rstrip(".")) or value[-2:].isdigit():
        return separator != "=" and has_word_after and not has_digit(value)
    if in_code or name.startswith(("self.", "this.")) or _CODE_BEFORE.search(before):
        is_plain = value.islower() and "_" not in value and len(value) > 5
        is_password = is_plain and finding.strength is Strength.PASSWORD
        return not is_password or _is_code_word(word) or " =" in separator
    return not has_digit(value) and _is_name_in_setting(value, finding, assignment, text)


def _repeats_name(value: str, assignment: Assignment) -> bool:
    """`getAuth: getAuth`, `'password': password`, `secret=SECRET`; not `password: password`."""
    name = assignment.name.text
    is_setting = value.islower() and not assignment.separator.startswith(("'", '"'))
    return value in (name, name.upper()) and not is_setting


def _is_name_in_setting(value: str, finding: Finding, assignment: Assignment, text: str) -> bool:
    """`name = value` and `name: value` on a line that could be either code or configuration."""
    word, separator = value.lower().rstrip("."), assignment.separator
    is_compound = "_" in value or not (value.islower() or value.istitle())
    if " =" in separator:
        is_indented = text.endswith(("  ", "\t"), 0, assignment.name.start)
        return is_compound or is_indented or _is_code_word(word)
    if separator != "=" and not _VALUE_END.match(text, finding.end):
        return True
    if is_compound and mentions_secret(value) and not value.islower():
        return True
    return word in VARIABLES or word == assignment.name.text.lower() != "password"


def _is_code_word(word: str) -> bool:
    return len(word) < 5 or word in VARIABLES or mentions_secret(word) or word.endswith(_INFLECTED)
