import json
import re
import sys
from pathlib import Path

import click

from .schemas import all_schemas
from .tables import all_blocks

_BLOCK = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end generated -->)", re.DOTALL)


def generated_files(docs: Path) -> dict[Path, str]:
    """What each file should hold. A page keeps all that is outside its marked blocks."""
    files = {
        docs / "spec/schemas" / f"{name}.schema.json": json.dumps(schema, indent=2) + "\n"
        for name, schema in all_schemas().items()
    }
    blocks = all_blocks()
    for page in [docs / "settings.md", *sorted(docs.glob("spec/*.md"))]:
        files[page] = _BLOCK.sub(lambda m: f"{m[1]}{blocks.pop(m[2])}\n{m[3]}", _read(page))
    if blocks:
        raise click.ClickException(f"no page has a place for {', '.join(blocks)}")
    return files


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""


@click.command()
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is stale.")
@click.argument("docs", type=click.Path(path_type=Path), default=Path(__file__).parents[1])
def main(check: bool, docs: Path) -> None:
    stale = {path: text for path, text in generated_files(docs).items() if text != _read(path)}
    for path, text in stale.items():
        click.echo(f"{'stale' if check else 'wrote'}: {path.relative_to(docs).as_posix()}")
        if not check:
            path.write_text(text, encoding="utf-8", newline="\n")
    if check and stale:
        sys.exit("Run `python -m docs.generate`.")


main()
