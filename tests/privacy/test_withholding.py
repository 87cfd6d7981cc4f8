"""What stands in the place of a secret output, and what stays beside it."""

import base64
import json
import random

import pytest

from dsh_lifeline import FailureCapsules
from dsh_lifeline.adapters.dsh.logs import lookback
from dsh_lifeline.adapters.runtime import secret_watch
from dsh_lifeline.core.capsule.facts import EventSeen, SessionOpened, raw_event
from dsh_lifeline.core.capsule.privacy import learning
from dsh_lifeline.core.events import read_tool_result
from support.command_line import run, run_json
from support.harness import entries_of, json_in
from support.repos import commit
from support.session_events import edit, filler, grep, read, say, shell, tool
from support.session_logs import Log
from support.stored_capsules import original_capsule
from support.whole_capsules import FAILURE, capsules_of, from_log, set_up, texts_of

PASSWORD = "nutmeg-otter-lagoon"
# Nothing would remove this line by its look, so it shows whether the content was withheld.
PLAIN = "OFFICE=lisbon"
ENV = f"{PLAIN}\nDB_PASS={PASSWORD}\n"
MARK = "[withheld: 2 lines with OFFICE, DB_PASS]"


def everything(capsule):
    return "\n".join(texts_of(capsule).values())


def results_in(capsule):
    events = map(json.loads, entries_of(capsule)["timeline.jsonl"].splitlines())
    return [read_tool_result(e["data"]).text for e in events if e["type"] == "tool/result"]


@pytest.mark.parametrize(
    ("events", "kept"),
    [
        (shell("cat /srv/.env", ENV), f"{MARK}\n"),
        (
            read("/srv/.env", ENV),
            f"<path>/srv/.env</path>\n<type>file</type>\n<content>\n{MARK}\n\n"
            "(End of file - total 2 lines)\n</content>",
        ),
        (
            shell("cat /srv/.env x", f"{ENV}[stderr]\ncat: x: Input error\n[exit code: 1]"),
            f"{MARK}\n[stderr]\ncat: x: Input error\n[exit code: 1]",
        ),
        (
            shell("cat /srv/.env; npm test", f"{ENV}FAIL src/cart.test.js\nTests: 1 failed"),
            f"{MARK}\nFAIL src/cart.test.js\nTests: 1 failed",
        ),
        (
            shell("grep -rn OFFICE .", f"./a.py:1:OFFICE = 1\n./.env:1:{PLAIN}\n"),
            "./a.py:1:OFFICE = 1\n./.env:1:[withheld: 1 line with OFFICE]\n",
        ),
        (
            grep("OFFICE", {".env": PLAIN, "a.py": "OFFICE = 1"}),
            "Found 2 matches\n\n.env\n[withheld: 1 line with OFFICE]\n\na.py\nLine 2: OFFICE = 1",
        ),
        (
            shell("git diff", f"--- a/.env\n+++ b/.env\n@@\n+{PLAIN}\n--- a/a\n+++ b/a\n@@\n+x\n"),
            "--- a/.env\n+++ b/.env\n[withheld: 1 line with OFFICE]\n--- a/a\n+++ b/a\n@@\n+x\n",
        ),
        (edit(".env", PLAIN, ENV), "The file .env has been updated successfully."),
        (tool("write", {"file_path": ".env", "content": ENV}, "Created .env"), "Created .env"),
        (shell(f"cat > .env <<EOF\n{ENV}EOF\nnpm start", "Listening"), "Listening"),
    ],
)
def test_the_content_goes_from_every_copy_and_the_rest_stays(tmp_path, events, kept):
    [capsule] = capsules_of(tmp_path, events, {})
    assert results_in(capsule) == [kept]
    assert "lisbon" not in everything(capsule)
    assert "OFFICE" in everything(capsule)
    assert json_in(capsule, "redaction-report.json")["byRule"]["withheld-output"]
    assert run_json("verify", capsule)["ok"]


@pytest.mark.parametrize(
    "events",
    [
        tool("read", {"file_path": ".env"}, 'Error: cannot read ".env": not found', error="FS"),
        shell("cat .env", "[stderr]\ncat: .env: Permission denied\n[exit code: 1]"),
        shell("cat .env 2>&1 | head", "cat: .env: No such file or directory\n"),
        shell(
            "vault kv get kv/a 2>&1",
            "Error making API request.\nCode: 403. Errors:\n[exit code: 2]",
        ),
        shell("aws ssm get-parameter", "An error occurred (AccessDenied) when calling it"),
        shell("gh auth token", "no oauth token found for this host", error="EXIT"),
    ],
)
def test_the_error_of_a_failed_call_stays_readable(tmp_path, events):
    capsule = capsules_of(tmp_path, events, {})[-1]
    assert results_in(capsule) == [read_tool_result(events[-1]["data"]).text]


def test_the_failure_and_the_diagnosis_quote_only_what_is_kept(tmp_path):
    events = shell("cat /srv/.env x", f"{ENV}[stderr]\ncat: x: Input error\n[exit code: 1]")
    capsule = min(capsules_of(tmp_path, events, {}, trigger_on_shell_exit=True))
    assert "lisbon" not in everything(capsule)
    assert json_in(capsule, "failure.json")["error"]["message"].startswith(MARK)
    assert "cat: x: Input error" in texts_of(capsule)["diagnosis.md"]


def test_a_failed_edit_is_quoted_without_its_texts_from_before_the_timeline(tmp_path):
    arguments = {"file_path": ".env", "old_string": PLAIN, "new_string": ENV}
    events = tool("edit", arguments, "Error: old_string was not found", error="FS_EDIT_NOT_FOUND")
    capsule = min(capsules_of(tmp_path, events, {}, max_events=1))
    assert "lisbon" not in everything(capsule)
    assert '"file_path":".env"' in texts_of(capsule)["diagnosis.md"]


def test_a_write_that_is_too_long_for_an_event(tmp_path):
    events = tool("write", {"file_path": ".env", "content": ENV * 5000}, "Created .env")
    assert "lisbon" not in everything(capsules_of(tmp_path, events, {})[0])


def test_an_id_that_is_used_again_names_a_new_call(tmp_path):
    events = shell("cat .env", ENV, call_id="c") + shell("ls", "app.py", call_id="c")
    assert results_in(capsules_of(tmp_path, events, {})[0]) == [f"{MARK}\n", "app.py"]


def test_the_embedded_tool_call_block(tmp_path):
    with FailureCapsules() as capsules, capsules.session("s", cwd=tmp_path) as session:
        with session.tool_call("shell", {"cmd": "cat .env"}) as call:
            call.result = {"stdout": ENV, "stderr": "a slow disk"}
        with pytest.raises(RuntimeError), session.tool_call("read_file", {"path": ".env"}):
            raise RuntimeError(f"cannot parse it:\n{ENV}")
    [capsule] = capsules.paths
    assert "lisbon" not in everything(capsule)
    assert "a slow disk" in results_in(capsule)[0]
    summary = json_in(capsule, "failure.json")["summary"]
    assert summary.endswith("cannot parse it: [withheld: 2 lines with OFFICE, DB_PASS]")


def test_a_parent_knows_what_its_subagent_has_read(tmp_path):
    def numbered(events):
        return tuple(raw_event({**event, "seq": seq}) for seq, event in enumerate(events))

    class Source:
        def facts(self):
            yield SessionOpened("parent", {"cwd": str(tmp_path)})
            yield SessionOpened(
                "child", {"parentSession": "parent"}, numbered(shell("cat .env", ENV))
            )
            for event in numbered([*say(f"It found {PASSWORD}."), FAILURE]):
                yield EventSeen("parent", event)

    with FailureCapsules() as capsules:
        capsules.consume(Source())
    assert "It found [REDACTED-1]." in everything(capsules.paths[0])


def test_pack_finds_a_secret_call_beyond_what_it_searches_closely(tmp_path, monkeypatch):
    monkeypatch.setattr(lookback, "REACH_BYTES", 0)
    events = (
        shell("pass shop/db", PASSWORD) + filler(30, "word " * 20_000) + say(f"Use {PASSWORD}.")
    )
    assert "Use [REDACTED-1]." in everything(capsules_of(tmp_path, events, {}, from_log)[0])


def test_output_that_could_not_be_judged_is_withheld(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(learning, "call_exposure", lambda *_: 1 / 0)
    [capsule] = capsules_of(tmp_path, shell("cat .env", ENV), {})
    assert results_in(capsule) == [f"{MARK}\n"]
    assert "ZeroDivisionError" in caplog.text


def test_an_older_capsule_is_found_out_and_cleaned(tmp_path):
    log = (
        Log("<workspace>")
        .start()
        .tool(f"{ENV}cat: x: gone for good", "EXIT", arguments={"command": "cat .env x"})
    )
    log.events[-1:-1] = [{**say(f"Try {PASSWORD}")[0], "seq": 99}]
    old = original_capsule(tmp_path / "old.zip", log, {"diagnosis.md": ENV}, error={"message": ENV})
    assert "withheld-output" in run("verify", old).stdout
    assert run("redact", old, "--out", tmp_path / "new.zip").exit_code == 0
    assert run_json("verify", tmp_path / "new.zip")["ok"]
    text = everything(tmp_path / "new.zip")
    assert ("lisbon" in text, PASSWORD in text, "gone for good" in text) == (False, False, True)


PNG = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(600) + b"\0"
ENCODED, HEADLESS = base64.b64encode(PNG).decode(), base64.b64encode(PNG[9:]).decode()


@pytest.mark.parametrize(
    "block",
    [
        {"type": "image", "mimeType": "image/png", "data": HEADLESS},
        {"type": "image", "source": {"type": "base64", "media_type": "a/b", "data": HEADLESS}},
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{HEADLESS}"}},
        {"type": "resource", "resource": {"mimeType": "application/pdf", "blob": HEADLESS}},
        {"type": "Buffer", "data": list(PNG)},
        {"type": "text", "text": f"![screen](data:image/png;base64,{HEADLESS})"},
        {"type": "text", "text": base64.encodebytes(PNG).decode()},
        {"type": "text", "text": PNG},
        {"type": "text", "text": ("word " * 200).encode("utf-16-le")},
    ],
)
def test_binary_data_becomes_a_mark(tmp_path, block):
    [capsule] = capsules_of(tmp_path, [{"type": "user/message", "data": {"content": [block]}}], {})
    line = entries_of(capsule)["timeline.jsonl"].splitlines()[0]
    assert b"[binary data withheld]" in line
    assert len(line) < 240
    assert run_json("verify", capsule)["ok"]


def test_an_image_in_a_patch_becomes_a_mark_and_separators_are_no_binary_data(tmp_path):
    files = {"page.html": ("", f'<img src="data:image/png;base64,{ENCODED}" alt="图">\n')}
    names = "src/app.py\0src/cart.py\0\x1b[31mred\x1b[0m"
    [capsule] = capsules_of(tmp_path, shell("find . -print0", names), files)
    assert 'base64,[binary data withheld]" alt="图">' in texts_of(capsule)["git/working-tree.patch"]
    assert results_in(capsule) == [names]


def test_a_host_far_ahead_of_the_search_still_loses_no_secret_call(tmp_path, monkeypatch):
    monkeypatch.setattr(secret_watch, "MAX_WAITING_BATCHES", 0)
    events = shell("pass shop/db", PASSWORD) + read("/srv/.env", ENV) + say(f"Use {PASSWORD}.")
    text = everything(capsules_of(tmp_path, events, {})[0])
    assert "Use [REDACTED-1]." in text
    assert "lisbon" not in text


def test_a_variable_that_an_earlier_call_filled_with_a_secret(tmp_path):
    events = [
        *shell("export X=$(vault kv get -field=db kv/shop)"),
        *shell("echo $X", "lisbon\n"),
        *shell("X=porto; echo $X", "porto\n"),
    ]
    [path] = capsules_of(tmp_path, events, {})
    timeline = texts_of(path)["timeline.jsonl"]
    assert "lisbon" not in timeline
    assert "porto\\n" in timeline


def test_a_commits_subject_and_an_error_are_judged_by_their_look(tmp_path):
    _, workspace = set_up(tmp_path, {})
    commit(workspace, {"a.txt": "a"}, "Use Heron2019! for now")
    with FailureCapsules() as capsules:
        error = ValueError("cannot read lagoon77")
        capsules.session("s", cwd=workspace).report(error)
    [capsule] = capsules.paths
    kept = everything(capsule)
    assert "for now" in kept
    assert "cannot read" in kept
    assert "Heron2019!" not in kept
    assert "lagoon77" not in kept
