"""Searches text for any of many phrases, compiling a phrase only once it could match."""

import re
from functools import cache, cached_property

GAP = r"[^|]{0,40}?"  # stays inside one message or label
CLAUSE = r"[^|.,:;]{0,40}?"

_SEPARATOR = r"[\s_.-]?"
_OPENING_WORD = r"(?:\\b)?((?:\w(?![?*{]))*)"


@cache
def pattern(expression: str) -> re.Pattern[str]:
    """Compiled on first use, so that importing the package pays for no pattern."""
    return re.compile(expression)


def each(words: str, then: str) -> list[str]:
    """One phrase for each of the comma-separated `words`."""
    return [word + then for word in words.split(",")]


class Phrases:
    """Lower-case regular expressions, each opening with a plain word that every match holds.

    A space stands for any separator or none, so that "rate limit" also finds `rate_limit` and
    `RateLimit`. One phrase therefore covers a provider's prose and its error codes.
    """

    def __init__(self, *phrases: str) -> None:
        self._phrases = phrases

    def find(self, lower_case_text: str) -> str | None:
        """The text that the first matching phrase matched."""
        for word, expressions in self._by_opening_word.items():
            if word in lower_case_text:
                for expression in expressions:
                    if match := pattern(expression).search(lower_case_text):
                        return match[0]
        return None

    @cached_property
    def _by_opening_word(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for phrase in self._phrases:
            word = pattern(_OPENING_WORD).split(phrase, maxsplit=1)[1]
            index.setdefault(word, []).append(phrase.replace(" ", _SEPARATOR))
        return index
