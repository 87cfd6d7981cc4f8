import codecs
import gzip
import json
import os
import struct
import zipfile

import pytest

from cases import leaks
from support.command_line import packed, refusal, run, run_json
from support.harness import entries_of, json_in
from support.repos import make_repo, write
from support.session_logs import Log
from support.stored_capsules import FORMAT_1, changed, made_up, original_capsule, write_zip

SECRET = made_up(1)


def findings(capsule, *options):
    result = run("verify", capsule, *options, "--json")
    found = [(each["entry"], each["problem"]) for each in json.loads(result.stdout)["findings"]]
    assert result.exit_code == bool(found)
    return found


def cleaned(capsule, tmp_path, *options):
    assert run("redact", capsule, "--out", tmp_path / "new.zip", *options).exit_code == 0
    assert findings(tmp_path / "new.zip", *options) == []
    return tmp_path / "new.zip"


def test_every_capsule_that_we_write_verifies(tmp_path):
    workspace = make_repo(tmp_path / "project", {".env": "A=1\n", "notes.txt": "\n"})
    texts = [case["text"] for case in (*leaks.cases(), *leaks.benign())]
    write(workspace, {".env": f"A={SECRET}\n", "notes.txt": "\n".join(texts[:10])})
    log = Log(workspace).start()
    for number, text in enumerate(texts):
        padding = "word " * (number % 2 * 31)  # so that the summary is cut in half of them
        log.say(text).tool(padding + text, "EACCES", arguments={"command": text})
    (tmp_path / "c.yml").write_text("maxEvents: 6")
    capsules = packed(log.end().write(tmp_path), "--config", tmp_path / "c.yml")
    assert len(capsules) == len(texts)
    assert {texts[n]: found for n, c in enumerate(capsules) if (found := findings(c))} == {}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"diagnosis.md": "All is well."}, ("diagnosis.md", "changed")),
        ({"timeline.jsonl": None}, ("timeline.jsonl", "missing")),
        ({"run-me.sh": "echo"}, ("run-me.sh", "extra")),
    ],
)
def test_a_changed_capsule_fails_and_redact_says_so(tmp_path, changes, expected):
    capsule = changed(FORMAT_1, tmp_path / "a.zip", changes)
    assert findings(capsule) == [expected]
    assert expected[0] in run("redact", capsule, "--out", tmp_path / "new.zip").stderr
    assert findings(tmp_path / "new.zip") == []
    assert "run-me.sh" not in entries_of(tmp_path / "new.zip")


def test_the_manifest_is_checked_too(tmp_path):
    def with_manifest(manifest):
        return findings(changed(FORMAT_1, tmp_path / "a.zip", {"manifest.json": manifest}))

    manifest = json_in(FORMAT_1, "manifest.json")
    retold = manifest | {"trigger": manifest["trigger"] | {"summary": "Fine"}}
    assert with_manifest(retold) == [("manifest.json", "changed")]
    assert with_manifest(manifest | {"password": SECRET}) == [("manifest.json", "secret")]
    del manifest["sha256"]
    assert ("timeline.jsonl", "changed") in with_manifest(manifest)


def test_nothing_can_hide_beside_the_entries(tmp_path):
    capsule = changed(FORMAT_1, tmp_path / "a.zip", {})
    with zipfile.ZipFile(capsule, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("diagnosis.md", archive.read("diagnosis.md"))
    with zipfile.ZipFile(capsule, "a") as archive:
        archive.comment = SECRET.encode()
    assert findings(capsule) == [("diagnosis.md", "extra"), ("(ZIP comment)", "extra")]


@pytest.mark.parametrize("output", [[], ["--json"]])
def test_a_found_secret_is_never_printed(tmp_path, output):
    leak = f"password={SECRET}"
    result = run("verify", changed(FORMAT_1, tmp_path / "a.zip", {leak: leak}), *output)
    assert (result.exit_code, "secret" in result.stdout) == (1, True)
    assert SECRET not in result.output


@pytest.mark.parametrize(
    "listing",
    [list, lambda names: [{"path": n, "bytes": 1} for n in names], dict.fromkeys, lambda _: None],
    ids=["names", "objects", "by name", "none"],
)
def test_an_original_capsule_verifies_without_digests(tmp_path, listing):
    capsule = original_capsule(tmp_path / "a.zip", listing=listing)
    assert run_json("verify", capsule) == {"ok": True, "digests": False, "findings": []}
    lacking = findings(changed(capsule, tmp_path / "b.zip", {"diagnosis.md": None}))
    assert lacking == ([("diagnosis.md", "missing")] if listing(["a"]) else [])


@pytest.mark.parametrize("version", [0, 4])
def test_redact_removes_what_the_original_left_in(tmp_path, version):
    in_file = made_up(2)
    log = Log("<workspace>", version=version).start().say(f"Use password={SECRET}").tool("no", "X")
    patch = f"diff --git a/.env b/.env\n--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-A=1\n+A={in_file}\n"
    patch += "diff --git a/app.py b/app.py\n@@ -1 +1 @@\n-old\n+new\n"
    entries = {"git/working-tree.patch": patch, "../escape": "x", "plugins.json": "{"}
    capsule = original_capsule(tmp_path / "a.zip", log, entries)
    details = json.dumps(run_json("verify", capsule, exit_code=1))
    assert all(word in details for word in ("streamed-fragment", "secret-file", "extra", "damaged"))

    new = cleaned(capsule, tmp_path)
    everything = b"".join(entries_of(new).values()).decode()
    assert not any(piece in everything for piece in (SECRET[2:7], in_file, "escape"))
    assert "-old\n+new\n" in everything
    assert json_in(new, "redaction-report.json")["byRule"]["password"] == 3
    assert run_json("verify", new)["digests"]


def test_redact_takes_further_values_and_patterns(tmp_path):
    log = Log(tmp_path).start("Ask Nightingale about CASE-4471 and CASE-1").tool("CASE-4471", "X")
    (capsule,) = packed(log.end().write(tmp_path))
    (tmp_path / "values").write_bytes(codecs.BOM_UTF8 + b"Nightingale\r\n\r\n")
    options = "--secrets-from", tmp_path / "values", "--pattern", r"CASE-\d+", "--allow", "CASE-1"
    assert ("failure.json", "secret") in findings(capsule, *options)
    everything = b"".join(entries_of(cleaned(capsule, tmp_path, *options)).values())
    assert [word in everything for word in (b"Nightingale", b"4471", b"CASE-1")] == [0, 0, 1]


def test_cleaning_a_clean_capsule_changes_no_entry(tmp_path):
    assert entries_of(cleaned(FORMAT_1, tmp_path)) == entries_of(FORMAT_1)


def test_redact_overwrites_nothing_and_prints_no_zip(tmp_path):
    capsule = changed(FORMAT_1, tmp_path / "a.zip", {})
    assert refusal("redact", capsule, "--out", capsule).endswith("exists already")
    assert "--out NEW" in refusal("redact", capsule)
    assert "--out NEW" in refusal("redact", stdin=capsule.read_bytes())


@pytest.mark.parametrize("from_file", [False, True])
def test_text_keeps_every_other_byte(tmp_path, from_file):
    text = codecs.BOM_UTF8 + b"password=%s\r\ncaf\xc3\xa9 \x1b[1m\0\rno last newline"
    (tmp_path / "in").write_bytes(text % SECRET.encode())
    source = [tmp_path / "in"] * from_file
    result = run("redact", *source, stdin=None if from_file else text % SECRET.encode())
    assert result.stdout_bytes == text % b"[REDACTED-1]"


def test_text_loses_this_processes_own_secrets(monkeypatch):
    monkeypatch.setenv("SERVICE_TOKEN", SECRET)
    assert run("redact", stdin=f"saw {SECRET} here").stdout == "saw [REDACTED-1] here"


def test_compressed_text_is_refused():
    assert refusal("redact", stdin=gzip.compress(b"text")).endswith("unpack it first")


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_in_another_encoding_is_refused_until_that_is_named(encoding):
    text = "host: db\r\n数据库密码：{}，请连接\r\n"
    content = text.format(SECRET).encode(encoding)
    message = refusal("redact", stdin=content)
    assert "is not utf-8 text" in message
    assert "--encoding" in message
    result = run("redact", "--encoding", encoding, stdin=content)
    assert result.stdout_bytes == text.format("[REDACTED-1]").encode(encoding)


def test_a_refusal_names_the_line_that_is_not_utf8():
    assert "see line 2" in refusal("redact", stdin=b"one\ncaf\xe9\n")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(name):
    assert refusal("redact", "--encoding", name, stdin="a").endswith("is not a text encoding")


def test_explain_gives_line_rule_and_reason_and_no_value():
    text = f"fine\npassword={SECRET}\n\nsent {SECRET}\n"
    assert run("redact", "--explain", stdin=text).stdout.splitlines() == [
        "line 2  [REDACTED-1]  password         assigned to a secret's name",
        "line 4  [REDACTED-1]  repeated-secret  a copy of a secret that was recognised elsewhere",
        "Would remove: password 1, repeated-secret 1.",
    ]


def test_explain_names_the_entry_of_a_capsule_and_writes_nothing(tmp_path):
    capsule = changed(FORMAT_1, tmp_path / "a.zip", {"diagnosis.md": f"# A\n\ntoken: {SECRET}\n"})
    result = run("redact", capsule, "--explain", "--json")
    (removal,) = json.loads(result.stdout)["removals"]
    assert (removal["entry"], removal["line"], removal["rule"]) == ("diagnosis.md", 3, "token")
    assert SECRET not in result.output
    assert list(tmp_path.iterdir()) == [capsule]


def test_addresses_leave_a_capsule_but_do_not_fail_an_old_one(tmp_path):
    text = "Ask mei@corp.example, then push to git@git.corp.example:shop.git\n"
    old = original_capsule(tmp_path / "a.zip", entries={"diagnosis.md": text})
    assert findings(old) == []
    expected = text.replace("mei@corp.example", "[EMAIL-1]").encode()
    assert entries_of(cleaned(old, tmp_path))["diagnosis.md"] == expected
    (packed_now,) = packed(Log(tmp_path).start(text).tool("no", "X").end().write(tmp_path))
    timeline = entries_of(packed_now)["timeline.jsonl"]
    assert b"Ask [EMAIL-1], then push to git@git.corp.example" in timeline


@pytest.mark.parametrize("command", ["show", "verify"])
def test_what_is_no_capsule_is_refused_in_one_line(tmp_path, command):
    def cause(changes):
        return refusal(command, changed(FORMAT_1, tmp_path / "a.zip", changes))

    assert "over 500 times" in cause({"git/index.patch": bytes(2**26)})
    assert "not a capsule" in cause({"manifest.json": "[" * 10**5})
    assert "version 2" in cause({"manifest.json": {"schemaVersion": 2}})
    assert "over 1000 entries" in cause(dict.fromkeys(map(str, range(1000)), ""))
    (tmp_path / "cut.zip").write_bytes(FORMAT_1.read_bytes()[:-40])
    assert "damaged or incomplete" in refusal(command, tmp_path / "cut.zip")
    assert "not a regular file" in refusal(command, os.devnull)


def test_an_entry_that_understates_its_size_is_refused(tmp_path):
    path = write_zip(tmp_path / "a.zip", entries_of(FORMAT_1) | {"big": bytes(2**24 + 7)})
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 2**24 + 7), struct.pack("<I", 9)))
    assert refusal("verify", path).endswith("a damaged ZIP file")
