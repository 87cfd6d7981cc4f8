"""Small files that would cost a reader dearly, and large ones that it must still read."""

import json
import random
import zipfile

import pytest

from dsh_lifeline.adapters.cli import replay
from dsh_lifeline.core.capsule import timeline
from dsh_lifeline.core.capsule.facts import raw_event
from support.command_line import capped, refusal, run, run_json
from support.harness import entries_of
from support.session_logs import Log, compact, zstd
from support.stored_capsules import FORMAT_1, changed, write_zip

MB = 10**6
TIMELINE = "timeline.jsonl"
MANY_OBJECTS = b'{"type":"a","seq":5,"data":[%b0]}\n'


def capsule_with(path, name, piece, times):
    """Noise beside the entry keeps the ZIP within its ratio."""
    noise = random.Random(1).randbytes(len(piece) * times // 200)
    changed(FORMAT_1, path, {name: None, "noise": noise})
    archive = zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as entry:
        for _ in range(times):
            entry.write(piece)
    return path


def readers(capsule):
    new = capsule.with_name("new")
    return [
        ("show", capsule),
        ("show", capsule, "--full", "--html", new),
        ("verify", capsule),
        ("replay", capsule),
        ("redact", capsule, "--out", new.with_suffix(".zip")),
        ("redact", capsule, "--minimal", "--out", new.with_suffix(".minimal.zip")),
    ]


def test_400_mb_of_newlines_are_refused_within_2_gb(tmp_path):
    capsule = capsule_with(tmp_path / "a.zip", TIMELINE, b"\n" * MB, 400)
    show, _, verify, _, redact, _ = readers(capsule)
    for command, cause in [(show, "50,000 lines"), (verify, "to search"), (redact, "to search")]:
        done = capped(*command)
        assert done.returncode == 2
        assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "piece", "times", "cause"),
    [
        (TIMELINE, b'{"a":1}\n' * 1000, 2000, "over 50,000 lines of events"),
        ("other.jsonl", b"\n", 50_001, "over 50,000 lines of events"),
        (TIMELINE, MANY_OBJECTS % (b"{}," * 40_000), 101, "over 8,000,000 JSON values"),
        (TIMELINE, b"a" * 2**20, 65, "an event is larger than 64 MiB"),
        ("git/index.patch", b"\n" * 2**20, 65, "an entry is larger than 64 MiB"),
        ("git/status.txt", b" M a\n" * 1000, 1001, "over 1,000,000 lines"),
        ("retries.json", b'{"attempts":[%b{}]}' % (b"{}," * 125_000), 1, "over 250,000 JSON"),
    ],
    ids=["events", "lines", "values", "one event", "patch", "status", "attempts"],
)
def test_every_reader_refuses_a_capsule_past_a_limit(tmp_path, name, piece, times, cause):
    for command in readers(capsule_with(tmp_path / "a.zip", name, piece, times)):
        assert cause in refusal(*command)


def test_deep_nesting_in_any_entry_stops_no_reader(tmp_path):
    deep = "[" * 1000 + "]" * 1000
    message = '{"content":[' * 450 + "]}" * 450
    changes = {
        "manifest.json": entries_of(FORMAT_1)["manifest.json"].rstrip()[:-1]
        + f',"x":{deep}}}'.encode(),
        "stack-trace.json": '{"cause":' * 900 + "{}" + "}" * 900,
        "session/header.json": deep,
        TIMELINE: f'{{"type":"tool/result","data":{{"message":{message}}}}}\n{"[" * MB}\n',
    }
    codes = [run(*each).exit_code for each in readers(changed(FORMAT_1, tmp_path / "a", changes))]
    assert codes == [0, 0, 1, 0, 0, 0]


def test_a_capsule_with_a_message_of_megabytes_opens_whole(tmp_path):
    manifest, message = json.loads(entries_of(FORMAT_1)["manifest.json"]), "it broke\n" * 250_000
    manifest["trigger"]["error"] |= {"message": message, "stack": f"Error: {message}"}
    changes = {"manifest.json": manifest, "failure.json": manifest["trigger"]}
    capsule = tmp_path / "capsules" / "a.zip"
    run_json("redact", changed(FORMAT_1, tmp_path / "unsealed", changes), "--out", capsule)
    assert run_json("show", capsule)["failure"]["message"] == message
    assert "… 249970 lines more" in run("show", capsule).stdout
    assert run("show", capsule, "--full").stdout.count("it broke") > 250_000
    assert run_json("verify", capsule)["ok"]
    assert run_json("list", capsule.parent)["groups"][0]["count"] == 1
    assert run_json("prune", capsule.parent, "--keep", 0)["deleted"] == [str(capsule)]


def test_a_timeline_too_large_to_search_can_be_shown(tmp_path):
    event = compact({"type": "user/message", "data": {"content": "word " * 3000}})
    capsule = capsule_with(tmp_path / "a.zip", TIMELINE, f"{event}\n".encode(), 10_000)
    assert len(json.loads(capped("show", capsule, "--json").stdout)["timeline"]) == 10_000


@pytest.mark.parametrize("data", ["word " * 8000, [[]] * 13_000], ids=["bytes", "values"])
def test_a_timeline_that_we_write_is_within_the_limits(data, monkeypatch):
    monkeypatch.setattr(timeline, "TIMELINE_BUDGET_BYTES", MB)
    monkeypatch.setattr(timeline, "MAX_TIMELINE_VALUES", 20_000)
    small = {"type": "user/message", "seq": 0, "data": {"content": "Fix the build."}}
    large = raw_event({"type": "a", "seq": 1, "data": data})
    content = timeline.timeline_jsonl([raw_event(small), *[large] * 30])
    assert len(content) <= MB
    assert sum(map(content.count, b"[{,:")) <= 20_000
    first, *rest = content.splitlines()
    assert (json.loads(first), len(rest)) == (small, 30)
    assert all(b"[cut" in line for line in rest)


def test_running_out_of_memory_is_one_line(tmp_path):
    (tmp_path / "text").write_bytes("a line 😀\n".encode() * 5 * MB)
    done = capped("redact", tmp_path / "text", memory=800 * MB)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith("there is not enough memory for this input\n")


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path).start().tool("not found", "FS_NOT_FOUND").end()


def test_a_log_line_of_millions_of_objects_counts_as_damaged(log, tmp_path):
    header, *events = log.lines()
    (tmp_path / "log").write_bytes(b"".join([header, MANY_OBJECTS % (b"{}," * 15 * MB), *events]))
    done = capped("pack", tmp_path / "log")
    assert done.stderr.endswith("log:2: it holds over 4,000,000 JSON values\n")
    assert done.stdout.endswith("1 failure in 1 log: 1 written.\n")


def test_commas_in_a_long_text_are_no_values(log, tmp_path):
    log.start().tool('"a":[1,{}],' * MB).end()
    assert run_json("pack", log.write(tmp_path))["problems"] == []


@pytest.mark.parametrize("command", ["pack", "replay"])
@pytest.mark.parametrize(
    ("line", "pack", "cause"),
    [
        (b"\n", bytes, "nearly all its lines are blank"),
        (b"\n", zstd.compress, "nearly all its lines are blank"),
        (b'{"type":"a","seq":99}\n', zstd.compress, "over 2 lines for each of its bytes"),
    ],
)
def test_a_log_of_very_many_lines_is_given_up(log, tmp_path, command, line, pack, cause):
    (tmp_path / "log").write_bytes(pack(log.content() + line * MB))
    [problem] = run_json(command, tmp_path / "log", exit_code=1)["problems"]
    assert cause in problem["message"]
    assert problem["line"] < 300_000


def test_a_long_log_of_short_events_is_read_however_well_it_packs(tmp_path):
    log = Log(tmp_path).start()
    for _ in range(150_000):
        log.add("step/end")
    (tmp_path / "log").write_bytes(zstd.compress(log.tool("no", "E").end().content(), 9))
    assert len(run_json("pack", tmp_path / "log")["capsules"]) == 1


def test_the_logs_of_an_export_share_one_allowance(log, tmp_path):
    member = zstd.compress(log.content() + b"\n" * 60_000)
    export = write_zip(tmp_path / "a.zip", {f"{n}/session.jsonl.zstd": member for n in range(50)})
    result = run_json("pack", export, exit_code=1)
    assert len(result["logs"]) == 2
    assert result["problems"][-1]["file"] == str(export)


def test_an_export_of_thousands_of_logs_is_opened_once(log, tmp_path, monkeypatch):
    header = log.lines()[0]
    export = write_zip(tmp_path / "a.zip", {f"{n}/session.jsonl": header for n in range(2000)})
    opened, zip_file = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda path: opened.append(path) or zip_file(path))
    assert len(run_json("pack", export)["logs"]) == 2000
    assert len(opened) == 2  # to find them, and to read them


@pytest.mark.parametrize("command", ["pack", "show"])
def test_a_zip_of_too_many_entries_is_refused_unopened(tmp_path, command):
    path = write_zip(tmp_path / "a.zip", {f"{n:0400}": "" for n in range(10_000)})
    assert refusal(command, path).endswith("its list of entries is larger than 4 MiB")


def test_replay_refuses_too_many_failures(log, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MAX_REPLAYED_FAILURES", 2)
    log.start().retry(1, 1000).retry(2, 2000)
    assert len(run_json("replay", log.write(tmp_path))["decisions"]) == 2
    assert "over 2 failed requests" in refusal("replay", log.retry(3, 4000).write(tmp_path))
