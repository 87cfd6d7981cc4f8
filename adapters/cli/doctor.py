import sys
from pathlib import Path

import click
from attrs import asdict

from ...core.printable import one_line
from ...core.settings import RetrySettings
from ..dsh.doctor.checks import examine, nothing_installed, profiles_with_plugin
from ..dsh.doctor.finding import CheckResult
from ..dsh.doctor.store import check_store
from ..dsh.profile import Profile, default_home
from .output import FINDING, json_option, say_json
from .profile_options import home_option

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command("doctor")
@click.option("--profile", metavar="P", help="[default: every profile that has the plugin]")
@home_option
@json_option
def command(profile: str | None, dsh_home: Path | None, as_json: bool) -> None:
    """Git and the output folder are checked for a session in the current folder.

    It changes nothing. The exit status is 1 if it finds a problem.
    """
    home = default_home(dsh_home)
    profiles = profiles_with_plugin(home) if profile is None else [Profile.locate(profile, home)]
    reports: dict[str | None, list[CheckResult]] = {
        each.name: examine(each, Path.cwd()) for each in profiles
    } or {None: [nothing_installed(home), *check_store(RetrySettings(), Path.cwd())]}
    problems = sum(each.status == "problem" for report in reports.values() for each in report)
    if as_json:
        findings = [{"profile": name, **asdict(each)} for name in reports for each in reports[name]]
        say_json({"ok": not problems, "findings": findings})
    else:
        for name, report in reports.items():
            _print(name, report)
        click.echo({0: "No problems.", 1: "1 problem."}.get(problems, f"{problems} problems."))
    sys.exit(FINDING if problems else 0)


def _print(profile: str | None, findings: list[CheckResult]) -> None:
    if profile:
        click.secho(f"Profile {one_line(profile)}", bold=True)
    for finding in findings:
        status = click.style(f"{finding.status:8}", fg=_COLOURS[finding.status])
        click.echo(f"  {status} {finding.check:10} {one_line(finding.detail)}")
        if finding.fix:
            click.echo(f"  {'':19} {one_line(finding.fix)}")
    click.echo()
