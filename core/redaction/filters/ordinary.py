"""Values that are removed where they stand as a secret, but nowhere else.

Blanking `billing` everywhere would ruin the evidence, and give the word away.
"""

from ..rules.vocabulary import is_software_word
from ..rules.words import is_everyday_word
from ..text.code_like import names_a_secret, reads_as_code
from ..text.patterns import pattern
from ..text.randomness import is_made_of_words
from ..text.shapes import is_generated_password, is_passphrase
from .path import is_path
from .version import is_algorithm, is_quantity, is_version

_SHORTEST = 6
_WORD_ENDINGS = ("ing", "tion", "sion", "ment", "ness", "ity", "ance", "ence", "able", "ory", "ics")
_NAME = pattern(r"[A-Za-z_.]+\Z")
_TWO_WORDS = pattern(r"([a-z]+)[ -]([a-z]+)\Z")
_ONE_WORD = pattern(r"\W?(?:[A-Z]?[a-z]{1,16}|[A-Z]{1,16})\W?\Z|[(\[{]\w+[)\]}]\Z")
_NO_LATIN_SECRET = pattern(r"(?:[^\x00-\x7f]|[^\w])*+\Z")


def is_ordinary_text(value: str) -> bool:
    """A word in any language, a short text, a version, a path or a piece of code."""
    if len(value) < _SHORTEST:
        return True
    if len(value) > 64:
        return False
    if is_everyday_word(value) or _NO_LATIN_SECRET.match(value):
        return True
    if value.isalnum() and value[-2:].isdigit():
        return is_algorithm(value)
    if value.isalpha() and value.islower() and len(value) < 10:
        return True
    if _ONE_WORD.match(value) and is_made_of_words(value.strip("'\"()[]{}!?*:;,")):
        return True
    if is_version(value) or is_quantity(value) or is_algorithm(value) or is_path(value):
        return True
    return not is_generated_password(value) and (_is_name(value) or reads_as_code(value))


def _is_name(value: str) -> bool:
    """`created_at`, `AllowList`, `:client_key` and `test-agent` may be found all over the code."""
    if names_a_secret(value):
        return True
    if words := _TWO_WORDS.match(value):
        return all(map(is_software_word, words.groups()))
    name = value.strip(":@$-").replace("\\", ".")
    if not _NAME.match(name) or is_passphrase(name.replace("_", "-")):
        return False
    return is_made_of_words(name) and (not name.islower() or "_" in name or "." in name)


def could_be_plain_password(value: str) -> bool:
    """One word or two, for a name or a question to vouch for, and not plainly English."""
    if _TWO_WORDS.match(value):
        return not is_everyday_word(value)
    is_word = len(value) >= _SHORTEST and value.isascii() and value.isalpha()
    return is_word and not is_everyday_word(value) and not value.endswith(_WORD_ENDINGS)
