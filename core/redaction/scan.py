"""Runs every built-in rule over one text."""

from typing import NamedTuple

from . import assignments, chinese, commands, headers, nearby, private_keys, urls, vendors
from .finding import Finding
from .keywords import rule_sets
from .memo import remembered
from .runs import Span, find_runs, group_lines

_RULE_SETS = rule_sets(
    [
        [*vendors.RULES, *private_keys.RULES],
        [*assignments.RULES, *headers.RULES, *urls.RULES],
        [*commands.RULES, *chinese.RULES],
        nearby.RULES,
    ],
    ignored=assignments.FREQUENT_MENTIONS,
)


class Scan(NamedTuple):
    findings: tuple[Finding, ...]
    wrapped_base64: tuple[list[Span], ...]
    """Blocks of lines in which a line break may split the encoded form of a secret."""


def scan(data: bytes) -> Scan:
    return _scan(data, None)


@remembered
def _scan(data: bytes, _: None) -> Scan:
    found: list[Finding] = []
    for rules in _RULE_SETS:
        rules.apply(data, found)
    urls.find_user_info(data, found)
    runs = find_runs(data)
    vendors.find_by_shape(data, runs, found)
    nearby.find_near_weak_names(data, runs, found)
    blocks = group_lines(data, runs)
    private_keys.find_bare_keys(data, blocks, found)
    return Scan(tuple(found), tuple(b for b in blocks if b[0][1] - b[0][0] in (60, 64, 76)))
