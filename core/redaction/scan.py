"""Runs every built-in rule over one text."""

from functools import lru_cache
from typing import NamedTuple

from . import assignments, chinese, commands, headers, private_keys, urls, vendors
from .finding import Finding
from .keywords import rule_sets
from .runs import Span, find_runs, group_lines

CACHED_SIZES = range(16 << 10, 17 << 20)
"""In a burst of failures, every capsule holds the same large patch."""

_RULE_SETS = rule_sets(
    [
        [*vendors.RULES, *private_keys.RULES],
        [*assignments.RULES, *headers.RULES, *urls.RULES],
        [*commands.RULES, *chinese.RULES],
    ],
    ignored=assignments.FREQUENT_MENTIONS,
)


class Scan(NamedTuple):
    findings: tuple[Finding, ...]
    wrapped_base64: tuple[list[Span], ...]
    """Blocks of lines in which a line break may split the encoded form of a secret."""


def scan(data: bytes) -> Scan:
    return _remembered(data) if len(data) in CACHED_SIZES else _scan(data)


def _scan(data: bytes) -> Scan:
    found: list[Finding] = []
    for rules in _RULE_SETS:
        rules.apply(data, found)
    urls.find_user_info(data, found)
    runs = find_runs(data)
    vendors.find_by_shape(data, runs, found)
    blocks = group_lines(data, runs)
    private_keys.find_bare_keys(data, blocks, found)
    return Scan(tuple(found), tuple(b for b in blocks if b[0][1] - b[0][0] in (60, 64, 76)))


_remembered = lru_cache(maxsize=6)(_scan)
