import sys
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

import click

from ...core.capsule.file_name import iso_time
from ...core.log_limits import MAX_REPLAYED_FAILURES
from ...core.printable import one_line
from ...core.retry.replay import EVENT_TYPES, Recorded, ReplayedDecision, recorded_failures, replay
from ...core.settings import RetrySettings
from ...core.wording import counted, duration
from ..dsh.logs.discovery import find_logs
from ..dsh.logs.problems import Problem, Report
from ..dsh.logs.reader import read_logs
from ..reports.reader import is_capsule, read_report
from ..reports.retries import recorded_in
from ..reports.text import clock_time, table
from .config_file import config_option, load_settings
from .output import exit_code, json_option, print_problems, problems_json, say, say_json
from .progress import byte_progress


@click.command("replay")
@click.argument("path", metavar="LOG-or-ZIP", type=click.Path(path_type=Path))
@config_option
@json_option
def command(path: Path, config: Path | None, as_json: bool) -> None:
    """It reads a capsule, or anything that `pack` reads, and sends no request."""
    settings = load_settings(RetrySettings, config)
    problems: list[Problem] = []
    read = _from_capsule if is_capsule(path) else _from_logs
    sessions, room = [], MAX_REPLAYED_FAILURES
    for session_id, found in read(path, problems.append):
        failures = list(islice(found, room + 1))
        if (room := room - len(failures)) < 0:
            raise ValueError(f"{path}: it has over {MAX_REPLAYED_FAILURES:,} failed requests")
        sessions.append((session_id, list(replay(failures, settings))))
    if as_json:
        decisions = [_decision_json(id, each) for id, found in sessions for each in found]
        say_json({"decisions": decisions, "problems": problems_json(problems)})
    else:
        print_problems(problems)
        say(_lines(sessions))
    sys.exit(exit_code(problems, any_read=bool(sessions)))


def _from_capsule(path: Path, report: Report) -> Iterator[tuple[str, Iterator[Recorded]]]:
    capsule = read_report(path)
    if omitted := capsule.retries.omitted:
        message = f"{omitted} attempts are not in the capsule; replay the log for exact budgets"
        report(Problem(str(path), message, is_error=False))
    yield capsule.failure.session_id, recorded_in(capsule)


def _from_logs(path: Path, report: Report) -> Iterator[tuple[str, Iterator[Recorded]]]:
    files = find_logs([path], report)
    with byte_progress("Reading", sum(file.size for file in files)) as advance:
        for log in read_logs(files, report, advance):
            events = (
                fields
                for event, fields in log.rows
                if event.type in EVENT_TYPES and event.seq >= log.inherited
            )
            yield log.session_id, recorded_failures(events)


def _decision_json(session_id: str, decision: ReplayedDecision) -> dict[str, object]:
    recorded = decision.recorded
    return {
        "sessionId": session_id,
        "time": recorded.time,
        "turn": recorded.turn,
        "step": recorded.step,
        "code": recorded.failure.code,
        "status": recorded.failure.status,
        "recordedWaitMs": recorded.wait_ms,
        "action": decision.action,
        "waitMs": decision.wait_ms,
        "reason": decision.reason,
        "differs": decision.differs,
    }


def _lines(sessions: list[tuple[str, list[ReplayedDecision]]]) -> Iterator[str]:
    for session_id, decisions in sessions:
        for (turn, step), group in groupby(decisions, lambda d: (d.recorded.turn, d.recorded.step)):
            chain = list(group)
            place = f"turn {turn}" if step is None else f"turn {turn}, step {step}"
            day = iso_time(chain[0].recorded.time)[:10]
            yield click.style(f"Session {one_line(session_id)}, {place}, {day}", bold=True)
            header, *rows = table([("UTC", "FAILURE", "WAS", "WOULD", "WHY"), *map(_row, chain)])
            yield click.style(f"  {header}", dim=True)
            for decision, row in zip(chain, rows, strict=True):
                yield click.style(f"* {row}", fg="yellow") if decision.differs else f"  {row}"
            yield ""
    if sessions:
        every = [decision for _, decisions in sessions for decision in decisions]
        changed = sum(decision.differs for decision in every)
        marked = " (*)" if changed else ""
        total = counted(len(every), "failed model request")
        yield f"{total}; {changed} would go otherwise{marked}." if every else f"{total}."


def _row(decision: ReplayedDecision) -> tuple[str, ...]:
    recorded, failure = decision.recorded, decision.recorded.failure
    verb = "fall back" if decision.action == "fall-back" else "retry"
    return (
        clock_time(recorded.time),
        f"{failure.code} {failure.status or ''}",
        _action(recorded.wait_ms),
        "not happen" if decision.action == "not-reached" else _action(decision.wait_ms, verb),
        decision.reason,
    )


def _action(wait_ms: int | None, verb: str = "retry") -> str:
    return "give up" if wait_ms is None else f"{verb} in {duration(wait_ms)}"
