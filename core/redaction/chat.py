"""Secrets that a user types into a conversation, where they rarely come with a name.

A word needs less of a cue here than in code, and least of all when a secret was just asked for.
"""

from .detectors.line_context import SPEAKS_OF_PUBLIC_DATA, LineContext
from .filters.ordinary import could_be_plain_password, is_ordinary_text
from .filters.value import could_be_secret
from .model import Strength
from .rules import chat as rules
from .rules.names import IDENTIFIER_LABELS
from .rules.proximity import Position
from .text.patterns import pattern
from .text.shapes import Shape, is_generated_password, is_passphrase, shape_of

_SHORT_MESSAGE = 600
"""A longer one is mostly pasted code or logs, which are full of ids."""
_FEW_WORDS = 5
_CUE_REACH = 120
_PROMPT_REACH = 600

_WORD = pattern(r"(?<![!-~])(?![A-Z]?[a-z]++[.,;:)]?(?![!-~]))[!-~]{6,160}+(?![!-~])")
"""Other than a plain one."""
_QUOTES, _CLOSING_MARKS = "\"'`", ".,;:)"
_CODE_OR_URL = pattern(r"://|[a-z]{3}[(\[=]|\A--|\A[<{$]|\[(?:REDACTED|EMAIL)|\A\w+/\w+/")
_USER_FIRST = pattern(r"[\w.@-]{2,40}[:/](?=[^:/]{6,}\Z)")
_LOOSE_ANSWER = pattern(
    r"[A-Za-z]{3,}(?:[-_][A-Za-z]{3,})++\Z|(?=.*\d)(?=.*[A-Za-z]{2})[\w!@#$%^&*]+\Z"
)
"""With no clear shape, but enough for the whole reply to a request for a password."""


def typed_secrets(message: str, question: str = "", output: str = "") -> tuple[str, ...]:
    """`question` is what the assistant said last, and `output` is that of the latest calls."""
    question = question[-_PROMPT_REACH:]
    was_asked = rules.SECRET_WORDS.search(question) is not None
    is_expected = was_asked or any(map(rules.FAILED_LOGIN.search, (question, output)))
    if was_asked and _is_one_word_answer(word := message.strip().strip(_QUOTES)):
        return (word,)
    spans = (_trimmed(message, *word.span()) for word in _WORD.finditer(message))
    found = (message[slice(*span)] for span in spans if _is_secret(message, *span, is_expected))
    return tuple(dict.fromkeys(found))


def _is_one_word_answer(word: str) -> bool:
    if word.lower() in rules.REPLIES or not could_be_secret(word, Strength.CREDENTIAL):
        return False
    is_plain = " " not in word and could_be_plain_password(word)
    return is_plain or (word.isdigit() and not is_ordinary_text(word))


def _trimmed(message: str, start: int, end: int) -> tuple[int, int]:
    """Without quotes, the sentence's punctuation, and the `user:` of `user:password`."""
    word = message[start:end]
    start, end = (
        end - len(word.lstrip(_QUOTES + "(")),
        start + len(word.rstrip(_QUOTES + _CLOSING_MARKS)),
    )
    user = _USER_FIRST.match(message[start:end])
    return start + (user.end() if user else 0), end


def _is_secret(message: str, start: int, end: int, is_expected: bool) -> bool:
    word = message[start:end]
    if word.isalpha() and (word.islower() or word.istitle()):
        return False
    is_generated = is_generated_password(word)
    if not is_generated and _CODE_OR_URL.search(word):
        return False
    shape = Shape.PASSWORD if is_generated else shape_of(word)
    if shape is None and not (is_expected and message.strip() == word):
        return False
    if not is_generated and not could_be_secret(word, Strength.CREDENTIAL):
        return False
    if shape is None:
        return _LOOSE_ANSWER.match(word) is not None

    context = LineContext(message, start, end)
    around = message[max(0, start - _CUE_REACH) : end + _CUE_REACH]
    is_short = len(message) <= _SHORT_MESSAGE
    names_secret = (is_expected and is_short) or rules.SECRET_WORDS.search(around) is not None
    has_cue = names_secret or rules.LOGIN_WORDS.search(around) is not None
    if shape is Shape.PASSWORD:
        return is_short or has_cue
    if (
        context.is_identifier
        or _is_named_as_id(context.lead)
        or SPEAKS_OF_PUBLIC_DATA.search(context.lead[-32:])
    ):
        return False
    if shape is Shape.RANDOM:
        return is_short or has_cue
    if shape is Shape.HASH:
        return names_secret
    if is_passphrase(word):
        is_offered = rules.OFFERS.search(context.lead[-16:]) is not None
        is_offered = is_offered or len(message.split()) <= _FEW_WORDS
        return has_cue and (is_offered or Position.ALONE in context.positions)
    return has_cue


def _is_named_as_id(lead: str) -> bool:
    """As in "the request id is", but not in "the password of the database is"."""
    words = lead.lower().split()
    is_named = words[-1:] == ["is"] and len(words) > 1 and words[-2] in IDENTIFIER_LABELS
    return is_named and not rules.SECRET_WORDS.search(lead[-48:])
