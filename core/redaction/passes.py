"""One redaction: recognise secrets, look for their copies, and replace them all."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from .context import RedactionContext
from .finding import PRIVATE_KEY, Finding, utf8
from .json_safety import fit, looks_like_json
from .known import KnownValues
from .paths import Folders, home_around
from .placeholders import HOME, WORKSPACE, Placeholders, outside_placeholders, surroundings
from .scan import Scan, scan
from .spellings import readings
from .user_patterns import find_user_patterns

Counts = dict[str, Counter[str]]

_MAX_PASSES = 8
_FOLDER_RULES = {HOME: "home-path", WORKSPACE: "workspace-path"}


def redact_together(
    documents: Mapping[str, bytes], context: RedactionContext, learn_from: Sequence[bytes]
) -> tuple[dict[str, bytes], Counts]:
    """The documents without their secrets, and how many each rule removed from each."""
    redaction = _Redaction(documents, context)
    # A placeholder changes what its neighbours look like. Going on until nothing changes is what
    # makes a later redaction, or `verify`, find nothing.
    for _ in range(_MAX_PASSES):
        changed = redaction.run(learn_from)
        if not any(map(redaction.may_find_more, changed)):
            break
        learn_from = ()
    return redaction.documents, redaction.counts


class _Redaction:
    def __init__(self, documents: Mapping[str, bytes], context: RedactionContext) -> None:
        self.documents = dict(documents)
        self.counts: Counts = defaultdict(Counter)
        self._patterns = context.patterns
        self._allowed = frozenset(map(utf8, context.allow))
        self._named = tuple(v for v in map(utf8, context.known_values) if v not in self._allowed)
        self._folders = _folders(
            context.home, context.workspace, context.other_homes, context.allow
        )
        self._placeholders = Placeholders(documents.values())

    def run(self, learn_from: Sequence[bytes]) -> list[bytes]:
        """One pass over every document. Returns those in which more than a path was replaced."""
        texts = [*self.documents.items(), *(("", data) for data in learn_from)]
        scans = [scan(data) for _, data in texts]
        recognised = [self._recognise(*text, s) for text, s in zip(texts, scans, strict=True)]
        known = KnownValues(self._named, zip((data for _, data in texts), recognised, strict=True))
        changed = []
        for name, scanned, found in zip(list(self.documents), scans, recognised, strict=False):
            before = self.documents[name]
            found += outside_placeholders(before, known.find(before, scanned.wrapped_base64, found))
            without_secrets = self._replace(name, before, found) if found else before
            after = self.documents[name] = self._without_folders(name, without_secrets)
            if without_secrets is not before or (self._patterns and after is not before):
                changed.append(after)
        return changed

    def may_find_more(self, data: bytes) -> bool:
        if self._patterns:
            return True
        nearby = surroundings(data)
        if self._recognise("", nearby, scan(nearby)):
            return True
        return bool(outside_placeholders(nearby, KnownValues(self._named, ()).find(nearby, (), ())))

    def _recognise(self, name: str, data: bytes, scanned: Scan) -> list[Finding]:
        found = list(scanned.findings)
        if self._patterns:
            is_json = _is_named_json(name) or looks_like_json(data)
            found += outside_placeholders(data, find_user_patterns(data, self._patterns, is_json))
        if self._allowed:
            found = [f for f in found if self._allowed.isdisjoint(readings(f[3]))]
        return found

    def _replace(self, name: str, data: bytes, found: list[Finding]) -> bytes:
        pieces: list[bytes] = []
        position, previous = 0, b""
        for start, end, rule, secret, quote in fit(data, _merged(found), _is_named_json(name)):
            if end <= position:
                continue
            pieces += (data[position:start], quote, self._placeholders.get(secret), quote)
            if rule != PRIVATE_KEY or secret is not previous:  # a key counts once, not per line
                self.counts[name][rule] += 1
            position, previous = end, secret
        return b"".join([*pieces, data[position:]]) if pieces else data

    def _without_folders(self, name: str, data: bytes) -> bytes:
        data, used = self._folders.replace(data)
        for placeholder in set(used):
            self.counts[name][_FOLDER_RULES[placeholder]] += used.count(placeholder)
        return data


@lru_cache(maxsize=16)
def _folders(
    home: str | None, workspace: str | None, other_homes: tuple[str, ...], allow: tuple[str, ...]
) -> Folders:
    """The longer path first, since one folder is often inside the other."""
    others = ((other, HOME) for other in (home_around(workspace), *other_homes))
    named = ((home, HOME), (workspace, WORKSPACE), *others)
    folders = [(path, placeholder) for path, placeholder in named if path and path not in allow]
    return Folders(sorted(dict.fromkeys(folders), key=lambda folder: -len(folder[0])))


def _is_named_json(name: str) -> bool:
    return name.endswith((".json", ".jsonl"))


def _merged(found: list[Finding]) -> list[Finding]:
    """Findings in order and apart."""
    merged: list[Finding] = []
    reach = 0
    # The sort is stable, so of two equal findings the more specific rule, which ran first, wins.
    for finding in sorted(found, key=lambda finding: (finding[0], -finding[1])):
        start, end, _, secret = finding
        if end <= reach or start == end:
            continue
        if merged and (start < reach or (start == reach and secret == merged[-1][3])):
            first, _, rule, secret = merged[-1]
            merged[-1] = (first, end, rule, secret)
        else:
            merged.append(finding)
        reach = end
    return merged
