"""One redaction: recognise secrets, look for their copies, and replace them all."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from .context import RedactionContext
from .finding import KNOWN_VALUE, PRIVATE_KEY, REPEATED, Finding, utf8
from .json_safety import fit, looks_like_json
from .known import KnownValues
from .paths import replace_folder
from .placeholders import HOME, WORKSPACE, Placeholders, outside_placeholders
from .scan import Scan, scan
from .spellings import readings
from .syntax import pattern
from .user_patterns import find_user_patterns

Counts = dict[str, Counter[str]]

_MAX_PASSES = 5
_ENDS_VALUE = pattern(r"""[\x00-\x20,;&@)}<\x80-\xff]|\\*["']|\\+[nr]|\Z""")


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
        self._folders = _folders(context)
        self.counts: Counts = defaultdict(Counter)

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
        unsettled = []
        for name, scanned, found in zip(names, scans, recognised, strict=False):
            data, settled = documents[name], True
            if copies := known.find(data, scanned.wrapped_base64):
                spans = {finding[:2] for finding in found}
                found += outside_placeholders(data, [c for c in copies if c[:2] not in spans])
            if found:
                data, settled = self._replace(name, data, found)
            data = self._without_folders(name, data)
            if data is not documents[name] and (self._context.patterns or not settled):
                unsettled.append(name)
            documents[name] = data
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

    def _without_folders(self, name: str, data: bytes) -> bytes:
        for folder, rule, placeholder in self._folders:
            data, count = replace_folder(data, folder, placeholder)
            if count:
                self.counts[name][rule] += count
        return data

    def _replace(self, name: str, data: bytes, found: list[Finding]) -> tuple[bytes, bool]:
        """`data` with placeholders, and whether each stands for a whole value."""
        merged, settled = _merged(found)
        pieces: list[bytes] = []
        position, previous = 0, b""
        for start, end, rule, secret, quote in fit(data, merged, _is_named_json(name)):
            if end <= position:
                continue
            pieces += (data[position:start], quote, self._placeholders.get(secret), quote)
            if rule != PRIVATE_KEY or secret is not previous:  # a key counts once, not per line
                self.counts[name][rule] += 1
            if rule in (KNOWN_VALUE, REPEATED) or not _ENDS_VALUE.match(data, end):
                settled = False
            position, previous = end, secret
        return b"".join([*pieces, data[position:]]) if pieces else data, settled


def _folders(context: RedactionContext) -> list[tuple[str, str, bytes]]:
    """The longer path first, since one folder is often inside the other."""
    both = ((context.home, "home-path", HOME), (context.workspace, "workspace-path", WORKSPACE))
    folders = [
        (path, rule, mark) for path, rule, mark in both if path and path not in context.allow
    ]
    return sorted(folders, key=lambda folder: -len(folder[0]))


def _is_named_json(name: str) -> bool:
    return name.endswith((".json", ".jsonl"))


def _merged(found: list[Finding]) -> tuple[list[Finding], bool]:
    """Findings in order and apart, and whether none of them partly overlapped."""
    merged: list[Finding] = []
    tidy, reach = True, 0
    # The sort is stable, so of two equal findings the more specific rule, which ran first, wins.
    for finding in sorted(found, key=lambda finding: (finding[0], -finding[1])):
        start, end, _, secret = finding
        if end <= reach or start == end:
            continue
        if merged and (start < reach or (start == reach and secret == merged[-1][3])):
            first, _, rule, secret = merged[-1]
            merged[-1], tidy = (first, end, rule, secret), False
        else:
            merged.append(finding)
        reach = end
    return merged, tidy
