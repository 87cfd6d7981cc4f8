"""Whether a value could be a secret at all, judged without the text around it."""

from ..model import Finding, Strength
from ..rules.words import KEYWORDS
from ..text.randomness import is_random
from ..text.shapes import has_mixed_characters
from .path import is_path
from .placeholder import is_alphabet, is_environment_name, is_parameter_name, is_placeholder
from .prose import is_sentence
from .version import is_algorithm, is_quantity, is_version

_SHORTEST = {Strength.KEY: 16, Strength.TOKEN: 7, Strength.CREDENTIAL: 6, Strength.PASSWORD: 3}
_HARMLESS_WORDS = (is_placeholder, is_alphabet, is_quantity, is_algorithm)
_HARMLESS_KINDS = (
    is_parameter_name,
    *_HARMLESS_WORDS,
    is_environment_name,
    is_path,
    is_version,
    is_sentence,
)


def could_be_secret(value: str, strength: Strength) -> bool:
    """Whether `value`, taken as a literal, is a secret under a name of this strength."""
    if len(value) < _SHORTEST[strength] or value.lower() in KEYWORDS:
        return False
    if value.isdigit():
        return strength > Strength.KEY and len(value) >= (4 if strength is Strength.PASSWORD else 8)
    if strength is Strength.KEY and not is_random(value):
        return False
    if strength is Strength.TOKEN and (" " in value or not _is_mixed_or_random(value)):
        return False
    kinds = _HARMLESS_WORDS if value.isalnum() and value.isascii() else _HARMLESS_KINDS
    return not any(is_harmless(value) for is_harmless in kinds)


def _is_mixed_or_random(value: str) -> bool:
    return has_mixed_characters(value) or is_random(value)


def is_no_secret(value: str, finding: Finding, text: str) -> bool:
    return not could_be_secret(value, finding.strength or Strength.PASSWORD)
