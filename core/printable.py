"""Keeping outside text as text in a terminal, a page or a log."""

import re
import unicodedata

# Between two characters that are not ASCII, these shape a word or an emoji. Elsewhere they hide.
_JOINERS = "\u200c\u200d"
_IDLE_JOINER = re.compile(f"(?<![^\0-\x7f{_JOINERS}])[{_JOINERS}]|[{_JOINERS}](?![^\0-\x7f])")
# Emoji and ideographs, of which this Python may not know the latest.
_PICTURES = range(0x1F000, 0x40000)


def one_line(text: str) -> str:
    """`text` with line breaks, escape codes and other invisible characters spelt out."""
    return text if text.isprintable() else _spelt(text, "")


def many_lines(text: str) -> str:
    """Like `one_line`, but it keeps tabs and line breaks. CRLF is a line break."""
    return _spelt(text.replace("\r\n", "\n"), "\n\t")


def _spelt(text: str, kept: str) -> str:
    present = set(text)
    hidden = [char for char in present if char not in kept and not _shows(char)]
    if not present.isdisjoint(_JOINERS):
        text = _IDLE_JOINER.sub(lambda joiner: _escape(joiner[0]), text)
    return text.translate({ord(char): _escape(char) for char in hidden}) if hidden else text


def _shows(char: str) -> bool:
    is_space = unicodedata.category(char) == "Zs"
    return char.isprintable() or is_space or char in _JOINERS or ord(char) in _PICTURES


def _escape(char: str) -> str:
    return ascii(char)[1:-1]
