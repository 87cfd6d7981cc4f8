import math
from collections.abc import Iterator
from pathlib import Path

import click

from ...core.capsule.triggers import Kind
from ...core.printable import one_line
from ..reports.causes import Cause, Total, cause_json
from ..reports.folder import capsule_files, read_all, without_copies
from ..reports.reader import CapsuleError
from ..reports.text import time_span, wrapped
from .capsule_filter import CapsuleFilter, sessions_meant
from .capsule_folder import DEFAULT_FOLDER, is_there
from .output import json_option, say, say_json, terminal_columns, warn
from .page_file import html_option, write_page
from .times import time_range

_MARGIN = " " * 7


@click.command("list")
@click.argument("folders", metavar="[DIR]...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--since", metavar="TIME", help="An age such as 12h, or a date or time in UTC.")
@click.option("--until", metavar="TIME", help="Likewise.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice([kind.value for kind in Kind]))
@click.option("--code", "codes", multiple=True, help="An error's code or class.")
@click.option("--session", "sessions", multiple=True, help="A session's id, or its start.")
@click.option("--all", "every", is_flag=True, help="Name every capsule, not only each latest.")
@html_option("Write one self-contained page: causes, a chart, time lost and examples.")
@json_option
def command(
    folders: tuple[Path, ...],
    since: str | None,
    until: str | None,
    kinds: tuple[str, ...],
    codes: tuple[str, ...],
    sessions: tuple[str, ...],
    every: bool,
    html: Path | None,
    as_json: bool,
) -> None:
    """DIR is .dsh/failure-capsules unless given. Its subfolders are searched too."""
    start = time_range("--since", since)[0] if since else -math.inf
    end = time_range("--until", until)[1] if until else math.inf
    folders = folders or (DEFAULT_FOLDER,)
    refused: list[CapsuleError] = []
    files = read_all(capsule_files(filter(is_there, folders), refused), refused)
    found = without_copies(files)
    copies = len(files) - len(found)
    wanted = CapsuleFilter(start, end, kinds, codes, sessions_meant(sessions, found))
    total = Total(list(filter(wanted.admits, found)))
    if html:
        from ..reports.night import night_page  # the template library is slow to load

        write_page(html, night_page(total, str(wanted), len(refused)))
    if as_json:
        groups, skipped = list(map(cause_json, total.causes)), list(map(str, refused))
        counts = {"count": len(total.capsules), "copies": copies}
        say_json({**counts, "groups": groups, "skipped": skipped})
        return
    for error in refused:
        warn(str(error))
    if copies:
        warn(f"not counted, as copies of other capsules: {copies}")
    if html:
        say([f"Wrote {one_line(str(html))}: {total.headline}."])
    elif total.capsules:
        say(_lines(total, every))
    elif found:
        say([one_line(f"None of the {len(found)} capsules fits: {wanted}.")])
    else:
        say([one_line(f"No capsules in {', '.join(map(str, folders))}.")])


def _lines(total: Total, every: bool) -> Iterator[str]:
    columns = terminal_columns()
    yield click.style(f"{total.headline}.", bold=True)
    yield f"{time_span(total.first, total.last)} UTC"
    for cause in total.causes:
        yield ""
        yield from _cause(cause, columns and columns - len(_MARGIN))
        for capsule in cause.capsules if every else cause.capsules[:1]:
            yield click.style(_MARGIN + one_line(str(capsule.path)), dim=True)


def _cause(cause: Cause, width: int | None) -> Iterator[str]:
    """Wrapped, not cut: two causes may differ only at the end."""
    label, *more = wrapped(one_line(cause.label), width)
    yield click.style(f"{len(cause.capsules):>5}  {label}", bold=True)
    yield from (click.style(_MARGIN + row, bold=True) for row in more)
    for line in (cause.line, f"{time_span(cause.first, cause.last)}, {cause.sessions_note}"):
        yield from (_MARGIN + row for row in wrapped(one_line(line), width))
