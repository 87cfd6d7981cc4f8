import hashlib
import io
import json
import random
import re
import zipfile

import pytest
from attrs import evolve

from dsh_lifeline.core.capsule.archive import zip_entries
from dsh_lifeline.core.capsule.attempts import FailedAttempt, TurnAttempts, logged_attempt
from dsh_lifeline.core.capsule.contents import capsule_contents
from dsh_lifeline.core.capsule.evidence import Capture, Environment
from dsh_lifeline.core.capsule.facts import Host, Plugin, raw_event
from dsh_lifeline.core.capsule.file_name import file_name, session_pattern
from dsh_lifeline.core.capsule.git_evidence import GitEvidence, GitOutput, git_entries
from dsh_lifeline.core.capsule.selection import select
from dsh_lifeline.core.capsule.target import Target
from dsh_lifeline.core.capsule.timeline import MAX_EVENT_BYTES, within_budget
from dsh_lifeline.core.capsule.triggers import Kind, Trigger, event_trigger
from dsh_lifeline.core.redaction import RedactionContext, redact_documents
from dsh_lifeline.core.settings import CapsuleSettings

SECRET = random.Random(1).randbytes(16).hex()
ENVIRONMENT = Environment("3.11.0", "linux", "x86_64", home="/home/someone")


def entries(message="boom", *, arguments="{}", before=(), git=None, known=(), **settings):
    call = {"type": "tool/call", "data": {"callId": "c1", "name": "run", "arguments": arguments}}
    other = {"type": "tool/call", "data": {"callId": "c2", "name": "other", "arguments": "{}"}}
    content = {"isError": True, "toolCallId": "c1", "content": [{"type": "text", "text": message}]}
    result = {"type": "tool/result", "data": {"turn": 1, "message": content}}
    events = [{**e, "seq": n, "time": n} for n, e in enumerate([*before, call, other, result])]
    chosen = CapsuleSettings(**settings)
    trigger = event_trigger("s", events[-1], chosen, 0)
    kept = select([within_budget(raw_event(each)) for each in events], trigger, chosen.max_events)
    capture = Capture(
        trigger,
        chosen,
        {"id": "s", "cwd": "/home/someone/shop"},
        kept.timeline,
        quoted=kept.quoted,
        host=Host(plugins=(Plugin("a", "module-a"),)),
    )
    environment = evolve(ENVIRONMENT, known_values=known)
    return capsule_contents(capture, environment, project=None, git=git, stack=None).entries


def leaks(found, secret=SECRET):
    everything = b"".join(found.values()).decode()
    return any(secret[start : start + 8] in everything for start in range(len(secret) - 7))


def test_the_manifest_describes_and_seals_every_entry():
    found = entries(before=[{"type": "note"}] * 7, max_events=2)
    manifest = json.loads(found["manifest.json"])

    assert manifest["files"] == sorted(found)
    assert manifest["sha256"] == {
        name: hashlib.sha256(content).hexdigest()
        for name, content in found.items()
        if name != "manifest.json"
    }
    assert manifest["trigger"] == json.loads(found["failure.json"])
    assert manifest["session"] == {
        "id": "s",
        "cwd": "<workspace>",
        "eventCount": 10,
        "capturedEventCount": 2,
    }
    assert [json.loads(line)["seq"] for line in found["timeline.jsonl"].splitlines()] == [7, 9]


def test_the_same_evidence_gives_the_same_bytes():
    found = entries(f"password={SECRET}")
    assert zip_entries(entries(f"password={SECRET}")) == zip_entries(dict(reversed(found.items())))


def test_plugins_can_be_left_out():
    assert b"module-a" in entries()["plugins.json"]
    assert "plugins.json" not in entries(capture_plugins=False)


def test_the_diagnosis_shows_the_call_that_failed_even_outside_the_timeline():
    diagnosis = entries(arguments='{"path": "a.txt"}', max_events=1)["diagnosis.md"].decode()
    assert 'run {"path": "a.txt"}' in diagnosis
    assert "other" not in diagnosis


def test_failure_text_cannot_leave_its_fence():
    diagnosis = entries("```\n# Heading\n<script>")["diagnosis.md"].decode()
    outside = re.sub(r"(?ms)^(`{3,})text\n.*?^\1$", "", diagnosis)
    assert "<script>" in diagnosis
    assert "Heading" not in outside
    assert "<script>" not in outside


def test_a_secret_seen_only_in_a_withheld_file_is_removed_elsewhere():
    patch = f"diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -0,0 +1 @@\n+API_KEY={SECRET}\n"
    git = git_entries(GitEvidence({"working-tree.patch": GitOutput(patch.encode())}))
    found = entries(f"rejected {SECRET}", git=git)
    assert b".env" in found["git/working-tree.patch"]
    assert not leaks(found)


def test_users_patterns_and_allow_list_apply():
    found = entries(
        f"ticket ACME-12345678 token={SECRET}", redact_patterns=[r"ACME-\d+"], redact_allow=[SECRET]
    )
    assert b"ACME-1" not in b"".join(found.values())
    assert SECRET.encode() in found["failure.json"]


@pytest.mark.parametrize("budget", [200, 4096, 16 * 1024, MAX_EVENT_BYTES // 2])
@pytest.mark.parametrize("filler", ["a ", "汉", "x", "a\n"])
@pytest.mark.parametrize("known", [False, True])
def test_no_budget_leaves_half_a_secret(budget, filler, known):
    width = len(filler.encode())
    for kept in (10, 14, 18, 24, 31):
        lead = "/" if known else "/sk-"
        text = filler * ((budget - kept - len(lead)) // width) + lead + SECRET + filler * 70_000
        found = entries(text, arguments=text[4:], known=(SECRET,) if known else ())
        assert not leaks(found), kept
        assert redact_documents(found, RedactionContext()).total == 0


def test_a_long_first_line_gives_a_short_summary_without_half_a_placeholder():
    for padding in range(150, 200, 3):
        found = entries("x" * padding + f" password={SECRET} " + "y " * 100)
        summary = json.loads(found["failure.json"])["summary"]
        assert len(summary) <= 202
        assert summary.count("[") == summary.count("]")
        assert redact_documents(found, RedactionContext()).total == 0


@pytest.mark.parametrize(
    "data",
    ["word " * 10**6, ["item"] * 10**6, {str(n): [[n] * 50] * 50 for n in range(2000)}],
    ids=["text", "list", "tree"],
)
def test_a_giant_event_is_cut_with_a_mark(data):
    cut = within_budget(raw_event({"type": "note", "seq": 4, "data": data})).json
    assert len(cut) <= MAX_EVENT_BYTES
    assert b"[cut: " in cut
    assert json.loads(cut)["seq"] == 4


@pytest.mark.parametrize("kind", ["assistant/attempt", "assistant/message"])
def test_fragments_cannot_be_joined(kind):
    pieces = re.findall("...?", f"key sk-{SECRET} and sk-{SECRET[:15]}")
    stream = [
        {"type": "text-chunks", "texts": pieces},
        {"type": "tool-call-chunks", "args": pieces},
        *({"chunk": {"type": "text-delta", "text": piece}} for piece in pieces),
        {"chunk": {"type": "finish", "reason": "cut short"}},
    ]
    timeline = entries(before=[{"type": kind, "data": {"stream": stream}}])["timeline.jsonl"]
    assert not leaks({"joined": re.sub(rb"\W", b"", timeline)})
    assert b"cut short" in timeline


def test_a_long_turn_keeps_its_first_and_last_attempts():
    attempts = TurnAttempts()
    for retry in range(1, 1001):
        attempts = attempts.including(FailedAttempt(0, 1, 1, "SERVER", 503, "", retry, 1000, ""))
    assert [a.retry for a in attempts.attempts] == [*range(1, 51), *range(851, 1001)]
    assert attempts.omitted == 800
    assert attempts.of(2).attempts == ()


def test_the_file_name():
    trigger = Trigger(Kind.TOOL_ERROR, "abc", 1786695631123, "", event_seq=42)
    assert file_name(trigger) == "2026-08-14T08-20-31-123Z_abc_tool-error_event-42.zip"
    assert file_name(evolve(trigger, event_seq=None)).endswith("_abc_tool-error_live.zip")


def test_a_session_id_cannot_steer_the_path_or_share_a_name():
    ids = ["../../x", "..\\..\\x", "x", "x_y", "", "/", "\0", "会话", "对话", "\ud800", "a" * 999]
    names = {each: file_name(Trigger(Kind.AGENT_ERROR, each, 10**30, "")) for each in ids}
    for session, name in names.items():
        assert re.fullmatch(r"[\w-]{30,140}\.zip", name, re.ASCII)
        assert [each for each in ids if session_pattern(each).fullmatch(name)] == [session]


def test_the_file_name_keeps_an_ordinary_id_and_no_secret():
    assert "_run-1.2_" in file_name(Trigger(Kind.AGENT_ERROR, "run-1.2", 0, ""))
    assert SECRET[:8] not in file_name(Trigger(Kind.AGENT_ERROR, f"user sk-{SECRET}", 0, ""))


def test_large_patches_are_shared_between_archives_without_mixing_them_up():
    patch = b"+line\n" * 50_000
    for found in ({"a": b"1", "git/p": patch}, {"b": b"2", "git/p": patch}, {"git/p": patch[1:]}):
        with zipfile.ZipFile(io.BytesIO(zip_entries(found))) as archive:
            assert {name: archive.read(name) for name in archive.namelist()} == found


@pytest.mark.parametrize(
    "folders",
    [["/home/carol/app"], ["C:\\Users\\carol\\app"], ["/Users/carol", "/home/someone/shop"]],
)
def test_a_working_directory_in_another_home_names_no_user(folders):
    moves = [{"type": "working-directory/change", "data": {"cwd": cwd}} for cwd in folders]
    found = entries(f"nothing in {folders[0]}", before=moves)
    assert b"carol" not in b"".join(found.values())
    assert json.loads(found["failure.json"])["error"]["message"].startswith("nothing in <home>")
    assert json.loads(found["redaction-report.json"])["byRule"]["home-path"] >= 4


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("QUOTA", "QUOTA is a used-up balance or quota, and was not retried"),
        ("NO_MODEL", "NO_MODEL is a missing model, and was not retried"),
        ("AUTH", "AUTH is permanent, and was not retried"),
    ],
)
def test_reason_of_a_logged_attempt_is_a_sentence(code, reason):
    end = {"type": "turn/end", "data": {"reason": {"error": {"code": code, "message": "no"}}}}
    assert logged_attempt(end, 0, Target()).reason == reason


def exchange(arguments, output):
    call = {"callId": "c0", "name": "tool", "arguments": json.dumps(arguments)}
    message = {"toolCallId": "c0", "content": [{"type": "text", "text": output}]}
    between = {"callId": "c9", "name": "tool", "arguments": '{"command": "ls"}'}
    return [
        {"type": "tool/call", "data": call},
        {"type": "tool/call", "data": between},
        {"type": "tool/result", "data": {"message": message}},
    ]


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ({"command": "gh auth token", "description": "Show it"}, f"{SECRET}\n"),
        ({"command": "echo $DEPLOY_API_KEY"}, f"{SECRET}\n[exit code: 0]"),
        (
            {"file_path": "/run/secrets/db_password"},
            f"<path>a</path>\n<type>file</type>\n<content>\n1: {SECRET}\n\n"
            "(End of file - total 1 lines)\n</content>",
        ),
    ],
)
def test_the_output_of_a_call_that_asks_for_a_secret_is_removed(arguments, output):
    assert not leaks(entries(f"rejected {SECRET}", before=exchange(arguments, output)))


@pytest.mark.parametrize(
    "command",
    ["git rev-parse origin/feature/rotate-the-api-token", "md5 -q secret.txt", "hostname"],
)
def test_the_output_of_other_calls_stays(command):
    assert (
        SECRET.encode() in entries(before=exchange({"command": command}, SECRET))["timeline.jsonl"]
    )


@pytest.mark.parametrize(("question", "stays"), [("Its password?", False), ("Which host?", True)])
def test_a_one_word_reply_is_judged_by_its_question(question, stays):
    asked = {"type": "assistant/message", "data": {"message": {"content": question}}}
    reply = {"type": "user/message", "data": {"content": [{"type": "text", "text": "dragon4821"}]}}
    assert (b"dragon4821" in entries(before=[asked, reply])["timeline.jsonl"]) is stays
