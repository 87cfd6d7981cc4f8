"""Picks out the words of a text that are worth judging."""

from .looks import LONGEST, SHORTEST
from .runs import RunMask, Span
from .syntax import ALPHANUMERIC, BACKSLASH, ESCAPE_LENGTHS, pattern
from .wordlike import is_plain_name

_PUNCTUATION = b"+/_-.~!@#$%^&*"
_REST = pattern(rf"[\w+/.~!@#$%^&*-]{{0,{LONGEST}}}+(?:={{1,2}}+(?![\w\"'\\]\w))?")
_SYMBOL = "[!@#$%^&*]"
_STANDS_OUT = pattern(
    rf"[0-9!#%^](?<=[\w.!@#$%^&*-].)(?<!\\[nt].)(?:(?<=[0-9])(?:"
    rf"(?<=[A-Za-z].)(?<!sha.)(?<!\\u.)\d\d|(?<=[a-z][_.].)\d\d"  # `dragon482`
    rf"|[A-Za-z][A-Za-z_-]{{0,12}}+\d|[a-z]*+[A-Z]"  # `7kq2`, `7kQ`
    rf"|(?<=[A-Za-z].)\d*+{_SYMBOL}|(?<=[A-Za-z]{_SYMBOL}.)|[a-z]++{_SYMBOL}"  # `a7!`, `a!7`
    rf")|(?<=[A-Za-z][!#%^])[\w!@#$%^&*])"
)
_SCRAMBLED = pattern(r"[A-Z0-9](?:(?<=\d)|[a-z][A-Z]|(?<=[a-z].)[A-Z][a-z]|[A-Z][a-z]{2}[A-Z])")
_MARGIN = pattern(r"(?:(?<=\n)|(?<=\\n)|\A)[-+]{1,2}|(?<=\x1b\[)[0-9]*m|(?<=;)\d{1,2}m|\*\*")
_URL_SEPARATOR = pattern(r"%(?:2[267C]|3[ABD]|[57][BD]|20(?!\d\d\Z))|&(?=[a-z][\w%.]++(?:=|\Z))")


def candidate_words(data: bytes, mask: RunMask, stretches: list[Span]) -> list[Span]:
    """The words that mix letters with digits or symbols, or that are long and of both cases."""
    words = []
    for position, stop in stretches:
        while mixed := _STANDS_OUT.search(data, position, stop):
            words.append(word_around(data, mixed.start()))
            position = max(words[-1][1], mixed.end())
    for start, end in mask.short_runs(stretches):
        if end - start >= LONGEST or is_plain_name(data, start, end):
            continue
        if _SCRAMBLED.search(data, start, end):
            words.append(word_around(data, end - 1))
    return [word for word in dict.fromkeys(words) if word[1] - word[0] >= SHORTEST]


def word_around(data: bytes, position: int) -> Span:
    earliest = max(0, position - LONGEST)
    start = earliest + len(data[earliest:position].rstrip(ALPHANUMERIC + _PUNCTUATION))
    if start and data[start - 1] == BACKSLASH:
        start += ESCAPE_LENGTHS.get(data[start], 0)
    if margin := _MARGIN.match(data, start):
        start = margin.end()
    rest = _REST.match(data, position)
    assert rest is not None
    end = rest.end()
    if not data[start:end].isalnum():
        for separator in _URL_SEPARATOR.finditer(data, start, end):
            if separator.start() > position:
                return start, separator.start()
            start = separator.end()
    return start, start + len(data[start:end].removesuffix(b"**").rstrip(b"."))
