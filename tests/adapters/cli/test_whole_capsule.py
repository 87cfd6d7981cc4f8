"""Looking before you share: all of a capsule can be read, and what it lacks is said."""

import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dsh_lifeline import FailureCapsules
from support.command_line import packed, run, run_json
from support.harness import entries_of
from support.long_failure import long_failure, missing_from, text_of_page
from support.repos import make_repo, write
from support.session_logs import Log
from support.stored_capsules import FORMAT_1, changed, original_capsule


def whole_views(capsule, folder):
    printed = run("show", capsule, "--full", "--html", folder / "page.html").stdout
    return printed, text_of_page(folder / "page.html")


def left_out(capsule):
    return {
        each["what"]: (each["count"], each["which"])
        for each in run_json("show", capsule)["omissions"]
    }


@pytest.mark.parametrize(
    "make",
    [long_failure, lambda folder: FORMAT_1, lambda folder: original_capsule(folder / "a.zip")],
    ids=["long", "format 1", "original"],
)
def test_every_text_in_a_capsule_is_in_its_page_and_in_full(tmp_path, make):
    capsule = make(tmp_path)
    assert [missing_from(view, capsule) for view in whole_views(capsule, tmp_path)] == [[], []]
    assert missing_from(run("show", capsule).stdout, capsule)


TEXTS = st.text(st.sampled_from("ab <>&\"'\\/{}\n\t密😀"))
VALUES = st.recursive(
    TEXTS | st.integers(0, 999), lambda v: st.lists(v) | st.dictionaries(TEXTS, v)
)


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(VALUES, TEXTS)
def test_so_is_any_text_in_an_unknown_event_or_entry(tmp_path, value, text):
    event = json.dumps({"type": "new/kind", "data": value, "more": [value]})
    entries = {"timeline.jsonl": f"{event}\n", "new.json": json.dumps(value), "new.txt": text}
    capsule = changed(FORMAT_1, tmp_path / "a.zip", entries)
    assert [missing_from(view, capsule) for view in whole_views(capsule, tmp_path)] == [[], []]


def test_what_is_damaged_is_named_and_still_shown(tmp_path):
    timeline = entries_of(FORMAT_1)["timeline.jsonl"] + b'{"torn": "half a li'
    changes = {"timeline.jsonl": timeline, "runtime.json": "{oops", "plugins.json": None}
    capsule = changed(FORMAT_1, tmp_path / "a.zip", changes)
    for view in whole_views(capsule, tmp_path):
        assert "missing or damaged: 3 (plugins.json, runtime.json, timeline.jsonl)" in view
        assert ("half a li" in view, "{oops" in view) == (True, True)


def test_every_view_says_what_was_redacted_cut_and_withheld(tmp_path):
    capsule = long_failure(tmp_path, maxGitBytes=4096, maxEvents=53)
    found = left_out(capsule)
    assert found["Events left out, as older or as bookkeeping"][0] == 4
    assert found["Events with a withheld output"] == (1, "#11")
    assert found["Events with a text that was cut"] == (1, "#13")
    assert found["Files whose changes are withheld, as they hold secrets"] == (1, ".env")
    assert found["New files, whose content is never read"][0] == 1
    assert "git/working-tree.patch: cut" in found["Outputs of git that are not whole"][1]
    diffs = entries_of(capsule)["git/working-tree.patch"].count(b"diff --git")
    assert found["Changed files that have no diff"][0] == 125 - diffs > 0
    for view in (*whole_views(capsule, tmp_path), run("show", capsule, "--markdown").stdout):
        assert "withheld-output 1" in view
        assert all(f"{what}: {count}" in view for what, (count, _) in found.items())


def test_attempts_status_lines_and_cut_files_are_counted(tmp_path):
    repo = make_repo(tmp_path / "repo", {"big.txt": ""})
    write(repo, {"big.txt": "line\n" * 2000} | {f"logs/{n}.txt": "" for n in range(400)})
    log = Log(repo).start()
    for number in range(1, 210):
        log.retry(number, 1000)
    (tmp_path / "settings.yml").write_text("{maxGitBytes: 2048, stalledAfterMs: 86400000}")
    log.end("error", code="AUTH", message="No")
    *_, capsule = packed(log.write(tmp_path), "--config", tmp_path / "settings.yml")
    found = left_out(capsule)
    assert found["Failed attempts left out of the middle"][0] == 10
    assert found["Lines of git/status.txt folded into their folders"] == (400, "logs/ (400 files)")
    assert found["Files whose changes are cut"] == (1, "big.txt")
    assert "Step 1: 210 failures over 3 minutes 31 seconds" in run("show", capsule).stdout


def recurse(depth):
    return recurse(depth - 1) if depth else json.loads("{")


def test_a_group_is_nested_with_its_own_cause_and_its_notes(tmp_path):
    try:
        recurse(120)
    except ValueError as error:
        error.add_note("in order 17")
        inner = ExceptionGroup("inner", [KeyError(n) for n in range(17)])
        group = ExceptionGroup("batch", [error, inner])
    group.__cause__ = OSError("disk full")
    with FailureCapsules(output_dir=tmp_path) as capsules:
        capsule = capsules.session().report(group).result()
    errors = run_json("show", capsule)["stack"]
    assert [each["depth"] for each in errors] == [0, 1, 1, *[2] * 15, 0]
    assert errors[-1]["headline"] == "Cause of ExceptionGroup: OSError: disk full"
    assert errors[1]["notes"] == ["in order 17"]
    found = left_out(capsule)
    assert (found["Stack frames left out"][0], found["Group members and causes left out"][0]) == (
        25,
        2,
    )
    assert "\n  | Note: in order 17\n" in run("show", capsule).stdout


def test_the_page_says_why_git_failed(tmp_path):
    repo = make_repo(tmp_path / "repo", {"app.py": ""})
    (repo / ".git/index").write_bytes(b"damaged")
    [capsule] = packed(Log(repo).start().tool("no", "E").end().write(tmp_path))
    changes = whole_views(capsule, tmp_path)[1].partition("Changed files")[2].strip()
    assert changes.startswith("Git failed")
    assert "index" in changes.split("\n")[0]


def test_odd_changes_and_what_no_view_can_hold_are_not_hidden(tmp_path):
    patch = b"diff --git a/x b/x\n@@\n-caf\xe9\n+caf\xe8\n-one\n+one\r\n"
    changes = {"git/index.patch": patch, "git/status.txt": ' M "a -> b.txt"\n'}
    with zipfile.ZipFile(changed(FORMAT_1, tmp_path / "a.zip", changes), "a") as archive:
        archive.comment = b"hidden"
    for view in whole_views(tmp_path / "a.zip", tmp_path):
        for part in (r"-caf\xe9 +caf\xe8 -one +one␍", "modified a -> b.txt", "(ZIP comment)"):
            assert part in " ".join(view.split())


def test_a_long_request_and_a_long_address_open_where_they_stand(tmp_path):
    request, url = "A line of the request.\n" * 200, "https://docs.example/" + "chapter/" * 80
    log = Log(tmp_path).start(request).tool("no", "E", name="fetch", arguments={"url": url})
    [capsule] = packed(log.end().write(tmp_path))
    overview = whole_views(capsule, tmp_path)[1].partition("Next step")[0]
    assert overview.count("A line of the request.") == 200
    assert "fetch  https://docs.example/chapter/" in overview
