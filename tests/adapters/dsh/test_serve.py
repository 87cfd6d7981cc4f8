"""The Python side as a process, against a real disk."""

import os
import random
import resource
import subprocess
import zipfile

import pytest

from support.harness import entries_of, json_in, until
from support.served import Served, tool_error

FAILED = {"request": "r", "session": "s", "turn": 1, "step": 1, "provider": "p"}


def capsules(workspace):
    return sorted(workspace.glob(".dsh/failure-capsules/*.zip"))


def still_retries(served):
    served.ask("configure", row="reconnect")
    return served.ask("request-failed", **FAILED, failure={"code": "SERVER"})["type"] == "wait"


@pytest.mark.parametrize(
    "line",
    [
        b"nonsense",
        b"\xff\0",
        b"[]",
        b'{"type": {}}',
        b'{"type": "ping"}',
        b'{"type": "event", "session": null, "event": {}}',
        b'{"type": "event", "session": "s", "event": {"type": "x"}}',
        b'{"type": "event", "session": "s", "event": 5}',
        b'{"type": "configure", "id": 90, "row": "other"}',
        b'{"type": "advance", "id": 91, "ms": 5}',
    ],
)
def test_a_bad_line_gets_an_error_and_stops_nothing(tmp_path, line):
    with Served() as served:
        served.watch(tmp_path)
        served.write(line + b"\r\n\n")
        assert still_retries(served)
        assert [reply["type"] for reply in served.unasked] == ["error"]


def test_at_the_end_of_the_input_what_still_waits_is_packed(tmp_path):
    with Served() as served:
        served.watch(tmp_path)
        served.send("agent-error", session="s", time=5, turn=1, error={"message": "a\x1b[2Jb"})
        told = served.finish()

    [capsule] = capsules(tmp_path)
    assert told == f"dsh-lifeline: wrote {capsule}: Agent error: a\\x1b[2Jb\n"


def test_odd_events_give_a_readable_capsule(tmp_path):
    deep = b"[" * 200_000 + b"]" * 200_000
    with Served() as served:
        served.watch(tmp_path)
        served.write(b'{"type":"event","session":"s","event":{"type":"x","seq":0,"d":%s}}\n' % deep)
        served.send("event", session="s", event=tool_error(1, "\ud83d \0 " + "word " * 10**7))
        served.finish()

    [capsule] = capsules(tmp_path)
    assert json_in(capsule, "failure.json")["error"]["message"].startswith("? \0 word")
    assert len(entries_of(capsule)["timeline.jsonl"].splitlines()) == 2


def test_processes_can_share_a_folder(tmp_path):
    with Served() as first, Served() as second:
        for own, served in (("a", first), ("b", second)):
            for session in ("both", own):
                served.watch(tmp_path, session, captureGit=False)
        for seq in range(20):
            for own, served in (("a", first), ("b", second)):
                for session in ("both", own):
                    served.send("event", session=session, event=tool_error(seq))
        told = first.finish() + second.finish()

    assert len(capsules(tmp_path)) == told.count("wrote") == 60
    assert len(os.listdir(capsules(tmp_path)[0].parent)) == 61
    assert all(zipfile.ZipFile(capsule).testzip() is None for capsule in capsules(tmp_path))


def test_a_kill_in_a_burst_leaves_only_whole_capsules(tmp_path):
    noise = " ".join(random.Random(0).randbytes(8).hex() for _ in range(5000))
    with Served() as served:
        served.watch(tmp_path, captureGit=False)
        for seq in range(100):
            served.send("event", session="s", event=tool_error(seq, noise))
        until(lambda: capsules(tmp_path))

    folder = capsules(tmp_path)[0].parent
    assert sorted(folder.iterdir()) == [folder / ".gitignore", *capsules(tmp_path)]
    assert all(zipfile.ZipFile(capsule).testzip() is None for capsule in capsules(tmp_path))


def test_a_write_that_fails_half_way_leaves_nothing_and_does_not_count_as_packed(tmp_path):
    with Served() as served:
        served.watch(tmp_path)
        before = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (1000, -1))
        for seq in range(3):
            served.send("event", session="s", event=tool_error(seq))
        served.ask("checkpoint")
        assert os.listdir(tmp_path / ".dsh/failure-capsules") == [".gitignore"]

        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, before)
        served.send("event", session="s", event=tool_error(1))
        told = served.finish()

    assert [capsule.name[-11:] for capsule in capsules(tmp_path)] == ["event-1.zip"]
    assert told.count("warning") == 1


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", tmp_path]).returncode:
        pytest.skip("cannot mount a filesystem here")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.mark.parametrize("cause", ["No space left", "Read-only file system"])
def test_a_full_or_read_only_disk_warns_once_and_capture_resumes(small_disk, cause):
    def break_disk(broken):
        if cause.startswith("Read-only"):
            subprocess.check_call(
                ["mount", "-o", f"remount,{'ro' if broken else 'rw'}", small_disk]
            )
        else:
            (small_disk / "filler").write_bytes(b"x" * (252 * 1024 if broken else 0))

    with Served() as served:
        served.watch(small_disk)
        break_disk(True)
        for seq in range(3):
            served.send("event", session="s", event=tool_error(seq))
        served.ask("checkpoint")
        assert still_retries(served)
        assert not [path for path in small_disk.rglob("*") if path.suffix]

        break_disk(False)
        served.send("event", session="s", event=tool_error(3))
        told = served.finish()

    assert len(capsules(small_disk)) == 1
    assert (told.count("warning"), told.count(cause)) == (1, 1)


def test_past_the_folder_budget_only_tool_errors_are_skipped(tmp_path):
    failed_turn = {"type": "turn/end", "data": {"turn": 1, "reason": {"kind": "error"}}}
    with Served() as served:
        served.watch(tmp_path, maxFolderBytes=1024)
        for event in [*map(tool_error, range(3)), {**failed_turn, "seq": 3, "time": 3}]:
            served.send("event", session="s", event=event)
        served.send("event", session="s", event=tool_error(4))
        told = served.finish()

    assert [json_in(each, "failure.json")["eventSeq"] for each in capsules(tmp_path)] == [0, 3]
    assert told.count("maxFolderBytes") == 1


def test_an_output_folder_of_the_users_own_hides_only_capsules_from_git(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/mine.zip").touch()
    with Served() as served:
        served.watch(tmp_path, outputDir="logs")
        served.send("event", session="s", event=tool_error(0))
        served.finish()

    assert len(list(tmp_path.glob("logs/*.zip"))) == 2
    status = subprocess.check_output(["git", "status", "--short", "-uall"], cwd=tmp_path)
    assert status == b"?? logs/mine.zip\n"


def test_listing_answers_when_the_folder_is_in_the_home_of_no_user(tmp_path):
    with Served() as served:
        served.watch(tmp_path, outputDir="~no-such-user/capsules")
        reply = served.ask("list-capsules", session="s", cwd=str(tmp_path))

    assert reply["text"].startswith("The output folder cannot be read.")
