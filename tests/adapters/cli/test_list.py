import json
import shutil
import time

import pytest

from dsh_lifeline.adapters.reports import reader
from dsh_lifeline.core.capsule.entries import MANIFEST
from support.command_line import in_terminal, packed, refusal, run, run_json
from support.harness import json_in
from support.session_logs import Log
from support.stored_capsules import FORMAT_1, changed, original_capsule, write_zip

HOUR_MS = 3_600_000


@pytest.fixture
def night(tmp_path):
    """Three agents, an hour apart from 08:20 on, each in a folder of its own."""
    for number, name in enumerate(["agent-1", "agent-10", "other"]):
        log = Log(tmp_path / name, name).add("a", after_ms=number * HOUR_MS).start()
        for path in (f"docs/{name}.md", "Makefile"):
            log.tool(f'cannot read "{path}": not found', "FS_NOT_FOUND", arguments={"path": path})
        log.end("error", code="AUTH", message="Bad key") if number else log.end()
        packed(log.write(tmp_path / name))
    return tmp_path


def counts(*arguments):
    return [(group["code"], group["count"]) for group in run_json("list", *arguments)["groups"]]


def test_subfolders_are_searched_and_the_largest_cause_comes_first(night):
    missing, refused = run_json("list", night, night / "other")["groups"]
    assert (missing["count"], missing["tool"], refused["count"]) == (6, "read", 2)
    assert sorted(missing["sessions"]) == ["agent-1", "agent-10", "other"]
    assert round((missing["last"] - missing["first"]) / HOUR_MS) == 2
    lines = run("list", night).stdout.splitlines()
    assert lines[:2] == [
        "8 capsules of 2 causes, in 3 sessions.",
        "2026-08-14 08:20:31 to 10:20:31 UTC",
    ]
    assert lines[3].startswith("    6  FS_NOT_FOUND · read")
    assert [run("list", night, *every).stdout.count(".zip") for every in ([], ["--all"])] == [2, 8]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--kind", "turn-error"], [("AUTH", 2)]),
        (["--code", "auth", "--code", "QUOTA"], [("AUTH", 2)]),
        (["--session", "agent-1"], [("FS_NOT_FOUND", 2)]),
        (["--session", "agent…"], [("FS_NOT_FOUND", 4), ("AUTH", 1)]),
        (["--since", "2026-08-14 10:20:31 UTC"], [("FS_NOT_FOUND", 2), ("AUTH", 1)]),
        (["--until", "2026-08-14T16:20:31+08:00"], [("FS_NOT_FOUND", 2)]),
        (["--since", "2026-08-14", "--until", "2026-08-14"], [("FS_NOT_FOUND", 6), ("AUTH", 2)]),
        (["--until", "2026-08-13"], []),
        (["--code", "AUTH", "--session", "other"], [("AUTH", 1)]),
    ],
)
def test_filters(night, options, expected):
    assert counts(night, *options) == expected


def test_an_age_is_counted_from_now(tmp_path):
    for hours in (1, 13):
        original_capsule(tmp_path / f"{hours}.zip", time=time.time() * 1000 - hours * HOUR_MS)
    assert counts(tmp_path, "--since", "12h") == [("FS_NOT_FOUND", 1)]
    assert run("list", tmp_path, "--since", "5m").stdout.startswith("None of the 2 capsules fits")


def test_a_bad_filter_gets_one_line(night):
    assert "got 'yesterday'" in refusal("list", night, "--since", "yesterday")
    assert "tool-error" in refusal("list", night, "--kind", "tool")


@pytest.mark.parametrize(
    "start", ["The deployment to the staging cluster failed " * 2, "部署失败" * 60]
)
def test_causes_that_differ_at_the_end_can_be_told_apart_in_80_columns(tmp_path, start):
    packed(
        Log(tmp_path).start().tool(f"{start} disk", "E").tool(f"{start} quota", "E").write(tmp_path)
    )
    lines = in_terminal("list", tmp_path, COLUMNS="80", NO_COLOR="1").splitlines()
    rows = [line for line in lines if not line.endswith(".zip")]
    assert {"disk", "quota"} <= set(" ".join(rows).split())
    assert max(len(row.encode("gbk")) for row in rows) <= 80


@pytest.mark.parametrize("noted", [None, {"rules": 0, "id": "stale"}, "text"])
def test_an_older_capsule_joins_the_new_ones_of_its_cause(night, noted):
    capsule = next(night.rglob("*tool-error*.zip"))
    manifest = json_in(capsule, MANIFEST) | {"fingerprint": noted}
    changed(capsule, night / "older.zip", {MANIFEST: manifest})
    assert counts(night) == [("FS_NOT_FOUND", 7), ("AUTH", 2)]


def test_only_the_manifest_of_a_new_capsule_is_unpacked(night, monkeypatch):
    asked, entries = set(), reader._entries
    monkeypatch.setattr(
        reader, "_entries", lambda zip, names: asked.update(names) or entries(zip, names)
    )
    assert counts(night)
    assert asked == {MANIFEST}


def test_cleaning_a_capsule_cleans_its_fingerprint(tmp_path):
    log = Log(tmp_path).start().tool("no", "E", name="bash", arguments={"command": "acme-sync"})
    [capsule] = packed(log.write(tmp_path))
    assert json_in(capsule, MANIFEST)["fingerprint"]["tool"] == "bash: acme-sync"
    options = ("--secret", "acme-sync", "--pattern", r"\b[0-9a-f]{12}\b")
    run_json("redact", capsule, "--out", tmp_path / "clean.zip", *options)
    assert "acme" not in json.dumps(json_in(tmp_path / "clean.zip", MANIFEST))
    assert run_json("verify", tmp_path / "clean.zip", *options)["ok"]


def test_originals_are_listed_and_other_zips_are_named(tmp_path):
    original_capsule(tmp_path / "a.zip", time="2026-08-14T16:20:31.5+08:00")
    original_capsule(tmp_path / "b.zip", time=None, summary=None, error="\x1b[2Jwiped")
    write_zip(tmp_path / "c.zip", {"readme": "text"})
    result = run("list", tmp_path)
    assert result.stdout.count("2026-08-14 08:20:31, 1 session") == 2
    assert r"\x1b[2Jwiped" in result.stdout
    assert "c.zip: not a capsule" in result.stderr


def test_in_subfolders_only_what_should_be_a_capsule_is_named(tmp_path):
    (tmp_path / "sub/node_modules").mkdir(parents=True)
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    write_zip(tmp_path / "sub/photos.zip", {"a.jpg": ""})
    (tmp_path / "sub/2026-08-14T08-20-31-123Z_s1_turn-error_live.zip").write_text("torn")
    for folder in ("sub", "sub/node_modules"):
        shutil.copy(FORMAT_1, tmp_path / folder / "renamed.zip")
    listed = run_json("list", tmp_path)
    [skipped] = listed["skipped"]
    assert (listed["count"], skipped.endswith("live.zip: not a ZIP file")) == (1, True)


def test_a_copy_counts_once(night):
    shutil.copytree(night / "other", night / "backup")
    assert (counts(night)[0], run_json("list", night)["copies"]) == (("FS_NOT_FOUND", 6), 3)


def test_a_class_is_found_without_its_module(tmp_path):
    original_capsule(tmp_path / "a.zip", error={"name": "subprocess.CalledProcessError"})
    assert counts(tmp_path, "--code", "CalledProcessError") == [(None, 1)]


def test_only_the_default_folder_may_be_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("list").stdout.startswith("No capsules in")
    assert run("list", "--html", "page.html").exit_code == 0
    assert refusal("list", "gone").endswith("gone: No such file or directory")


def test_the_page_counts_each_wait_once_and_names_no_folder(tmp_path):
    for name in ("a", "b"):
        log = (
            Log(tmp_path, name)
            .start("Tidy up.")
            .retry(1, 60_000, status=503)
            .retry(2, 30_000, status=503)
        )
        log.say("Back.").tool("no such file", "FS_NOT_FOUND").next_step()
        log.retry(1, 5000, "RATE_LIMIT").say("Back.").tool("no such file", "FS_NOT_FOUND").end()
        packed(log.write(tmp_path / name))
    run("list", tmp_path, "--html", tmp_path / "night.html")
    page = (tmp_path / "night.html").read_text()
    for part in (
        *("4 capsules of 1 cause, in 2 sessions", "<dd>3 minutes 10 seconds</dd>", "Tidy up."),
        *("<td>SERVER 503</td><td>3 minutes</td>", "<td>RATE_LIMIT</td><td>10 seconds</td>"),
    ):
        assert part in page
    assert str(tmp_path) not in page
