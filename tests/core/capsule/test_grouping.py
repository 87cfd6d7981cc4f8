"""Each file of `cases/grouping` is a night's failures, model-labelled with their causes."""

import json
import re
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_lifeline.core.capsule.grouping import fingerprint
from dsh_lifeline.core.capsule.tool_call import ToolCall
from dsh_lifeline.core.capsule.triggers import Kind, Trigger, summarize
from dsh_lifeline.core.stack import ErrorInfo, Frame, ResolvedFrame, StackTrace

NIGHTS = sorted((Path(__file__).parents[2] / "cases/grouping").glob("*.json"))
# It is raised in several scripts, and the user's top frame is part of a fingerprint.
SPLIT_BY_FRAME = {"node: require in an ES module"}


def of(message="", kind="tool-error", code=None, name=None, tool=None, arguments=None, frames=()):
    error = ErrorInfo(name, code, message)
    status = re.findall(r"\[exit code: (\d+)\]", message)
    summary = summarize(f"Command exited with {status[-1]}" if status else "Failed", error)
    stack = StackTrace(error, tuple(ResolvedFrame(Frame(**each)) for each in frames))
    call = tool and ToolCall(tool, json.dumps(arguments))
    return fingerprint(Trigger(Kind(kind), "s1", 0, summary, error=error), call, stack)


def of_command(command, output="(no output)", status=1):
    message = f"{output}\n[exit code: {status}]"
    return of(message, code="SHELL_EXIT", tool="bash", arguments={"command": command})


@pytest.mark.parametrize("night", NIGHTS, ids=lambda path: path.stem)
def test_a_night_has_no_splits_and_no_merges(night):
    ids, causes = defaultdict(set), defaultdict(set)
    for cause, failures in json.loads(night.read_bytes()).items():
        for found in (of(**failure).id for failure in failures):
            ids[cause].add(found)
            causes[found].add(cause)
    assert len(ids) > 40
    assert {cause for cause in ids if len(ids[cause]) > 1} == SPLIT_BY_FRAME & ids.keys()
    assert [each for each in causes.values() if len(each) > 1] == []


@pytest.mark.parametrize(
    ("command", "tool"),
    [
        ("cd web && CI=1 timeout 60s npm run build 2>&1 | tail -5", "bash: npm build"),
        ("uv run python3.12 -m pytest -q tests", "bash: pytest"),
        ("bash -lc 'git -C sub diff --quiet'", "bash: git diff"),
        ("cat a.log | grep -c ERROR; echo done", "bash: grep"),
        ("python <workspace>/tools/shard_12.py", "bash: python shard_*.py"),
    ],
)
def test_a_silent_command_is_named_by_what_it_ran(command, tool):
    assert of_command(command).tool == tool


def test_a_command_that_says_nothing_is_told_apart_by_its_status():
    assert of_command("make", status=2).id != of_command("make", status=137).id


PATHS = st.from_regex(r"(/|\./|C:\\|)([a-z]{1,8}[/\\]){1,3}[a-z]{1,8}(\.py|)", fullmatch=True)


@settings(max_examples=50, deadline=None, derandomize=True)
@given(PATHS, st.integers(0, 10**9), st.uuids(), st.datetimes())
def test_paths_numbers_ids_and_times_make_no_difference(path, number, uuid, time):
    line = "Job {} lost {} rows of {} at {}"
    usual = line.format("0e4f-77", 5, "a/b.csv", "2026-08-14 08:20:31")
    assert of(line.format(uuid, number, path, time)).id == of(usual).id


def test_a_group_counts_as_its_first_error():
    def of_group(function):
        frames = (ResolvedFrame(Frame(function, "app.py", 1)),)
        member = StackTrace(ErrorInfo("KeyError", message="'id'"), frames)
        group = StackTrace(
            ErrorInfo(), (ResolvedFrame(Frame("main", "app.py", 9)),), members=(member,)
        )
        return fingerprint(Trigger(Kind.AGENT_ERROR, "s1", 0, ""), None, group).place

    assert (of_group("load"), of_group("save")) == ("load (app.py)", "save (app.py)")


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("{}", "模型不存在/无权限", "输入/输出内容涉及敏感信息"),
        ("{}config.json", "无法读取文件", "磁盘已满无法写入"),
        ("<html>\n<head><title>{}</title></head>\n</html>", "502 Bad Gateway", "504 Time-out"),
        ("Error executing tool query\n{}", "The table is locked", "The login has expired"),
        ("1 validation error for Order\n{}\n  Field required", "name", "age"),
        ("'{}'", "DATABASE_URL", "REGION"),
    ],
)
def test_messages_that_are_alike_around_the_cause(template, one, other):
    frames = [{"function": "load", "file": "app.py"}]
    assert of(template.format(one), frames=frames) != of(template.format(other), frames=frames)


def test_a_command_may_be_a_list():
    assert of("failed", tool="run", arguments={"argv": ["git", "push"]}).tool == "run: git push"


def test_a_wrapped_error_counts_with_its_cause():
    def of_cause(name):
        stack = StackTrace(ErrorInfo("RuntimeError"), cause=StackTrace(ErrorInfo(name)))
        return fingerprint(Trigger(Kind.AGENT_ERROR, "s1", 0, "step failed"), None, stack)

    assert of_cause("KeyError") != of_cause("OSError")


PIECES = [
    "bash -c ",
    "python -m ",
    "uv run ",
    "a=1 ",
    "| ",
    "'",
    '"',
    "{",
    '{"error": ',
    "\n",
    "/",
    ": ",
    "\ud800",
]
ODD_TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(ODD_TEXTS, ODD_TEXTS | st.lists(ODD_TEXTS) | st.none(), st.sampled_from(["command", "path"]))
def test_any_failure_has_one_since_a_capsule_is_not_written_without(message, argument, key):
    assert re.fullmatch("[0-9a-f]{12}", of(message, tool="t", arguments={key: argument}).id)
