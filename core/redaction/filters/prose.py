"""Sentences, labels, and the ordinary words that follow a secret's name in them."""

from ..model import Assignment, Finding, Strength, Syntax
from ..rules.names import CHINESE_NAMES, PASSWORD_TRANSLATIONS
from ..rules.words import FUNCTION_WORDS, MESSAGE_WORDS, VARIABLES, is_everyday_word
from ..text.code_like import names_a_secret
from ..text.patterns import LINE_END, pattern
from ..text.randomness import is_made_of_words, is_random
from ..text.search import line_before
from ..text.shapes import (
    has_digit,
    has_mixed_characters,
    is_uuid,
    mentions_secret,
    shape_of,
    stands_out,
)
from .placeholder import is_metavariable

_CJK = pattern(r"[\u3000-\u9fff]")
_SPOKEN_OF = pattern(
    rf"(?i)\b(?:password|passphrase|token|key|{'|'.join(PASSWORD_TRANSLATIONS)})s?\b"
)
_NOT_A_PASSWORD = pattern(
    r"""[(\[{<*]|--|&#|_\[|\d\*[A-Z]|\w+_\w+,|v?\d+[.-]\d|\w+\(\)|[a-z_]+(?:=|:")|\d+-[a-z]+\Z|\w\w?'[a-z\xe0-\xff]+\Z"""
)
_ENDS_STATEMENT = pattern(rf'[ \t]*+(?:{LINE_END}|[;"])')
_ENDS_SENTENCE = pattern(rf'\.?(?:{LINE_END}|"[,}}])')
_ADJECTIVE_ENDINGS = tuple(
    "ed en ly al ic id te se ing ble ary ory ive ant ent ous ect ure ess ion ext".split()  # noqa: SIM905
)
_DIRECTIVE = pattern(
    r"\b(?:ENV|ARG|setx|setenv|SetEnv|set(?: -\w+)*|config|login \S+"
    r"|(?P<in_prose>(?i:with|login|encrypted)))\s+(?://\S*:)?\Z"
)
_NEXT_SETTING = pattern(r"""[:@]?[a-z][A-Za-z_:.-]*+=(?:["'{]|\d++(?!\w))|\(?v\d+\.\d""")
_AFTER_ITEM = pattern(r"""[\w"'\]],\s*+["']\Z""")
_EXPLICIT = pattern(r"[:=：是为]")


def is_sentence(value: str) -> bool:
    if not value.isascii() and any(name in value for name in CHINESE_NAMES):
        return True
    if not value.isascii() and len(_CJK.findall(value)) >= (5 if has_digit(value) else 2):
        return True
    if " " not in value:
        return False
    words = value.lower().split()
    if value.endswith((": ", ":", "?")) or not MESSAGE_WORDS.isdisjoint(words):
        return True
    # A passphrase may be made of any words, but it is rarely capitalised or punctuated.
    looks_written = value[:1].isupper() or value.endswith(".")
    return looks_written and bool(FUNCTION_WORDS.intersection(words) or _SPOKEN_OF.search(value))


def is_next_word(value: str, finding: Finding, text: str) -> bool:
    """With no operator or quote between the two, a name is mostly followed by more prose."""
    assignment = finding.assignment
    if assignment is None or assignment.syntax not in (Syntax.STATED, Syntax.SPACED):
        return False
    name, strength = assignment.name, finding.strength or Strength.KEY
    if name.text.lower() == "pass":
        return True  # the verb
    if assignment.quote:
        return False
    if name.text.lower() in PASSWORD_TRANSLATIONS and value.isalpha() and value[1:].islower():
        return True  # a word of that language, which may be of any length
    if strength is Strength.KEY:  # "key 3AA5C343..." is a fingerprint or an entry of some table
        return assignment.syntax is Syntax.SPACED or value.isupper()
    if name.text == "passwd" and text.endswith(("$ ", "# ", "sudo "), 0, name.start):
        return True  # the command, which takes a user
    if strength < Strength.PASSWORD:
        if is_random(value) and (
            strength > Strength.TOKEN or "_" in name.text or not is_uuid(value)
        ):
            return False
    elif len(value) >= 6 and not _NOT_A_PASSWORD.match(value) and stands_out(value):
        return False
    if assignment.syntax is Syntax.STATED:
        return not _is_stated_password(value, finding, assignment, text)
    return not _is_setting(value, finding, assignment, text)


def _is_stated_password(value: str, finding: Finding, assignment: Assignment, text: str) -> bool:
    """In "the password is sunflower.", but not in "the password is mandatory."."""
    is_stated = finding.strength is Strength.PASSWORD and assignment.separator.endswith(" is ")
    is_noun = value.isalpha() and value.islower() and not value.endswith(_ADJECTIVE_ENDINGS)
    if (
        not is_stated
        or not is_noun
        or len(value) < 8
        or not _ENDS_SENTENCE.match(text, finding.end)
    ):
        return False
    return not is_everyday_word(value) and not mentions_secret(value)


def _is_setting(value: str, finding: Finding, assignment: Assignment, text: str) -> bool:
    """`requirepass word`, `ENV DB_PASSWORD word`, and the lines of `.netrc`."""
    if not _ENDS_STATEMENT.match(text, finding.end) or is_metavariable(value):
        return False
    name, is_password = assignment.name, finding.strength is Strength.PASSWORD
    before = line_before(text, name.start)
    if name.text in ("requirepass", "masterauth", "auth_pass"):
        return not before.strip(" \t#") or before.endswith(('"', "set ", "SET "))
    if name.text == "password" and len(assignment.separator) > 1 and not before.strip():
        return True  # aligned in a column
    directive = _DIRECTIVE.search(text, max(0, name.start - 80), name.start)
    if directive is None:
        return False
    if directive["in_prose"]:
        return is_password and value.isalnum() and not value.endswith(("ed", "ing"))
    return is_password or has_mixed_characters(value) or not is_made_of_words(value)


def is_next_word_in_chinese(value: str, finding: Finding, text: str) -> bool:
    """The next attribute, as in `label="密码" prop="pwd"`, a version, or the name of a field."""
    assignment = finding.assignment
    if assignment is None or assignment.syntax is not Syntax.CHINESE:
        return False
    is_explicit = _EXPLICIT.search(assignment.separator) is not None
    if value.startswith(("@", "(")) and not is_explicit:
        return True  # a remark in brackets, or the host in `https://用户名:密码@host`
    if not is_explicit and _NEXT_SETTING.match(text, finding.start):
        return True
    if len(value) >= 6 and has_mixed_characters(value):
        return False
    if is_everyday_word(value) or mentions_secret(value) or "_" in value:
        return True
    is_last_word = len(value) >= 8 and value.islower() and _ENDS_SENTENCE.match(text, finding.end)
    return not (value.isalnum() or is_made_of_words(value)) or not (is_explicit or is_last_word)


def is_label(value: str, finding: Finding, text: str) -> bool:
    """A quoted word that names a field or labels a form, and is not the secret itself."""
    assignment = finding.assignment
    if assignment is None or not assignment.quote:
        return False
    name, syntax = assignment.name.text, assignment.syntax
    is_password = finding.strength is Strength.PASSWORD
    if syntax is Syntax.PAIRED and finding.strength is Strength.KEY and not has_digit(value):
        return True
    if not is_password and names_a_secret(value) and not value.islower():
        return True
    if not is_made_of_words(value) or has_mixed_characters(value):
        return False
    before = line_before(text, assignment.name.start)
    if syntax is Syntax.PAIRED:
        last_part = name.rpartition(".")[2]
        is_default = last_part.isupper() and ("." in name or before.rstrip("\"'").endswith("("))
        is_setter = last_part.startswith(("set", "with"))
        return not is_password or value.isupper() or not (is_default or is_setter)
    if syntax in (Syntax.STATED, Syntax.SPACED):
        return not is_password or mentions_secret(value) or value.lower() in VARIABLES
    is_binding = assignment.separator == "=" and before.endswith((" :", "v-bind:"))  # of Vue
    return is_binding or _repeats_name(value, name, is_password)


def _repeats_name(value: str, name: str, is_password: bool) -> bool:
    """`"password": "Password"`, `REFRESH_TOKEN = "auth/REFRESH_TOKEN"`"""
    if not mentions_secret(value) or has_digit(value):
        return False
    if (not is_password or name in value or value.count(".") > 1) and any(
        mark in value for mark in "./:"
    ):
        return True
    letters, name_letters = ("".join(filter(str.isalnum, each.lower())) for each in (value, name))
    if letters in name_letters or letters.endswith(("apikey", "accesstoken")):
        return value not in ("password", "secret") or name == value.upper()
    return value.istitle()


def is_next_in_list(value: str, finding: Finding, text: str) -> bool:
    """In `["uid", "userPassword", "RFC4519"]` the string after the name is one more name."""
    assignment = finding.assignment
    if assignment is None or assignment.syntax is not Syntax.PAIRED:
        return False
    start = assignment.name.start
    is_list = "\n" in assignment.separator or _AFTER_ITEM.search(text, max(0, start - 48), start)
    return bool(is_list) and "," in assignment.separator and shape_of(value) is None


def is_argument_label(value: str, finding: Finding, text: str) -> bool:
    """`login("user", "password")`"""
    is_name = is_everyday_word(value) or mentions_secret(value) or "_" in value
    return " " in value or (is_name and not stands_out(value))
