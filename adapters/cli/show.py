from pathlib import Path

import click

from ...core.printable import one_line
from ..reports.json_view import report_json
from ..reports.markdown import bug_report
from ..reports.reader import read_report
from ..reports.terminal import terminal_lines
from .output import json_option, say, say_json, terminal_columns
from .page_file import html_option, write_page


@click.command("show")
@click.argument("path", metavar="ZIP", type=click.Path(path_type=Path))
@click.option("--full", is_flag=True, help="Also print every entry, whole.")
@click.option("--markdown", is_flag=True, help="Print a bug report to paste into a tracker.")
@html_option("Write one self-contained page that holds all of the capsule.")
@json_option
def command(path: Path, full: bool, markdown: bool, html: Path | None, as_json: bool) -> None:
    if full + markdown + as_json > 1:
        raise ValueError("choose one of --full, --markdown and --json")
    report = read_report(path)
    if html:
        from ..reports.page import html_page  # the template library is slow to load

        write_page(html, html_page(report))
    if as_json:
        say_json(report_json(report))
    elif markdown:
        say([bug_report(report).removesuffix("\n")])
    elif html and not full:
        say([f"Wrote {one_line(str(html))}"])
    else:
        say(terminal_lines(report, terminal_columns(), full=full))
