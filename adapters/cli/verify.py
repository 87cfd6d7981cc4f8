import sys
from collections.abc import Iterator
from pathlib import Path

import click
from attrs import asdict, evolve, frozen

from ...core.capsule.review import ReviewFinding, has_digests, integrity_findings, secret_findings
from ...core.printable import one_line
from ...core.redaction import RedactionContext, redact_text
from ...core.wording import counted
from ..reports.folder import capsule_files
from ..reports.reader import CapsuleError, read_capsule
from ..reports.text import table
from .output import FINDING, json_option, say, say_json, warn
from .redaction_options import redaction_options


@frozen
class _Checked:
    path: Path
    findings: list[ReviewFinding]
    is_sealed: bool

    def json(self) -> dict[str, object]:
        findings = list(map(asdict, self.findings))
        return {"ok": not findings, "digests": self.is_sealed, "findings": findings}


@click.command("verify")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@redaction_options
@json_option
def command(paths: tuple[Path, ...], context: RedactionContext, as_json: bool) -> None:
    """PATH is a capsule or a folder. It exits with 1 on a finding, and never prints a secret."""
    checked: list[_Checked] = []
    refused: list[CapsuleError] = []
    for path in capsule_files(paths, refused):
        try:
            checked.append(_check(path, context))
        except CapsuleError as error:
            refused.append(error)
        else:
            say(() if as_json else _lines(checked[-1]))
    if not checked:
        for each in refused[:-1]:
            warn(str(each), "error")
        raise refused[-1] if refused else ValueError(f"no capsules in {', '.join(map(str, paths))}")

    is_ok = not refused and not any(each.findings for each in checked)
    is_one_file = len(paths) == 1 and not paths[0].is_dir()
    if as_json and is_one_file:
        say_json(checked[0].json())
    elif as_json:
        capsules = [{"path": str(each.path), **each.json()} for each in checked]
        say_json({"ok": is_ok, "capsules": capsules, "skipped": list(map(str, refused))})
    else:
        for each in refused:
            warn(str(each), "error")
        say(_ending(checked, len(refused), is_one_file))
    sys.exit(0 if is_ok else FINDING)


def _check(path: Path, context: RedactionContext) -> _Checked:
    capsule = read_capsule(path, to_search=True)
    found = [
        *(ReviewFinding(name, "extra", "the manifest does not cover it") for name in capsule.stray),
        *integrity_findings(capsule.entries),
        *secret_findings(capsule.entries, context),
    ]
    findings = [evolve(each, entry=redact_text(each.entry, context)) for each in found]
    return _Checked(path, findings, has_digests(capsule.entries))


def _lines(checked: _Checked) -> Iterator[str]:
    name, findings = one_line(str(checked.path)), checked.findings
    if findings:
        yield click.style(f"{counted(len(findings), 'finding')} in {name}", fg="red", bold=True)
        yield from (f"  {row}" for row in table((f.problem, f.entry, f.detail) for f in findings))
    else:
        yield click.style(f"No findings in {name}", fg="green", bold=True)
    if not checked.is_sealed:
        yield "  It has no digests, so only the names of its entries were compared."


def _ending(checked: list[_Checked], unread: int, is_one_file: bool) -> Iterator[str]:
    failed = sum(bool(each.findings) for each in checked)
    if not is_one_file:
        total = f"{counted(len(checked), 'capsule')} checked, {failed} with findings"
        yield click.style(total + (f"; {unread} could not be read." if unread else "."), bold=True)
    if failed:
        yield "`dsh-lifeline redact ZIP --out NEW` writes a clean copy."
    else:
        yield "No scan knows every secret, so read `dsh-lifeline show ZIP --full` before sharing."
