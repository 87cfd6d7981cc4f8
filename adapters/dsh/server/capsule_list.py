"""A conversation's capsules as the text of `/capsules`, and for the web UI."""

import os
from collections import Counter
from functools import lru_cache, partial
from pathlib import Path

from ....core.capsule.excerpt import both_ends
from ....core.capsule.stored import known_time
from ....core.printable import one_line
from ...reports.reader import CapsuleError, read_report
from . import messages
from .capsule_index import Found, FoundCapsule
from .phrases import phrase, worded

_IN_TEXT, _IN_WEB_UI = 20, 200
_SUMMARY_BYTES = 1000


def capsules_text(asked: messages.ListCapsules, found: Found) -> messages.Text:
    """DSH sends it to the provider, so it holds no absolute path (PROTO-11).

    The web UI shows only its start until it is clicked, so what is amiss and new comes first.
    """
    say = partial(worded, language=asked.language)
    lines = [
        say(phrase("list.failures", why=why, count=failures)) if failures > 1 else why
        for why, failures in Counter(say(each.why) for each in found.missing).items()
    ]
    lines += map(say, _remarks(found, _IN_TEXT))
    if count := len(found.capsules):
        lines.append(say(phrase("list.one" if count == 1 else "list.many", count=count)))
    for capsule in reversed(found.capsules[-_IN_TEXT:]):
        place = one_line(_place(capsule.path, Path(os.path.realpath(asked.cwd)), found.folder))
        if capsule.of_subagent:
            place = say(phrase("list.ofSubagent", place=place))
        lines += [_listed(capsule).summary, f"  {place}"]
    return messages.Text(asked.id, "\n".join(lines) or say(phrase("list.none")))


def capsules_message(asked: messages.DescribeCapsules, found: Found) -> messages.CapsulesMessage:
    return messages.CapsulesMessage(
        asked.id,
        len(found.capsules),
        [_listed(capsule) for capsule in found.capsules[-_IN_WEB_UI:]],
        found.missing[-_IN_WEB_UI:],
        _remarks(found, _IN_WEB_UI),
    )


def _remarks(found: Found, listed: int) -> list[messages.Phrase]:
    remarks = [phrase("list.paused")] if found.is_paused else []
    told = {each.why.values.get("cause") for each in found.missing}
    if found.problem and found.problem not in told:
        remarks.append(phrase("list.unreadable", cause=found.problem))
    if found.folder and any(each.path.parent != found.folder for each in found.capsules):
        remarks.append(phrase("list.moved"))
    if found.gone:
        remarks.append(phrase("list.gone", count=found.gone))
    if len(found.capsules) > listed:
        remarks.append(phrase("list.latest", count=listed))
    return remarks


def _place(path: Path, workspace: Path, folder: Path | None) -> str:
    if path.is_relative_to(workspace):
        return path.relative_to(workspace).as_posix()
    return f"{'<outputDir>' if path.parent == folder else '<earlier outputDir>'}/{path.name}"


def _listed(capsule: FoundCapsule) -> messages.ListedCapsule:
    try:
        return _read(capsule, capsule.path.stat().st_mtime_ns)
    except (CapsuleError, OSError):
        summary = "(cannot be read)"
        return messages.ListedCapsule(capsule.id, None, None, capsule.of_subagent, summary, None)


@lru_cache(maxsize=4 * _IN_WEB_UI)  # the web UI asks after each turn
def _read(capsule: FoundCapsule, _version: int) -> messages.ListedCapsule:
    report = read_report(capsule.path)
    failure = report.failure
    summary = one_line(both_ends(failure.summary, _SUMMARY_BYTES))
    return messages.ListedCapsule(
        capsule.id,
        known_time(failure),
        failure.turn,
        capsule.of_subagent,
        summary,
        report.next_step,
    )
