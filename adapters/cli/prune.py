import sys
from pathlib import Path

import click

from ...core.printable import one_line
from ...core.wording import counted
from ..reports.folder import read_all, zip_files
from .capsule_folder import DEFAULT_FOLDER, is_there
from .group import describe
from .output import FINDING, json_option, say, say_json, warn
from .times import time_ago


@click.command("prune")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=DEFAULT_FOLDER)
@click.option("--older-than", metavar="AGE", help="Such as 90m, 12h, 30d or 2w.")
@click.option("--keep", type=click.IntRange(min=0), metavar="N", help="Keep the newest N.")
@click.option("--dry-run", is_flag=True, help="Only say what would be deleted.")
@json_option
def command(
    folder: Path, older_than: str | None, keep: int | None, dry_run: bool, as_json: bool
) -> None:
    """DIR is .dsh/failure-capsules unless given. With both options, a capsule must fail both.

    Age is that of the failure. Other files, links and subfolders are never touched.
    """
    if older_than is None and keep is None:
        raise ValueError("say what to delete with --older-than AGE or --keep N")
    before_ms = float("inf") if older_than is None else time_ago("--older-than", older_than)
    capsules = read_all(zip_files(folder), []) if is_there(folder) else []
    dated = [(each.path, each.time) for each in capsules if each.time is not None]
    deleted, failures, size = [], [], 0
    for path in [path for path, failed_ms in dated[keep:] if failed_ms < before_ms]:
        try:
            freed = path.lstat().st_size
            if not dry_run:
                path.unlink()
        except OSError as error:
            failures.append(describe(error))
        else:
            deleted.append(str(path))
            size += freed

    kept = len(capsules) - len(deleted)
    if as_json:
        outcome = {"deleted": deleted, "bytes": size, "kept": kept, "errors": failures}
        say_json({"dryRun": dry_run, **outcome})
    else:
        for failure in failures:
            warn(failure, "error")
        verb, count = "Would delete" if dry_run else "Deleted", counted(len(deleted), "capsule")
        say([*map(one_line, deleted), f"{verb} {count} ({size:,} bytes), leaving {kept}."])
    sys.exit(FINDING if failures else 0)
