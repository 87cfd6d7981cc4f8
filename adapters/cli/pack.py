import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from ...core.capsule.outcomes import Outcome, Status, WarningDeduplicator
from ...core.printable import one_line
from ...core.settings import CapsuleSettings
from ...core.wording import counted
from ..dsh.logs.discovery import find_logs
from ..dsh.logs.packing import pack_logs
from ..dsh.logs.problems import Problem
from ..dsh.logs.reader import SessionLog, read_logs
from ..dsh.stored_credentials import secrets_behind
from ..wiring import capsule_writer
from .config_file import config_option, load_settings
from .output import exit_code, json_option, print_problems, problems_json, say, say_json
from .progress import byte_progress


@click.command("pack")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the capsules go.  [default: outputDir in each session's folder]",
)
@config_option
@json_option
def command(paths: tuple[Path, ...], out: Path | None, config: Path | None, as_json: bool) -> None:
    """PATH is a session log, an export ZIP, a folder or a DSH home.

    A failure that has a capsule already gets no second one.
    """
    settings = load_settings(CapsuleSettings, config)
    if out:
        settings = evolve(settings, output_dir=str(out.absolute()))
    problems: list[Problem] = []
    capsules: list[dict[str, Any]] = []
    read: list[str] = []
    repeats = WarningDeduplicator()

    def noted(logs: Iterator[SessionLog]) -> Iterator[SessionLog]:
        for log in logs:
            read.append(log.name)
            yield log

    def done(outcome: Outcome) -> None:
        capsules.append(_capsule_json(outcome, read[-1]))
        if warning := repeats.warning_for(outcome):
            problems.append(Problem(read[-1], warning, is_error=outcome.path is None))

    files = find_logs(paths, problems.append)
    secrets = secrets_behind(file.path for file in files)
    new_writer = partial(capsule_writer, secrets=secrets, live=False)
    with byte_progress("Packing", sum(file.size for file in files)) as advance:
        logs = noted(read_logs(files, problems.append, advance))
        pack_logs(logs, new_writer, settings, done, problems.append)

    if as_json:
        say_json({"logs": read, "capsules": capsules, "problems": problems_json(problems)})
    else:
        print_problems(problems)
        say(_lines(capsules, len(read), is_whole=not any(each.is_error for each in problems)))
    sys.exit(exit_code(problems, any_read=bool(read)))


def _capsule_json(outcome: Outcome, log: str) -> dict[str, Any]:
    return {
        "status": outcome.status.value,
        "path": outcome.path and str(outcome.path),
        "log": log,
        "sessionId": outcome.trigger.session_id,
        "kind": outcome.trigger.kind.value,
        "eventSeq": outcome.trigger.event_seq,
        "summary": outcome.summary or None,
    }


def _lines(capsules: list[dict[str, Any]], logs: int, *, is_whole: bool) -> Iterator[str]:
    for capsule in capsules:
        if capsule["status"] == Status.WRITTEN:
            yield one_line(capsule["path"])
            yield click.style(f"  {one_line(capsule['summary'])}", dim=True)
    if logs:
        counts = Counter(capsule["status"] for capsule in capsules)
        words = {Status.EXISTED: "already there"}
        parts = ", ".join(f"{counts[s]} {words.get(s, s)}" for s in Status if counts[s])
        total = f"{counted(len(capsules), 'failure')} in {counted(logs, 'log')}"
        if not is_whole:
            yield click.style("Failures may have been missed: see the errors above.", fg="red")
        yield click.style(f"{total}: {parts}." if parts else f"{total}.", bold=True)
