"""Runs every built-in rule over one text."""

from typing import NamedTuple

from . import (
    assignments,
    chinese,
    commands,
    headers,
    kubernetes,
    nearby,
    private_keys,
    tables,
    unlabelled,
    urls,
    vendors,
)
from .cues import CUES
from .finding import Finding
from .keywords import rule_sets
from .memo import remembered
from .runs import RunMask, Span, group_lines

_RULE_SETS = rule_sets(
    [
        [*vendors.RULES, *private_keys.RULES],
        [*assignments.RULES, *kubernetes.RULES, *headers.RULES],
        commands.RULES,
        [*chinese.RULES, *tables.RULES, *urls.RULES],
    ],
    cues=CUES,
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
    cues: list[int] = []
    for rules in _RULE_SETS:
        rules.apply(data, found, cues)
    urls.find_user_info(data, found)
    mask = RunMask(data)
    runs = mask.long_runs()
    blocks = group_lines(data, runs)
    if runs:
        vendors.find_by_shape(data, runs, found)
        private_keys.find_bare_keys(data, blocks, found)
        unlabelled.find_unlabelled(data, runs, found)
    if cues:
        nearby.find_near_cues(data, cues, mask, found)
    return Scan(tuple(found), tuple(b for b in blocks if b[0][1] - b[0][0] in (60, 64, 76)))
