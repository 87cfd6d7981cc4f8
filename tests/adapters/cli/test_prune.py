import shutil
import time

import pytest

from support.command_line import refusal, run, run_json
from support.stored_capsules import FORMAT_1, original_capsule, write_zip

DAY_MS = 86_400_000


@pytest.fixture
def folder(tmp_path):
    """Capsules of 1, 10 and 40 days, among things that only look like capsules."""
    folder = tmp_path / "capsules"
    (folder / "sub").mkdir(parents=True)
    for days in (1, 10, 40):
        original_capsule(folder / f"{days}.zip", time=time.time() * 1000 - days * DAY_MS)
    name = "2020-01-01T00-00-00-000Z_s1_tool-error_event-{}.zip"
    (folder / name.format(1)).write_text("not a ZIP")
    write_zip(folder / name.format(2), {"manifest.json": {"schemaVersion": 1, "name": "app"}})
    (folder / name.format(3)).symlink_to(shutil.copy(FORMAT_1, tmp_path))
    shutil.copy(FORMAT_1, folder / "sub")
    return folder


@pytest.mark.parametrize(
    ("options", "days"),
    [
        ("--older-than 30d", [40]),
        ("--older-than 1w", [10, 40]),
        ("--keep 1", [10, 40]),
        ("--keep 0", [1, 10, 40]),
        ("--keep 2 --older-than 12h", [40]),
        ("--keep 5", []),
    ],
)
def test_prune_deletes_only_the_capsules_asked_for(folder, options, days):
    before, doomed = set(folder.parent.rglob("*")), [folder / f"{n}.zip" for n in days]
    planned = run_json("prune", folder, *options.split(), "--dry-run")
    assert planned["deleted"] == list(map(str, doomed))
    assert set(folder.parent.rglob("*")) == before
    assert run("prune", folder, *options.split()).stdout.endswith(f"leaving {3 - len(days)}.\n")
    assert set(folder.parent.rglob("*")) == before - set(doomed)


def test_prune_needs_a_rule_with_a_unit(folder):
    assert "--older-than AGE or --keep N" in refusal("prune", folder)
    assert "got '30'" in refusal("prune", folder, "--older-than", "30")


def test_a_bad_option_gets_one_line():
    assert "--keep" in refusal("prune", "--keep", "many")
