"""`list` on 10,000 capsules, against a loop that only reads their manifests.

Run: PYTHONPATH=tests python tests/benchmarks/bench_list.py
Both sides are whole processes, start-up included.
"""

import json
import os
import random
import tempfile
from pathlib import Path

from benchmarks.bench_command_line import COMMAND, coding_turn, ours, plain, run, source_text
from benchmarks.measure import interleaved, report

from support.harness import entries_of
from support.repos import make_repo
from support.session_logs import Log
from support.stored_capsules import write_zip

CAPSULES, FOLDERS, DISTINCT = 10_000, 100, 200
MANIFESTS_LOOP = """
import json, pathlib, sys, zipfile
for path in pathlib.Path(sys.argv[1]).rglob("*.zip"):
    with zipfile.ZipFile(path) as archive:
        json.loads(archive.read("manifest.json"))
"""


def distinct_capsules(folder):
    """Each has a whole timeline, and one of twenty causes."""
    log, chance, text = (
        Log(make_repo(folder / "workspace", {"a": ""})),
        random.Random(3),
        source_text(),
    )
    for number in range(DISTINCT):
        coding_turn(log, chance, text)
        message, tool = f'cannot read "src/{number}.py": not found', f"tool_{number % 20}"
        log.start().tool(message, "FS_NOT_FOUND", name=tool).end()
    run(*COMMAND, "pack", log.write(folder), "--out", folder / "distinct")
    return sorted((folder / "distinct").glob("*.zip"))


def without_fingerprint(capsule):
    """As 0.1.0 wrote it."""
    entries = entries_of(capsule)
    manifest = json.loads(entries["manifest.json"])
    del manifest["fingerprint"]
    return write_zip(capsule.with_suffix(".old"), entries | {"manifest.json": manifest})


def spread(capsules, folder):
    for number in range(CAPSULES):
        capsule, subfolder = capsules[number % len(capsules)], folder / str(number % FOLDERS)
        subfolder.mkdir(parents=True, exist_ok=True)
        os.link(capsule, subfolder / f"{number}{capsule.stem}.zip")
    return folder


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        capsules = distinct_capsules(folder)
        new = spread(capsules, folder / "new")
        old = spread(list(map(without_fingerprint, capsules)), folder / "old")
        assert run(*COMMAND, "list", new).startswith(b"10000 capsules of 20 causes")
        timed = {
            "list": (ours("list", new), 2),
            "list, capsules of 0.1.0": (ours("list", old), 2),
            "list --html": (ours("list", new, "--html", folder / "page.html"), None),
        }
        actions = (action for action, _ in timed.values())
        loop, *taken = interleaved(plain(MANIFESTS_LOOP, new), *actions, rounds=3)
        for (name, (_, budget)), seconds in zip(timed.items(), taken, strict=True):
            detail = f"{seconds:.2f} s against {loop:.2f} s"
            report(
                f"{name} / reading 10,000 manifests", seconds / loop, at_most=budget, detail=detail
            )


if __name__ == "__main__":
    main()
