"""From evidence to the redacted entries of a capsule."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import frozen

from ..json_codec import as_text, dumps, loads
from ..redaction import Document, ParseDocument, RedactionContext, redact_documents
from ..redaction.paths import home_around
from ..stack import StackTrace, stack_entries
from . import records
from .diagnosis import diagnosis
from .entries import (
    DIAGNOSIS,
    FAILURE,
    GIT_STATUS,
    PLUGINS,
    RETRIES,
    RUNTIME,
    SESSION_HEADER,
    TIMELINE,
    Entries,
)
from .evidence import Capture, Environment, Project
from .facts import RawEvent
from .file_name import iso_time
from .git_evidence import GitEntries
from .manifest import sealed
from .privacy.guesses import guessed_in
from .privacy.workspace import apart_from_paths
from .report import CapsuleReport
from .timeline import timeline_jsonl, within_budget

SUMMARY_CHARS = 200
_MAX_OTHER_HOMES = 8  # each is tried at every mention of a home folder


@frozen
class Contents:
    """`summary` is redacted, like the entries."""

    entries: Entries
    summary: str


def capsule_contents(
    capture: Capture,
    environment: Environment,
    *,
    project: Project | None,
    git: GitEntries | None,
    stack: StackTrace | None,
    workspace_values: Iterable[str] = (),
    paths: Sequence[str] = (),
    minimal: bool = False,
    git_within_s: int | None = None,
    parse: ParseDocument = Document,
) -> Contents:
    """`git` is None when the settings leave it out, `stack` when the failure has none.

    `workspace_values` are the secrets in the workspace and in its patches, and `paths` some of its
    files and folders.
    """
    settings, host = capture.settings, capture.host
    plugins = host.plugins if settings.capture_plugins else None
    git_files = git.files if git else {}
    has_git = GIT_STATUS in git_files
    git_taken_at: records.GitTime = "failure" if environment.live else "pack-time"
    report = CapsuleReport(
        capture.trigger,
        [event.parsed() for event in sorted(capture.quoted + capture.timeline)],
        records.RetryHistory(capture.attempts.attempts, capture.attempts.omitted),
        stack,
        records.Runtime(
            host.harness,
            host.harness_version,
            host.node_version,
            environment.python_version,
            environment.os,
            environment.arch,
            project,
            capture.target,
        ),
        records.EvidenceSummary(
            git=has_git,
            plugins=plugins is not None,
            stack_trace=stack is not None,
            git_taken_at=git_taken_at if has_git else None,
            minimal=minimal,
            git_within_s=git_within_s if has_git and environment.live else None,
        ),
        git_files,
        omitted_events=capture.event_count - len(capture.timeline),
    )
    header = within_budget(RawEvent(0, "session", dumps(capture.header)))
    documents = {
        FAILURE: _json(report.failure),
        TIMELINE: timeline_jsonl(capture.timeline),
        DIAGNOSIS: diagnosis(report, len(capture.timeline), capture.moved_to),
        RETRIES: _json(report.retries),
        RUNTIME: _json(report.runtime),
        **({PLUGINS: _json(list(plugins or ()))} if settings.capture_plugins else {}),
        SESSION_HEADER: dumps(loads(header.json), indent=True),
        **(stack_entries(stack) if stack else {}),
        **git_files,
    }
    workspace = as_text(capture.header.get("cwd"))
    guessed = guessed_in({name: documents[name] for name in documents.keys() - git_files.keys()})
    learnt = apart_from_paths((*workspace_values, *capture.memory.values, *guessed), paths)
    context = RedactionContext(
        known_values=(*environment.known_values, *capture.credentials, *learnt),
        paths=tuple(paths),
        home=environment.home,
        workspace=workspace,
        patterns=settings.redact_patterns,
        allow=settings.redact_allow,
        other_homes=_other_homes(capture, environment.home, workspace),
        emails=True,
    )
    redacted = redact_documents(documents, context, git.withheld if git else (), parse)
    failure = loads(redacted.documents[FAILURE])
    failure["summary"] = summary = _shortened(failure.get("summary", ""))
    entries = {**redacted.documents, FAILURE: dumps(failure, indent=True)}
    removed = Counter(redacted.by_rule) + Counter(capture.withheld)
    return Contents(sealed(entries, _manifest(capture, entries, report), removed), summary)


def _other_homes(capture: Capture, home: str | None, workspace: str | None) -> tuple[str, ...]:
    """A session may have worked in the home folder of another user, which is named after them."""
    homes = set(map(home_around, capture.visited)) - {home, home_around(workspace)}
    return tuple(sorted(filter(None, homes))[:_MAX_OTHER_HOMES])


def _manifest(capture: Capture, entries: Entries, report: CapsuleReport) -> Mapping[str, Any]:
    """The fields of a `Manifest` that `sealed` does not add, with texts that are redacted."""
    session = records.SessionSummary(
        loads(entries[FAILURE]).get("sessionId", ""),
        as_text(loads(entries[SESSION_HEADER]).get("cwd")),
        capture.event_count,
        len(capture.timeline),
    )
    return {
        "schemaVersion": records.SCHEMA_VERSION,
        "generator": records.to_json(report.generator),
        "createdAt": iso_time(report.failure.time),
        "session": records.to_json(session),
        "evidence": records.to_json(report.evidence),
        "fingerprint": None,  # `sealed` works it out
    }


def _shortened(summary: str) -> str:
    if len(summary) <= SUMMARY_CHARS:
        return summary
    # Half a word or placeholder would look like a secret to the next scan.
    kept = re.sub(r"(?:\s\S{1,40}|<[^<>\s]*|\[[^\[\]\s]*)\Z", "", summary[:SUMMARY_CHARS])
    return f"{kept.rstrip()} …"


def _json(record: object) -> bytes:
    return dumps(records.to_json(record), indent=True)
