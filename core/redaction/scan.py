"""Runs every built-in rule over one text."""

from functools import lru_cache
from typing import NamedTuple

from . import assignments, chinese, commands, headers, private_keys, urls, vendors
from .finding import Finding
from .keywords import RuleSet

CACHED_SIZES = range(16 << 10, 17 << 20)
"""In a burst of failures, every capsule holds the same large patch."""

_IN_EXACT_CASE = (RuleSet([*vendors.RULES, *private_keys.RULES]), RuleSet(vendors.SHORT_RULES))
_IN_ANY_CASE = (
    RuleSet([*assignments.RULES, *headers.RULES, *urls.RULES, *chinese.RULES]),
    RuleSet(assignments.SHORT_RULES),
    RuleSet(commands.RULES),
)


class Scan(NamedTuple):
    findings: tuple[Finding, ...]
    wrapped_base64: tuple[list[private_keys.Span], ...]
    """Blocks of lines in which a line break may split the encoded form of a secret."""


def scan(data: bytes) -> Scan:
    return _remembered(data) if len(data) in CACHED_SIZES else _scan(data)


def _scan(data: bytes) -> Scan:
    found: list[Finding] = []
    for rules in _IN_EXACT_CASE:
        rules.apply(data, data, found)
    lowered = data.lower()
    for rules in _IN_ANY_CASE:
        rules.apply(data, lowered, found)
    if b"@" in data:
        urls.find_user_info(data, found)
    blocks = private_keys.find_base64_blocks(data)
    private_keys.find_bare_keys(data, blocks, found)
    return Scan(tuple(found), tuple(b for b in blocks if b[0][1] - b[0][0] in (60, 64, 76)))


_remembered = lru_cache(maxsize=6)(_scan)
