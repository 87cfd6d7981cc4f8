"""What stands in a secret's place: a number that tells equal secrets apart from different ones."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from .finding import Finding
from .multi_search import searcher
from .spellings import readings

HOME = b"<home>"
WORKSPACE = b"<workspace>"

_RULE_REACH = 256
_find_starts = searcher([b"[REDACTED", b"[redacted", b"<redacted", HOME, WORKSPACE])
_NUMBERED = re.compile(rb"\[REDACTED-(\d{1,9})\]")
_ANY = re.compile(
    rb"(?i)\[redacted[^\[\]\s\"]{0,40}\]|<redacted[^<>\s\"]{0,40}>|<home>|<workspace>"
)


class Placeholders:
    """Numbers secrets in order of appearance, after the numbers that `texts` already hold."""

    def __init__(self, texts: Iterable[bytes]) -> None:
        self._texts = texts
        self._last: int | None = None
        self._by_secret: dict[bytes, bytes] = {}

    def get(self, secret: bytes) -> bytes:
        return self._by_secret.get(secret) or self._assign(secret)

    def _assign(self, secret: bytes) -> bytes:
        plain = readings(secret)[-1]
        if plain not in self._by_secret:
            if self._last is None:
                self._last = max(map(_last_number, self._texts), default=0)
            self._last += 1
            self._by_secret[plain] = b"[REDACTED-%d]" % self._last
        self._by_secret[secret] = self._by_secret[plain]
        return self._by_secret[secret]


def _last_number(data: bytes) -> int:
    matches = (_NUMBERED.match(data, start) for _, start, _ in _find_starts(data))
    return max((int(match[1]) for match in matches if match), default=0)


def _placeholder_spans(data: bytes) -> list[tuple[int, int]]:
    matches = (_ANY.match(data, start) for _, start, _ in _find_starts(data))
    return [match.span() for match in matches if match]


def outside_placeholders(data: bytes, findings: list[Finding]) -> list[Finding]:
    """`findings` without the parts that are placeholders already."""
    taken = _placeholder_spans(data) if findings else []
    if not taken:
        return findings
    ends = [end for _, end in taken]
    kept = []
    for finding in findings:
        start, end, rule, _ = finding
        index = bisect_right(ends, start)
        if index == len(taken) or taken[index][0] >= end:
            kept.append(finding)
            continue
        while start < end:
            stop, resume = taken[index] if index < len(taken) else (end, end)
            piece = data[start : min(stop, end)]
            if re.search(rb"(?<!\\)[A-Za-z0-9\x80-\xff]", piece):
                kept.append((start, start + len(piece), rule, piece))
            start, index = resume, index + 1
    return kept


def surroundings(data: bytes) -> bytes:
    """The lines around the numbered placeholders in `data`, as far as a rule can see."""
    pieces, end = [], 0
    for index, mark, _ in _find_starts(data):
        if index == 0 and mark + _RULE_REACH > end:
            start = max(end, mark - _RULE_REACH)
            start = data.rfind(b"\n", max(end, start - _RULE_REACH), start) + 1 or start
            end = mark + _RULE_REACH
            end = data.find(b"\n", end, end + _RULE_REACH) + 1 or end + _RULE_REACH
            pieces.append(data[start:end])
    return b"".join(pieces)
