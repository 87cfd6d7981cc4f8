"""Our adapters and our fakes pass the suites that integrators run."""

import json

import pytest

from dsh_lifeline import events
from dsh_lifeline.adapters.clock import SystemClock
from dsh_lifeline.adapters.dsh.logs.discovery import find_logs
from dsh_lifeline.adapters.dsh.logs.reader import read_logs
from dsh_lifeline.adapters.dsh.logs.source import LogSource
from dsh_lifeline.adapters.filesystem import LocalFileSystem
from dsh_lifeline.adapters.git import SubprocessGit
from dsh_lifeline.adapters.testing import (
    FakeGit,
    ManualClock,
    MemoryFileSystem,
    ScriptedEventSource,
    contracts,
)
from dsh_lifeline.core.settings import CapsuleSettings
from support.repos import HAS_GIT


class TestClocks(contracts.ClockContract):
    @pytest.fixture(params=[SystemClock, ManualClock])
    def clock(self, request):
        return request.param()


class TestFileSystems(contracts.FileSystemContract):
    @pytest.fixture(params=[LocalFileSystem, MemoryFileSystem])
    def files(self, request):
        return request.param()


@pytest.mark.skipif(not HAS_GIT, reason="it needs git")
class TestSubprocessGit(contracts.GitContract):
    @pytest.fixture
    def git(self):
        return SubprocessGit()


class TestFakeGit(contracts.GitContract):
    @pytest.fixture
    def git(self):
        return FakeGit()

    @pytest.fixture
    def repository(self, git, tmp_path):
        patch = "".join(f"+{line}\n" for line in self.NOTES.splitlines())
        git.add_repository(tmp_path / "r", status=" M docs/notes.txt\n", working_tree_patch=patch)
        return tmp_path / "r"


class TestScriptedEventSource(contracts.EventSourceContract):
    @pytest.fixture
    def source(self):
        script = ScriptedEventSource().session("a").event(events.UserMessage("hello"))
        script.session("b", cwd="/project").event({"type": "note", "seq": 4}).close()
        return script.session("a").event({"type": "note"}).error(ValueError(), turn=1)


class TestLogSource(contracts.EventSourceContract):
    @pytest.fixture
    def source(self, tmp_path):
        rows = [
            {"type": "session", "version": 4, "id": "a", "cwd": str(tmp_path)},
            {"type": "turn/start", "seq": 0, "time": 1, "data": {"turn": 1}},
            {"type": "turn/end", "seq": 1, "time": 2, "data": {"reason": {"kind": "blocked"}}},
        ]
        path = tmp_path / "session.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        for log in read_logs(find_logs([path], print), print):
            yield LogSource(log, ManualClock(), CapsuleSettings(), 10, print)
