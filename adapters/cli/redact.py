import codecs
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click
from attrs import field, frozen

from ...core.capsule.archive import zip_entries
from ...core.capsule.minimal import minimal_entries
from ...core.capsule.review import clean_again, integrity_findings
from ...core.capsule.triggers import Kind
from ...core.printable import one_line
from ...core.redaction import RedactionContext, Removal, redact_documents, redact_text
from ..archives import ZIP_MAGIC, ZSTD_MAGIC
from ..filesystem import LocalFileSystem
from ..reports.reader import CapsuleError, read_capsule, read_report
from ..reports.text import table
from .output import json_option, say, say_json, warn
from .output_file import OutputFile
from .redaction_options import redaction_options

MAX_TEXT_BYTES = 512 * 2**20

# No rule could see a secret in these, and copying them through would look like success.
_COMPRESSED = (ZSTD_MAGIC, b"\x1f\x8b")


@frozen
class _Result:
    content: bytes
    counts: Counter[str] = field(factory=Counter)
    removals: tuple[Removal, ...] = ()


@click.command("redact")
@click.argument("path", metavar="[FILE]", type=click.Path(allow_dash=True), default="-")
@click.option(
    "--out",
    type=OutputFile(),
    metavar="NEW",
    help="A file to create. A capsule needs one; text goes to standard output without it.",
)
@click.option(
    "--minimal",
    is_flag=True,
    help="Keep only a capsule's structure: no prompt, output, argument, message or diff.",
)
@click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The encoding of the text, such as gbk or utf-16. The output has the same.",
)
@click.option(
    "--explain",
    is_flag=True,
    help="List the line, rule and reason of each removal, in place of printing the text.",
)
@redaction_options
@json_option
def command(
    path: str,
    out: Path | None,
    minimal: bool,
    encoding: str,
    explain: bool,
    context: RedactionContext,
    as_json: bool,
) -> None:
    """FILE is text or a capsule. Without it, text comes from standard input."""
    if as_json and not out and not explain:
        raise ValueError("--json needs --out, since the text itself goes to standard output")
    if minimal and explain:
        raise ValueError("--explain does not go with --minimal, which keeps no text at all")
    with click.open_file(path, "rb") as file:
        start = file.read(len(ZIP_MAGIC))
        text = None if start == ZIP_MAGIC else start + file.read(MAX_TEXT_BYTES)
    if minimal and (text is not None or not out or path == "-"):
        raise ValueError(
            "--minimal is for a capsule: `dsh-lifeline redact ZIP --minimal --out NEW`"
        )
    if minimal:
        result = _Result(_minimal_capsule(Path(path), context))
    elif text is not None:
        result = _clean_text("standard input" if path == "-" else path, text, encoding, context)
    elif (out or explain) and path != "-":
        result = _clean_capsule(Path(path), context)
    else:
        raise ValueError("to clean a capsule, run `dsh-lifeline redact ZIP --out NEW`")

    if out and not LocalFileSystem().publish(out, result.content):
        raise ValueError(f"{out} exists already")
    rows = _explanation(result, context) if explain else []
    if as_json:
        summary = {"total": result.counts.total(), "byRule": dict(result.counts)}
        say_json({"out": out and str(out), **summary, **({"removals": rows} if explain else {})})
    elif out or explain:
        say([*table(map(_cells, rows)), _summary(result, out, minimal)])
    elif sys.stdout.isatty():  # a terminal has an encoding of its own
        click.echo(result.content.decode(encoding), nl=False)
    else:
        click.echo(result.content, nl=False)


def _explanation(result: _Result, context: RedactionContext) -> list[dict[str, Any]]:
    """An entry's name may hold a secret too."""
    names = {name: redact_text(name, context) for name in {r.document for r in result.removals}}
    return [
        {
            "entry": names[removal.document] or None,
            "line": removal.line,
            "placeholder": removal.placeholder,
            "rule": removal.rule_id,
            "reason": removal.reason,
        }
        for removal in sorted(result.removals, key=lambda each: (each.document, each.line))
    ]


def _cells(row: dict[str, Any]) -> tuple[str, ...]:
    place = f"{one_line(row['entry'])}:{row['line']}" if row["entry"] else f"line {row['line']}"
    return place, row["placeholder"], row["rule"], row["reason"]


def _summary(result: _Result, out: Path | None, minimal: bool) -> str:
    counts = ", ".join(f"{rule} {count}" for rule, count in sorted(result.counts.items()))
    if not out:
        return f"Would remove: {counts or 'nothing'}."
    if minimal:
        return f"Wrote {one_line(str(out))}, with structure only."
    return f"Wrote {one_line(str(out))}. Removed: {counts or 'nothing more'}."


def _clean_text(name: str, content: bytes, encoding: str, context: RedactionContext) -> _Result:
    if len(content) > MAX_TEXT_BYTES:
        raise ValueError(f"{name} is larger than {MAX_TEXT_BYTES // 2**20} MiB; split it first")
    if content.startswith(_COMPRESSED):
        raise ValueError(f"{name} is compressed; unpack it first")
    text = _decoded(name, content, encoding).encode(errors="surrogatepass")
    mark = codecs.BOM_UTF8 if text.startswith(codecs.BOM_UTF8) else b""
    redacted = redact_documents({"": text.removeprefix(mark)}, context)
    cleaned = (mark + redacted.documents[""]).decode(errors="surrogatepass")
    return _Result(cleaned.encode(encoding), Counter(redacted.by_rule), redacted.removals)


def _decoded(name: str, content: bytes, encoding: str) -> str:
    advice = "name its encoding, as in --encoding gbk or --encoding utf-16"
    try:
        text = content.decode(encoding)
    except LookupError:
        raise ValueError(f"--encoding: {one_line(encoding)} is not a text encoding") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{name} is not {encoding} text (see line {line}); {advice}") from None
    # ASCII in UTF-16 is valid UTF-8, with a NUL beside each character.
    if "\0" * 4 in (text[:8:2], text[1:8:2]):
        raise ValueError(f"{name} is not {encoding} text (every other byte is NUL); {advice}")
    return text


def _minimal_capsule(path: Path, context: RedactionContext) -> bytes:
    report = read_report(path)
    if report.failure.kind not in list(Kind):
        raise CapsuleError(path, "its kind of failure is unknown; update dsh-lifeline")
    return zip_entries(minimal_entries(report, context))


def _clean_capsule(path: Path, context: RedactionContext) -> _Result:
    entries = read_capsule(path, to_search=True).entries
    cleaned = clean_again(entries, context)
    # The copy gets new digests, so this is the last chance to hear of a change.
    for finding in integrity_findings(entries):
        is_dropped = finding.entry in entries and finding.entry not in cleaned.entries
        fate = ", so it is left out" if is_dropped else ""
        warn(f"{redact_text(finding.entry, context)}: {finding.detail}{fate}")
    counts = sum(map(Counter, cleaned.removed.values()), Counter[str]())
    return _Result(zip_entries(cleaned.entries), counts, cleaned.removals)
