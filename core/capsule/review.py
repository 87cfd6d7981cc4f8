"""Checking a finished capsule before it is shared, and cleaning it again."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve, frozen

from ..events import FRAGMENT_TYPES, EventType
from ..json_codec import as_integer, as_object, as_text, dumps, loads_whole
from ..redaction import RedactionContext, Removal, redact_documents
from .entries import (
    DIAGNOSIS,
    FAILURE,
    GIT_FOLDER,
    GIT_INDEX,
    GIT_STATUS,
    GIT_WORKING_TREE,
    MANIFEST,
    REDACTION_REPORT,
    STACK_JSON,
    STACK_TEXT,
    TIMELINE,
    Entries,
)
from .facts import RawEvent
from .git_evidence import GitEvidence, GitOutput, git_entries, tracked_changes
from .manifest import digests, sealed
from .privacy import binary
from .privacy.guesses import guessed_in
from .privacy.learning import learn_withheld
from .privacy.memory import SessionMemory
from .privacy.private_capture import private_event, withheld_lines, without_lines
from .privacy.withholding import BINARY_RULE
from .privacy.workspace import apart_from_paths, patch_values
from .timeline import without_fragments

_FAILURE_COPIES = {MANIFEST, FAILURE, DIAGNOSIS, STACK_JSON, STACK_TEXT}
_FINGERPRINT_ID = re.compile("[0-9a-f]{12}")
_BINARY_MARK = binary.MARK.encode()


@frozen
class ReviewFinding:
    """`detail` never quotes the capsule."""

    entry: str
    problem: str
    detail: str


@frozen
class Cleaned:
    """`removed` counts, by entry and rule, what this cleaning took out."""

    entries: dict[str, bytes]
    removed: Mapping[str, Mapping[str, int]]
    removals: tuple[Removal, ...]
    """Those of them that the redactor made, each with its line."""


def has_digests(entries: Entries) -> bool:
    """The original plugin writes none. Ours cannot pass as its by losing them."""
    manifest = _manifest(entries)
    generator = as_text(as_object(manifest.get("generator")).get("name")) or ""
    return "sha256" in manifest or "lifeline" in generator


def integrity_findings(entries: Entries) -> Iterator[ReviewFinding]:
    """Where the entries are not what the manifest says, or not the JSON that their names say."""
    manifest = _manifest(entries)
    listed, recorded = _listed(manifest), as_object(manifest.get("sha256"))
    for name in sorted(listed - entries.keys()):
        yield ReviewFinding(name, "missing", "the manifest lists it, but it is not in the ZIP")
    is_sealed = has_digests(entries)
    for name, digest in digests(entries).items():
        if not _belongs(name, listed):
            yield ReviewFinding(name, "extra", "the manifest does not list it")
        elif name == MANIFEST:
            continue
        elif is_sealed and recorded.get(name) != digest:
            yield ReviewFinding(name, "changed", "its SHA-256 is not the one in the manifest")
        elif not _is_well_formed(name, entries[name]):
            yield ReviewFinding(name, "damaged", "it is not valid JSON")
        elif is_sealed and name == FAILURE and manifest.get("trigger") != _json(entries[name]):
            yield ReviewFinding(MANIFEST, "changed", "its trigger is not the one in failure.json")


def secret_findings(entries: Entries, context: RedactionContext) -> Iterator[ReviewFinding]:
    """What cleaning would still remove."""
    for name, rules in _redacted(entries, context).removed.items():
        yield ReviewFinding(name, "secret", ", ".join(f"{rule} {n}" for rule, n in rules.items()))


def clean_again(entries: Entries, context: RedactionContext) -> Cleaned:
    """A capsule that has no findings. Entries that the manifest does not list are left out."""
    listed = _listed(_manifest(entries))
    kept = {
        name: content
        for name, content in entries.items()
        if _belongs(name, listed) and (name == TIMELINE or _is_well_formed(name, content))
    }
    # These two are guesses or no secrets, so `secret_findings` does not fail a capsule for them.
    guessed = guessed_in({**kept, TIMELINE: _timeline(kept.get(TIMELINE, b""))[0]})
    known_values = (*context.known_values, *guessed)
    cleaned = _redacted(kept, evolve(context, known_values=known_values, emails=True))
    earlier = _counts(_manifest(entries).get("redaction")) or _counts(
        _json(kept.get(REDACTION_REPORT))
    )
    removed = sum(map(Counter, cleaned.removed.values()), earlier)
    return evolve(cleaned, entries=sealed(cleaned.entries, _manifest(cleaned.entries), removed))


def _redacted(entries: Entries, context: RedactionContext) -> Cleaned:
    documents = dict(entries)
    removed: dict[str, dict[str, int]] = {}
    if TIMELINE in entries:
        documents[TIMELINE], fragments = _timeline(entries[TIMELINE])
        if fragments:
            removed[TIMELINE] = {"streamed-fragment": fragments}
    memory = SessionMemory()
    if marks := _withhold(documents, memory):
        removed[TIMELINE] = {**removed.get(TIMELINE, {}), **marks}

    outputs = {
        name.removeprefix(GIT_FOLDER): GitOutput(content) for name, content in entries.items()
    }
    git = git_entries(GitEvidence(outputs))
    for name in (GIT_INDEX, GIT_WORKING_TREE):
        if name in entries and git.files[name] != entries[name]:
            documents[name] = git.files[name]
            if count := sum(hunks in entries[name] for hunks in git.withheld):
                removed[name] = {"secret-file": count}
            if count := git.files[name].count(_BINARY_MARK) - entries[name].count(_BINARY_MARK):
                removed[name] = {**removed.get(name, {}), BINARY_RULE: count}

    documents[MANIFEST] = dumps(_free_text(_manifest(documents), entries))
    if REDACTION_REPORT in entries and _is_well_formed(REDACTION_REPORT, entries[REDACTION_REPORT]):
        documents[REDACTION_REPORT] = dumps(_without_counts(_json(entries[REDACTION_REPORT])))
    paths = tracked_changes(entries.get(GIT_STATUS, b""))
    # Only what was withheld: the rest is still there for the redactor to find.
    learnt = apart_from_paths([*memory.withheld_values, *patch_values(git.withheld, ())], paths)
    context = evolve(context, known_values=(*context.known_values, *learnt), paths=paths)
    redacted = redact_documents(documents, context, git.withheld)
    for name, rules in redacted.by_document.items():
        removed[name] = {**removed.get(name, {}), **rules}
    return Cleaned(redacted.documents, dict(sorted(removed.items())), redacted.removals)


def _withhold(documents: dict[str, bytes], memory: SessionMemory) -> Counter[str]:
    """Changes `documents` as packing would have, and counts the new marks by rule."""
    lines = documents.get(TIMELINE, b"").split(b"\n")[:-1]
    events = [_raw_event(line, number) for number, line in enumerate(lines)]
    learn_withheld(memory, events)
    kept = [private_event(event, memory) for event in events]
    counts = sum((each for _, each in kept), Counter[str]())
    if not counts:
        return counts
    documents[TIMELINE] = b"".join(event.json + b"\n" for event, _ in kept)
    quotable = [*(event for event in events if event.type == EventType.TOOL_CALL), events[-1]]
    lines_withheld = withheld_lines(quotable, memory)
    for name in _FAILURE_COPIES & documents.keys():
        if not name.endswith(".json"):
            text = documents[name].decode(errors="replace")
            documents[name] = without_lines(text, lines_withheld).encode()
        elif _is_well_formed(name, documents[name]):
            value = without_lines(_json(documents[name]), lines_withheld)
            documents[name] = dumps(value, indent=True)
    return counts


def _raw_event(line: bytes, number: int) -> RawEvent:
    event = as_object(loads_whole(line))
    seq = as_integer(event.get("seq"))
    return RawEvent(number if seq is None else seq, as_text(event.get("type")) or "", line)


def _timeline(content: bytes) -> tuple[bytes, int]:
    """Without fragments and damaged lines, and the number of events that held fragments."""
    lines, fragments = [], 0
    for line in content.split(b"\n"):
        try:
            event = loads_whole(line)
        except ValueError:
            continue
        if as_text(as_object(event).get("type")) in FRAGMENT_TYPES:
            fragments += 1
        elif (whole := without_fragments(event)) is not event:
            fragments += 1
            lines.append(dumps(whole))
        else:
            # An escape such as \u0041 must not hide a secret from the rules.
            lines.append(dumps(event) if b"\\u" in line else line)
    return b"".join(line + b"\n" for line in lines), fragments


def _free_text(manifest: Mapping[str, Any], entries: Entries) -> dict[str, Any]:
    """Digests and counts stand under names such as `password`, and would look like secrets."""
    text = {**manifest, "redaction": _without_counts(manifest.get("redaction"))}
    if isinstance(recorded := manifest.get("sha256"), dict):
        text["sha256"] = [name for name in recorded if name not in entries]
    if noted := as_object(manifest.get("fingerprint")):
        is_ours = _FINGERPRINT_ID.fullmatch(as_text(noted.get("id")) or "")
        text["fingerprint"] = {**noted, "id": None} if is_ours else noted
    return text


def _without_counts(report: object) -> object:
    if not isinstance(report, dict):
        return report
    by_rule, counts = as_object(report.get("byRule")), _counts(report)
    return {**report, "byRule": {rule: n for rule, n in by_rule.items() if rule not in counts}}


def _counts(report: object) -> Counter[str]:
    by_rule = as_object(as_object(report).get("byRule"))
    return Counter({rule: n for rule, n in by_rule.items() if as_integer(n) is not None})


def _listed(manifest: Mapping[str, Any]) -> set[str]:
    """`files` holds names, or objects with a name, or is an object by name."""
    files = manifest.get("files")
    items = files if isinstance(files, list | dict) else ()
    names = (
        as_text(item) or as_text(as_object(item).get("path") or as_object(item).get("name"))
        for item in items
    )
    return {*filter(None, names), *as_object(manifest.get("sha256"))}


def _belongs(name: str, listed: set[str]) -> bool:
    leaves_its_folder = name.startswith("/") or ".." in name.replace("\\", "/").split("/")
    return name == MANIFEST or ((name in listed or not listed) and not leaves_its_folder)


def _is_well_formed(name: str, content: bytes) -> bool:
    if name.endswith(".jsonl"):
        values = [line for line in content.split(b"\n") if line.strip()]
    else:
        values = [content] if name.endswith(".json") else []
    try:
        for value in values:
            loads_whole(value)
    except ValueError:
        return False
    return True


def _json(content: bytes | None) -> Any:
    return loads_whole(content) if content else None


def _manifest(entries: Entries) -> Mapping[str, Any]:
    return as_object(_json(entries[MANIFEST]))
