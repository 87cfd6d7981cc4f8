"""One session log: its header, and its events with the damaged ones reported and left out."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, nullcontext
from functools import partial
from itertools import groupby
from typing import Any
from zipfile import ZipFile

from attrs import frozen

from ....core.capsule.facts import RawEvent
from ....core.events import FRAGMENT_TYPES, ends_inherited
from ....core.json_codec import as_integer, as_object, as_text, loads_whole
from ....core.log_limits import MAX_DAMAGED_LINES, Allowance
from ...archives import ZIP_ERRORS, open_zip
from .discovery import LogFile
from .lines import read_lines
from .problems import Problem, Report, cause_of

NEWEST_FORMAT = 4

_TORN = "the log ends in the middle of a write; everything before this line was read"
_READ_ERRORS = (OSError, ValueError, *ZIP_ERRORS)

Row = tuple[RawEvent, Mapping[str, Any]]
"""An event as it was written, and parsed."""
_Read = Callable[[Callable[[int], None]], Generator[bytes, None, None]]
"""Gives a log's lines from the start, and tells its argument the size of each piece read."""


@frozen
class SessionLog:
    """`rows` can be read once, and has no fragments. Events below `inherited` came from a fork."""

    name: str
    header: Mapping[str, Any]
    inherited: int
    rows: Iterator[Row]

    @property
    def session_id(self) -> str:
        return str(self.header["id"])


def read_logs(
    files: list[LogFile], report: Report, on_read: Callable[[int], None] = lambda size: None
) -> Iterator[SessionLog]:
    """Each log is open until the next is asked for. One that cannot be read is reported."""
    unrelated: list[Problem] = []
    for file, read in _readers(files, report):
        try:
            with closing(read(on_read)) as lines:
                header, rows = _parsed(file.name, lines, report)
                if (as_integer(header.get("version")) or 0) > NEWEST_FORMAT:
                    message = f"format {header['version']} is read as format {NEWEST_FORMAT}"
                    report(Problem(file.name, message, is_error=False))
                yield SessionLog(file.name, header, _inherited(header, read), rows)
        except _READ_ERRORS as error:
            problem = Problem(file.name, cause_of(error) or "it ends before its header does")
            if file.guess and isinstance(error, _NoHeaderError):
                unrelated.append(problem)
            else:
                report(problem)
    if files and len(unrelated) == len(files):  # or nothing would say why no log was read
        report(unrelated[0])


class _NoHeaderError(ValueError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"not a DSH session log: {cause}")


def _readers(files: list[LogFile], report: Report) -> Iterator[tuple[LogFile, _Read]]:
    """A ZIP is opened once for all its logs, and given up when they have spent its allowance."""
    for path, group in groupby(files, lambda file: file.path):
        logs = list(group)
        try:
            allowance = Allowance(path.stat().st_size)
            with open_zip(path) if logs[0].member else nullcontext() as archive:
                for log in logs:
                    allowance.check()
                    yield log, partial(_lines, log, archive, allowance)
        except _READ_ERRORS as error:
            report(Problem(str(path), cause_of(error)))


def _lines(
    log: LogFile, archive: ZipFile | None, allowance: Allowance, on_read: Callable[[int], None]
) -> Generator[bytes, None, None]:
    with archive.open(log.member) if archive and log.member else log.path.open("rb") as file:
        yield from read_lines(file, allowance, on_read)


def _parsed(
    name: str, lines: Iterator[bytes], report: Report
) -> tuple[Mapping[str, Any], Iterator[Row]]:
    numbered = enumerate(lines, 1)
    number, first = next((each for each in numbered if not each[1].isspace()), (0, b""))
    return _header(number, first), _rows(name, number, numbered, report)


def _header(number: int, line: bytes) -> Mapping[str, Any]:
    if not line:
        raise _NoHeaderError("it is empty")
    try:
        header = as_object(loads_whole(line))
    except ValueError:
        raise _NoHeaderError(f"line {number} is not one JSON value in UTF-8") from None
    if header.get("type") != "session" or not as_text(header.get("id")):
        raise _NoHeaderError(f'line {number} needs "type": "session" and an "id"')
    return {key: value for key, value in header.items() if key != "type"}


def _rows(
    name: str, number: int, lines: Iterator[tuple[int, bytes]], report: Report
) -> Iterator[Row]:
    damaged = 0
    try:
        for number, line in lines:
            try:
                row = _row(line)
            except ValueError as error:
                is_whole = line.endswith(b"\n")
                report(Problem(name, str(error) if is_whole else _TORN, number, is_whole))
                if (damaged := damaged + 1) == MAX_DAMAGED_LINES:
                    raise ValueError(f"{damaged} lines are damaged") from None
            else:
                if row:
                    yield row
    except EOFError:
        report(Problem(name, _TORN, number + 1, is_error=False))
    except _READ_ERRORS as error:
        report(Problem(name, f"{cause_of(error)}; the rest was not read", number + 1))


def _row(line: bytes) -> Row | None:
    """None for a blank line or a fragment. Raises `ValueError` for a damaged line."""
    if line.isspace():
        return None
    try:
        fields = as_object(loads_whole(line))
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON at column {error.pos + 1}") from None
    kind, seq = as_text(fields.get("type")), as_integer(fields.get("seq"))
    if kind in FRAGMENT_TYPES:
        return None
    if kind is None or seq is None:
        raise ValueError("not an event: it needs a string `type` and an integer `seq`")
    return RawEvent(seq, kind, line), fields


def _inherited(header: Mapping[str, Any], read: _Read) -> int:
    """Formats 0 and 1 say it in the header. Later ones mark it, once for each fork in the line."""
    if header.get("isSeeded") is not True or "seedLength" in header:
        return as_integer(header.get("seedLength")) or 0
    cut, end = None, 0
    with closing(read(lambda size: None)) as lines:
        _, rows = _parsed("", lines, lambda problem: None)
        for event, fields in rows:
            end = event.seq + 1
            if ends_inherited(fields):
                cut = event.seq
    return end if cut is None else cut
