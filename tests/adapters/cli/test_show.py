import platform

import pytest
from markdown_it import MarkdownIt

from dsh_lifeline.core.version import VERSION
from support.command_line import in_terminal, packed, refusal, run, run_json
from support.harness import entries_of
from support.session_logs import Log
from support.stored_capsules import FORMAT_1, changed, hostile_capsule, original_capsule


@pytest.fixture
def hostile(tmp_path):
    return hostile_capsule(tmp_path / "a.zip")


def test_a_capsule_of_format_1_opens_whole():
    report = run_json("show", FORMAT_1)
    assert (report["failure"]["kind"], report["failure"]["code"]) == ("turn-error", "QUOTA")
    assert [each["waitMs"] for each in report["attempts"]] == [500, 1000, 2000, 4000, 9000, None]
    assert len(report["timeline"]) == entries_of(FORMAT_1)["timeline.jsonl"].count(b"\n")
    assert report["stack"][0]["frames"][0]["place"] == "charge (<workspace>/billing.js:3:11)"
    assert report["changes"] == [{"state": "modified", "path": "billing.js"}]
    assert "[REDACTED-1]" in report["patches"]["Not staged"]
    assert run_json("verify", FORMAT_1) == {"ok": True, "digests": True, "findings": []}


def test_the_terminal_view_has_every_part():
    text = " ".join(run("show", FORMAT_1).stdout.split())
    for part in (
        "The balance or quota is used up",
        "RATE_LIMIT 429 retry 4 in 9 s",
        "Call edit",
        "> 3 | throw",
        "modified billing.js",
    ):
        assert part in text


def test_an_original_capsule_shows_its_call_attempts_and_stack(tmp_path):
    log = Log("", version=0).start().retry(1, 1000).say("Hi.").tool("no such file", "FS_NOT_FOUND")
    for event in log.events:
        event["time"] = "2026-08-14T08:20:31.123Z"
    entries = {"stack-trace.json": [{"at": "?"}], "stack-trace.md": "at main (app.js:1:2)"}
    text = run("show", original_capsule(tmp_path / "a.zip", log, entries)).stdout
    assert "Call\n  read deploy.yml" in text
    assert "08:20:31.123  SERVER  retry 1 in 1 s" in text
    assert "at main (app.js:1:2)" in text


def test_an_original_capsule_shows_its_resolved_frames(tmp_path):
    ran = {"fileName": "dist/a.js", "lineNumber": 1, "columnNumber": 20, "functionName": "f"}
    context = [{"line": 2, "text": "if (due)"}, {"line": 3, "text": "  throw late"}]
    original = {"source": "src/a.ts", "line": 3, "column": 2, "name": "pay", "context": context}
    resolved = [{"frame": ran, "original": original}, {"frame": ran, "original": None}]
    entries = {"stack-trace.json": {"frames": [ran, ran], "resolved": resolved, "summary": ""}}
    log = Log("").start().tool("no such file", "FS_NOT_FOUND")
    [part] = run_json("show", original_capsule(tmp_path / "a.zip", log, entries))["stack"]
    mapped, unmapped = part["frames"]
    assert (mapped["place"], mapped["ranAs"]) == ("pay (src/a.ts:3:2)", "f (dist/a.js:1:20)")
    assert (mapped["firstLine"], mapped["source"]) == (2, "if (due)\n  throw late")
    assert unmapped["place"] == "f (dist/a.js:1:20)"


@pytest.mark.parametrize("value", [None, 7, "text", [[]], {"frames": 1, "attempts": [3, {}]}])
def test_entries_of_any_shape_can_be_shown(tmp_path, value):
    names = [name for name in entries_of(FORMAT_1) if name.endswith(".json")][1:]
    events = Log("").add("tool/result", value).add("turn/end", {"reason": value}).add(value)
    events.add("llm/retry", {"delayMs": value, "failure": value, "turn": value}, time=value)
    entries = dict.fromkeys(names, value) | {"timeline.jsonl": events.content() + b"junk\n"}
    capsule = changed(FORMAT_1, tmp_path / "a.zip", entries)
    assert "turn-error" in run("show", capsule).stdout
    assert run("show", capsule, "--html", tmp_path / "a.html").exit_code == 0
    assert run("replay", capsule).exit_code == 0


def test_a_field_of_the_wrong_type_loses_only_itself(tmp_path):
    attempt = {"time": "2026-08-14T08:20:31Z", "code": None, "status": "x", "waitMs": 2.4}
    entries = {"retries.json": {"attempts": [attempt | {"ours": 0}], "omitted": True}}
    report = run_json("show", original_capsule(tmp_path / "a.zip", None, entries, turn="1", step=2))
    [read] = report["attempts"]
    assert (read["time"], read["code"], read["status"]) == (1786695631000, "UNKNOWN", None)
    assert (read["waitMs"], read["ours"], report["omittedAttempts"]) == (2, True, 0)
    assert report["facts"]["At"] == "step 2"


def test_a_later_kind_of_failure_and_an_endless_chain_of_causes_can_be_shown(tmp_path):
    chain = '{"frames": [{"file": "a.js"}], "cause": ' * 900 + "null" + "}" * 900
    capsule = original_capsule(tmp_path / "a.zip", None, {"stack-trace.json": chain}, kind="new")
    report = run_json("show", capsule)
    assert (report["failure"]["kind"], report["nextStep"]) == ("new", None)
    assert len(report["stack"]) == 32


def test_capsule_text_stays_text_in_a_terminal(hostile):
    shown = in_terminal("show", hostile, NO_COLOR="1", COLUMNS="400")
    assert shown.count(r"[red]\x1b]0;title\x07\x9b2J\u202e") > 10
    assert shown.replace("\r\n", "").isprintable()
    assert not {"\x1b", "\x9b"} & set(run("show", hostile, "--json").stdout)


def test_colour_is_for_terminals_only():
    assert "\x1b[31m" in in_terminal("show", FORMAT_1)
    assert "\x1b" not in run("show", FORMAT_1).stdout


@pytest.mark.parametrize("name", ["a.zip", "b.zip", "renamed.html", "link.html", "new.ZIP"])
@pytest.mark.parametrize("command", ["show", "list"])
def test_a_page_never_replaces_a_capsule(hostile, tmp_path, command, name):
    (tmp_path / "b.zip").write_bytes(FORMAT_1.read_bytes()[:-40])
    (tmp_path / "renamed.html").write_bytes(FORMAT_1.read_bytes())
    (tmp_path / "link.html").symlink_to(hostile)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "a file of its own" in refusal(command, hostile, "--html", tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("end", ["/", "/.", "/.."])
@pytest.mark.parametrize("words", [("show", "--html"), ("list", "--html"), ("redact", "--out")])
def test_a_folders_name_never_becomes_a_file(tmp_path, words, end):
    command, option = words
    result = run(command, FORMAT_1, option, f"{tmp_path}/reports{end}")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "it names a folder" in result.stderr


def test_an_earlier_page_is_replaced(tmp_path):
    (tmp_path / "page.html").write_text("<p>Yesterday's</p>")
    run("show", FORMAT_1, "--html", tmp_path / "page.html")
    assert "Insufficient Balance" in (tmp_path / "page.html").read_text()


def test_the_bug_report_has_versions_request_ids_and_the_providers_words(tmp_path):
    log = Log(tmp_path).start("Deploy it.").retry(1, 90_000, message="Busy", requestId="req_1")
    log.end("error", code="AUTH", message="Bad key", requestId="req_2")
    [capsule] = packed(log.write(tmp_path))
    text = run("show", capsule, "--markdown").stdout
    for part in (
        *("Deploy it.", "Request ids: req_1 req_2", "SERVER, 1 time: Busy"),
        "Step 1: 2 failures over 1 minute 30 seconds, then given up",
        *(f"Packed by: dsh-lifeline {VERSION}", f"Python: {platform.python_version()}"),
    ):
        assert part in text
    assert "choose one of" in refusal("show", capsule, "--markdown", "--json")


def test_capsule_text_stays_text_in_the_bug_report(hostile):
    text = run("show", hostile, "--markdown").stdout
    assert text.replace("\n", "").isprintable()
    tokens = MarkdownIt().parse(text)
    assert sum("<img" in each.content for each in tokens if each.type == "fence") > 5
    assert not [each for each in tokens if each.type != "fence" and "img" in each.content]


def test_the_bug_report_of_a_huge_failure_fits_a_tracker(tmp_path):
    log = Log(tmp_path).start("Do it. " * 9000)
    for step in range(60):
        log.next_step().retry(1, 5, message=f"Step {step} " * 400).retry(2, 5, message="No " * 900)
    log.tool("failed\n" * 9000, "E", name="write", arguments={"content": "x\n" * 9000}).end()
    [capsule] = packed(log.write(tmp_path))
    assert len(run("show", capsule, "--markdown").stdout) < 30_000
