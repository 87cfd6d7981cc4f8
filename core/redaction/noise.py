"""Generated passwords, whose punctuation can pass for quotes, code, paths or templates."""

from .syntax import ALPHANUMERIC, pattern
from .wordlike import evidence

_WORD = pattern(
    r"(?![A-Za-z0-9]*+[\"']?\s)"
    r"""(?:[!#-\[\]-~]|\\++(?![nrt"\s]|x1b|u(?!00[2-7]))"""
    r"""|\\*+"(?![,:] ?\\*"|[}\]]+(?:[\s,"\\]|\Z)|\s|\Z))"""
    r"{10,64}+(?![!#-\[\]-~])"
)
_WRITTEN = pattern(
    r"(?i:redacted)|[&;,#] ?\w*[a-z]{3}\w*[=:]|[&;,](?:[A-Z_]{3,}|\w\w)=\w+(?:[&;,]|\Z)|</\w{3}"
    r"|\$\{\w{3}|\\u(?!00[2-7])|\\x\w\w\\x|\w->[\w{]{3}|&[lg]t;|\[\]byte|\A/\^|\A\.\*/"
    r"|\A[\w.:$]*[A-Za-z]{3}[(\[].*[)\]][,;]?\Z|\A[\w.]*[a-z]{4}\(|\A\w\(\\*[\"']"
)
_SYMBOLS = bytes(byte for byte in range(256) if byte not in ALPHANUMERIC)
_USUAL = ALPHANUMERIC + b"._-/:=+\\,;"
_AROUND = b"\\\"'`()[]{}<>,;.:"


def is_noise(value: bytes) -> bool:
    marks = len(set(value.strip(_AROUND).translate(None, _USUAL)))
    if not marks or not 10 <= len(value) <= 128 or b" " in value or not value.isascii():
        return False
    letters = value.translate(None, _SYMBOLS)
    if letters.islower() or letters.isupper() or letters.isdigit():
        return False
    return evidence(letters) + 3 * marks > 8 and not _WRITTEN.search(value)


def noise_end(data: bytes, start: int) -> int:
    """Where the generated password at `start` ends, or 0. Only a blank or JSON can end it."""
    word = _WORD.match(data, start)
    return word.end() if word and is_noise(word[0]) else 0
