"""A DSH that keeps its sessions in SQLite, and leaves stale logs beside the database."""

import sqlite3
from contextlib import closing

import pytest

from support.command_line import refusal, run, run_json
from support.session_logs import Log
from support.stored_capsules import write_zip

STORE = "home/sessions/.segments/sessions.sqlite"
SESSION = "home/sessions/--app--/s1"


def make_database(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("create table events (json)")


@pytest.fixture
def log(tmp_path):
    return Log(tmp_path).start().tool("no such file", "FS_NOT_FOUND").end()


@pytest.mark.parametrize("given", ["home", "home/sessions", SESSION, f"{SESSION}/session.v4.jsonl"])
def test_stale_logs_are_packed_but_not_as_the_whole_story(tmp_path, log, given):
    make_database(tmp_path / STORE)
    log.write(tmp_path / SESSION)
    result = run("pack", tmp_path / given)
    [error] = result.stderr.splitlines()
    assert (STORE in error, "Export a session" in error, result.exit_code) == (True, True, 1)
    assert result.stdout.endswith("missed: see the errors above.\n1 failure in 1 log: 1 written.\n")


@pytest.mark.parametrize("given", ["home", STORE])
@pytest.mark.parametrize("command", ["pack", "replay"])
def test_the_store_alone_is_refused_with_the_way_round(tmp_path, command, given):
    make_database(tmp_path / STORE)
    assert "Export a session" in refusal(command, tmp_path / given)


def test_an_export_and_a_projects_own_database_raise_no_alarm(tmp_path, log):
    make_database(tmp_path / STORE)
    export = write_zip(tmp_path / "home/sessions/a.zip", {"session.v4.jsonl": log.content()})
    make_database(tmp_path / "project/sessions.db")
    log.write(tmp_path / "project")
    assert run_json("pack", export, tmp_path / "project")["problems"] == []
