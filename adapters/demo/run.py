"""The demo's two acts. Only the provider's answers are scripted."""

import json
import secrets
from pathlib import Path
from typing import Any

import click

from ...core.capsule.entries import REDACTION_REPORT
from ...core.printable import one_line
from ...core.settings import CapsuleSettings
from ...core.version import NAME
from ..dsh.install.installer import install
from ..git.safety import find_git
from ..reports.reader import read_capsule
from ..shell import command_line
from .narrator import Narrator
from .provider import LoopbackProvider
from .replies import CallTool, HttpError, Reset, Say
from .scratch import QUICK_BUILT_IN_RETRY, commit_workspace, offline_environment


def run_demo(folder: Path) -> bool:
    """True when the agent recovered and its capsule is free of the planted secrets."""
    try:
        from deepseek_harness import DeepSeekHarness
    except ImportError:
        raise ValueError('the demo needs the `dsh` extra: pip install ".[dsh]"') from None
    if find_git() is None:
        raise ValueError("the demo needs git, which is not on the PATH")

    home, workspace = folder / "home", folder / "workspace"
    token, password = f"sk-{secrets.token_hex(16)}", secrets.token_urlsafe(12)
    commit_workspace(workspace, {"settings.py": 'DATABASE = "sqlite:///dev.db"\n'})
    edit = f'DATABASE = "postgres://app:{password}@db.example.com/app"\n'
    (workspace / "settings.py").write_text(edit, encoding="utf-8")
    patch = install("sdk", home) / "cordis.patch.yml"
    patch.write_text(json.dumps([QUICK_BUILT_IN_RETRY]), encoding="utf-8")
    narrator = Narrator()

    def notified(notification: Any) -> None:
        if notification.method == "session.event":
            narrator.narrate(notification.payload["event"])

    outage = HttpError(503), HttpError(503), Reset(), Say("The project is", cut=True)
    with (
        LoopbackProvider(*outage, Say("The project is one settings file.")) as provider,
        DeepSeekHarness(
            cwd=str(workspace),
            dsh_home=str(home),
            env=offline_environment(home, provider.url),
            shutdown_timeout_seconds=10,
        ) as harness,
    ):
        session = harness.start_session("demo")
        click.secho("1. The provider goes down in the middle of a turn", bold=True)
        first = session.run("Describe this project.", on_notification=notified)
        click.secho(
            "\n2. A tool fails, with a key in the prompt and a password in the diff", bold=True
        )
        provider.script += [CallTool("read", {"file_path": "deploy.yml"}), Say("It is missing.")]
        session.run(f"Deploy as deploy.yml says. My key is {token}", on_notification=notified)

    capsules = sorted((workspace / CapsuleSettings().output_dir).glob("*.zip"))
    if not capsules:
        click.secho("\nNo capsule was written.", fg="red")
    clean = [_report(capsule, [token, password]) for capsule in capsules]
    return first.finish_reason == "completed" and bool(clean) and all(clean)


def _report(capsule: Path, planted: list[str]) -> bool:
    entries = read_capsule(capsule).entries
    report = json.loads(entries[REDACTION_REPORT])
    leaks = sum(any(value.encode() in entry for entry in entries.values()) for value in planted)
    counts = ", ".join(f"{rule} {count}" for rule, count in report["byRule"].items())
    click.secho("\n3. The capsule", bold=True)
    click.echo(f"  {one_line(str(capsule))}")
    click.echo(f"  {len(entries)} entries, {report['total']} redactions: {counts}")
    click.echo(f"  Planted secrets left in it: {leaks} of {len(planted)}")
    click.echo(f"\nRead it with: {one_line(command_line(NAME, 'show', capsule))}")
    return not leaks
