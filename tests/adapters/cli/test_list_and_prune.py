import shutil
import time

import pytest

from support.command_line import packed, refusal, run, run_json
from support.session_logs import Log
from support.stored_capsules import FORMAT_1, original_capsule, write_zip

DAY_MS = 86_400_000


def test_repeats_are_grouped_and_counted_newest_first(tmp_path, monkeypatch):
    log = Log(tmp_path).start().tool("timed out after 31 ms, id 8bcf3d73-991b", "TIMEOUT")
    log.tool("status 404", "HTTP").tool("status 500", "HTTP")
    log.tool("timed out after 4700 ms, id 074a4119-4ea4", "TIMEOUT").end()
    capsules = packed(log.write(tmp_path))
    monkeypatch.chdir(tmp_path)
    groups = run_json("list")["groups"]
    assert [(g["code"], g["count"]) for g in groups] == [("TIMEOUT", 2), ("HTTP", 1), ("HTTP", 1)]
    shown = run("list").stdout
    assert shown.endswith("4 capsules of 3 distinct failures.\n")
    assert [capsule.name in shown for capsule in capsules] == [False, True, True, True]
    assert capsules[0].name in run("list", "--all").stdout


def test_originals_are_listed_and_other_zips_are_named(tmp_path):
    original_capsule(tmp_path / "a.zip", time="2026-08-14T16:20:31.5+08:00")
    original_capsule(tmp_path / "b.zip", time=None, summary=None, error="\x1b[2Jwiped")
    write_zip(tmp_path / "c.zip", {"readme": "text"})
    result = run("list", tmp_path)
    assert result.stdout.count("2026-08-14 08:20:31") == 2
    assert r"\x1b[2Jwiped" in result.stdout
    assert "c.zip: not a capsule" in result.stderr


def test_only_the_default_folder_may_be_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("list").stdout.startswith("No capsules in")
    assert refusal("list", "gone").endswith("gone: No such file or directory")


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
