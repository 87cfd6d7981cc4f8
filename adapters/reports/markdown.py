"""A `CapsuleReport` as a bug report. Outside text stands only in code fences."""

from ...core.capsule.markdown_sections import changes_section, failure_sections, labelled
from ...core.capsule.omissions import absences, omissions
from ...core.capsule.report import CapsuleReport
from ...core.markdown import fenced
from ...core.printable import many_lines
from .rows import failure_facts, redactions_note, version_facts
from .text import clipped

_SUMMARY_COLUMNS = 1000


def bug_report(report: CapsuleReport) -> str:
    left_out = [redactions_note(report), *map(str, omissions(report)), *absences(report)]
    summary, call = ": ".join(filter(None, (report.headline, report.error_line))), report.call
    called = "\n".join([f"{call.name} {call.main}", *call.others_in_short]) if call else None
    paragraphs = [
        "## What failed",
        fenced(clipped(summary, _SUMMARY_COLUMNS)),
        labelled(failure_facts(report)),
        *failure_sections(report, called),
        *(["## Changed files", *changes_section(report)] if report.has_git else ()),
        *(["## Versions", labelled(versions)] if (versions := version_facts(report)) else ()),
        "## Redacted and left out",
        fenced("\n".join(left_out)),
        "The files that this report names are in its failure capsule, a ZIP from dsh-lifeline.",
    ]
    return many_lines("\n\n".join(paragraphs) + "\n")
