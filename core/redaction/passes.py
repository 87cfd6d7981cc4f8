"""One redaction: recognise secrets, look for their copies, and replace them all."""

from collections.abc import Mapping, Sequence

from .context import RedactionContext
from .finding import HOME, KNOWN_VALUE, PRIVATE_KEY, USER_PATTERN, WORKSPACE, Finding, utf8
from .json_safety import fit, looks_like_json
from .known import KnownValues, build_search
from .paths import find_paths
from .placeholders import Placeholders, outside_placeholders
from .scan import Scan, scan
from .spellings import readings
from .syntax import pattern
from .user_patterns import find_user_patterns

Counts = dict[str, dict[str, int]]

_MAX_PASSES = 5
_PATHS = (HOME, WORKSPACE)
_TIDY_END = pattern(r"""[\s,;&@)}]|\\*["']|\\+[nr]|\Z""")


def redact_together(
    documents: Mapping[str, bytes], context: RedactionContext, learn_from: Sequence[bytes]
) -> tuple[dict[str, bytes], Counts]:
    """The documents without their secrets, and how many each rule removed from each."""
    redaction = _Redaction(context, documents)
    current = dict(documents)
    unsettled = redaction.run(current, list(documents), learn_from)
    # A replacement inside a word changes what its neighbours look like. Going on until nothing
    # changes is what makes a later redaction, or `verify`, find nothing.
    for _ in range(_MAX_PASSES - 1):
        if not unsettled:
            break
        unsettled = redaction.run(current, unsettled, ())
    return current, redaction.counts


class _Redaction:
    def __init__(self, context: RedactionContext, documents: Mapping[str, bytes]) -> None:
        self._context = context
        self._allowed = frozenset(map(utf8, context.allow))
        self._named = [v for v in map(utf8, context.known_values) if v not in self._allowed]
        self._placeholders = Placeholders(documents.values())
        self.counts: Counts = {}

    def run(
        self, documents: dict[str, bytes], names: Sequence[str], learn_from: Sequence[bytes]
    ) -> list[str]:
        """Redact `documents[names]` in place. Returns the names that need another pass."""
        texts = [*((name, documents[name]) for name in names), *(("", t) for t in learn_from)]
        scans = [scan(data) for _, data in texts]
        recognised = [self._recognise(*text, s) for text, s in zip(texts, scans, strict=True)]
        known = KnownValues(
            self._named,
            ((text[1], f) for text, found in zip(texts, recognised, strict=True) for f in found),
        )
        search = build_search(known.needles) if known.needles else None
        unsettled = []
        for name, scanned, found in zip(names, scans, recognised, strict=False):
            data = documents[name]
            if search:
                copies = known.findings(data, search.find_matches_as_indexes(data))
                for block in scanned.wrapped_base64:
                    copies += known.in_wrapped_base64(data, block, search)
                spans = {finding[:2] for finding in found}
                found += outside_placeholders(data, [c for c in copies if c[:2] not in spans])
            found += self._paths(data)
            if found:
                documents[name], settled = self._replace(name, data, found)
                if not settled:
                    unsettled.append(name)
        return unsettled

    def _recognise(self, name: str, data: bytes, scanned: Scan) -> list[Finding]:
        found = list(scanned.findings)
        if self._context.patterns:
            is_json = _is_named_json(name) or looks_like_json(data)
            matches = find_user_patterns(data, self._context.patterns, is_json)
            found += outside_placeholders(data, matches)
        if self._allowed:
            found = [f for f in found if self._allowed.isdisjoint(readings(f[3]))]
        return found

    def _paths(self, data: bytes) -> list[Finding]:
        home, workspace = self._context.home, self._context.workspace
        if not home and not workspace:
            return []
        home, workspace = (None if p in self._context.allow else p for p in (home, workspace))
        return find_paths(data, home, workspace)

    def _replace(self, name: str, data: bytes, found: list[Finding]) -> tuple[bytes, bool]:
        merged, settled = _merged(data, found)
        counts = self.counts.get(name, {})
        pieces, position, previous = [], 0, b""
        for start, end, rule, secret, quote in fit(data, merged, _is_named_json(name)):
            if end <= position:
                continue
            pieces += (data[position:start], quote, self._placeholders.get(rule, secret), quote)
            if rule != PRIVATE_KEY or secret is not previous:  # a key counts once, not per line
                counts[rule] = counts.get(rule, 0) + 1
            if rule in (KNOWN_VALUE, USER_PATTERN) or (
                rule not in _PATHS and not _TIDY_END.match(data, end)
            ):
                settled = False
            position, previous = end, secret
        if not pieces:
            return data, True
        self.counts[name] = counts
        pieces.append(data[position:])
        return b"".join(pieces), settled


def _is_named_json(name: str) -> bool:
    return name.endswith((".json", ".jsonl"))


def _merged(data: bytes, found: list[Finding]) -> tuple[list[Finding], bool]:
    """Findings in order and apart, and whether none of them partly overlapped."""
    merged: list[Finding] = []
    tidy, reach = True, 0
    # The sort is stable, so of two equal findings the more specific rule, which ran first, wins.
    for finding in sorted(found, key=lambda finding: (finding[0], -finding[1])):
        start, end, rule, secret = finding
        if end <= reach or start == end:
            if merged and merged[-1][2] in _PATHS and rule not in _PATHS and start < end:
                tidy = False
            continue
        if merged and (start < reach or (start == reach and secret and secret == merged[-1][3])):
            first, _, first_rule, first_secret = merged[-1]
            if first_rule in _PATHS:
                first_rule, first_secret = rule, secret
            merged[-1], tidy = (first, end, first_rule, first_secret), False
        else:
            merged.append(finding)
        reach = end
    return merged, tidy
