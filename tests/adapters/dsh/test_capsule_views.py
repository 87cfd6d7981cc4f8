"""What `serve` tells a user of a conversation's capsules."""

import base64
import os
import re
import shutil

import pytest

from dsh_lifeline.adapters.dsh.server.phrases import PHRASES
from support.served import Served, tool_error


@pytest.fixture
def served():
    with Served() as served:
        yield served


def fail(served, *seqs):
    for seq in seqs:
        served.send("event", session="s", event=tool_error(seq, f"boom {seq}"))
    served.ask("checkpoint")


def listing(served, workspace, **fields):
    text = served.ask("list-capsules", session="s", cwd=str(workspace), **fields)["text"]
    assert str(workspace.parent) not in text
    return text


def test_a_phrase_has_the_same_blanks_and_code_in_both_languages():
    def parts(text):
        return set(re.findall(r"{\w+}|`[^`]+`", text))

    for key, english in PHRASES["en"].items():
        assert parts(english) == parts(PHRASES["zh"][key]), key


def test_capsules_in_an_earlier_folder_are_listed_also_after_a_restart(served, tmp_path):
    workspace, notes = tmp_path / "work", tmp_path / "notes"
    workspace.mkdir()
    served.watch(workspace, outputDir=str(tmp_path / "outside"))
    served.send("host-described", notesFolder=str(notes))
    fail(served, 1)
    served.finish()
    [file] = notes.iterdir()
    assert b"boom" not in file.read_bytes()
    file.write_bytes(file.read_bytes() + b'\n[]\n7\n{"session": "s", "fail')  # as after a full disk

    with Served() as again:
        again.watch(workspace, outputDir="new")
        again.send("host-described", notesFolder=str(notes))
        fail(again, 2)
        assert listing(again, workspace).splitlines() == [
            PHRASES["en"]["list.moved"],
            "2 capsules for this session:",
            "Tool failed: boom 2",
            "  new/1970-01-01T00-00-00-002Z_s_tool-error_event-2.zip",
            "Tool failed: boom 1",
            "  <earlier outputDir>/1970-01-01T00-00-00-001Z_s_tool-error_event-1.zip",
        ]
        shutil.rmtree(workspace / "new")
        assert "moved or deleted: 1." in listing(again, workspace)


@pytest.mark.parametrize(
    ("output_dir", "cause"),
    [("taken/caps", "Not a directory"), ("$NO_SUCH/caps", "variable NO_SUCH in outputDir")],
)
def test_a_folder_that_cannot_be_written_is_explained(served, tmp_path, output_dir, cause):
    taken = tmp_path / "taken"
    taken.touch()
    served.watch(tmp_path, outputDir=output_dir)
    served.send("host-described", notesFolder=str(taken / "notes"))  # nor can the notes
    fail(served, 1, 2)
    assert re.match(f"A capsule could not be .*{cause}.*2 failures", listing(served, tmp_path))
    assert "无法写入" in listing(served, tmp_path, language="zh")
    assert list(tmp_path.iterdir()) == [taken]
    assert cause in served.finish()


def test_a_full_folder_is_explained(served, tmp_path):
    (tmp_path / "large.bin").write_bytes(bytes(2**20))
    served.watch(tmp_path, outputDir=".", maxFolderBytes=2**20)
    fail(served, 1)
    assert listing(served, tmp_path) == PHRASES["en"]["missing.skipped"]


def test_only_a_real_capsule_is_handed_out(served, tmp_path):
    served.watch(tmp_path, outputDir="caps")
    fail(served, 1)
    [path] = (tmp_path / "caps").glob("*.zip")
    [listed] = served.ask("describe-capsules", session="s")["capsules"]

    def read(offset=0):
        return served.ask(
            "read-capsule", session="s", capsule=listed["id"], form="zip", offset=offset
        )

    whole = path.read_bytes()
    assert base64.b64decode(read(100)["data"]) == whole[100:]

    elsewhere = path.rename(tmp_path / "elsewhere.zip")
    os.symlink(elsewhere, path)
    assert read()["type"] == "error"
    path.unlink()
    path.write_text("private notes")
    assert read()["type"] == "error"
    assert "(cannot be read)" in listing(served, tmp_path)


def test_refused_settings_that_stop_capsules_are_explained(served, tmp_path):
    served.watch(tmp_path)
    served.ask("configure", row="failure-capsule", settings={"redactPatterns": "one"})
    fail(served, 1)
    assert listing(served, tmp_path) == PHRASES["en"]["list.paused"]
