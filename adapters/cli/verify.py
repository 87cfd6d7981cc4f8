import sys
from collections.abc import Iterator
from pathlib import Path

import click
from attrs import asdict, evolve

from ...core.capsule.review import ReviewFinding, has_digests, integrity_findings, secret_findings
from ...core.printable import one_line
from ...core.redaction import RedactionContext, redact_text
from ..reports.reader import read_capsule
from ..reports.text import counted, table
from .output import FINDING, json_option, say, say_json
from .redaction_options import redaction_options


@click.command("verify")
@click.argument("path", metavar="ZIP", type=click.Path(path_type=Path))
@redaction_options
@json_option
def command(path: Path, context: RedactionContext, as_json: bool) -> None:
    """It exits with 1 on a finding, and never prints a secret."""
    capsule = read_capsule(path, to_search=True)
    found = [
        *(ReviewFinding(name, "extra", "the manifest does not cover it") for name in capsule.stray),
        *integrity_findings(capsule.entries),
        *secret_findings(capsule.entries, context),
    ]
    findings = [evolve(each, entry=redact_text(each.entry, context)) for each in found]
    sealed = has_digests(capsule.entries)
    if as_json:
        say_json({"ok": not findings, "digests": sealed, "findings": list(map(asdict, findings))})
    else:
        say(_lines(path, findings, sealed))
    sys.exit(FINDING if findings else 0)


def _lines(path: Path, findings: list[ReviewFinding], sealed: bool) -> Iterator[str]:
    name = one_line(path.name)
    if findings:
        yield click.style(f"{counted(len(findings), 'finding')} in {name}", fg="red", bold=True)
        yield from (f"  {row}" for row in table((f.problem, f.entry, f.detail) for f in findings))
        yield "`dsh-lifeline redact ZIP --out NEW` writes a clean copy."
    else:
        yield click.style(f"No findings in {name}", fg="green", bold=True)
        yield "No scan knows every secret, so look at it before you share it."
    if not sealed:
        yield "It has no digests, so only the names of its entries were compared."
