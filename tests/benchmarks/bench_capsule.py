"""A whole capsule, redacted and on disk, against plain git output in a plain ZIP."""

import itertools
import random
import shutil
import subprocess
import tempfile
import tracemalloc
from pathlib import Path

from git_baseline import git_baseline
from measure import interleaved, report

from dsh_lifeline.adapters.runtime.capsule_service import CapsuleService
from dsh_lifeline.adapters.wiring import capsule_writer, default_clock
from dsh_lifeline.core.capsule.facts import SessionOpened, raw_event
from dsh_lifeline.core.capsule.outcomes import Status
from dsh_lifeline.core.settings import CapsuleSettings
from support.repos import large_repo, small_repo
from support.served import Served, tool_error

SOURCE = Path(shutil.__file__).read_text()


class Session:
    """Tool calls and their output, each time different, ending in a failure."""

    def __init__(self):
        self._seqs, self._random = itertools.count(), random.Random(1)

    def event(self):
        seq, start = next(self._seqs), self._random.randrange(len(SOURCE) - 800)
        text = SOURCE[start : start + self._random.randrange(800)]
        data = {"turn": 1, "step": seq, "message": {"content": [{"type": "text", "text": text}]}}
        return {"type": ("tool/result", "step/end")[seq % 2], "seq": seq, "time": seq, "data": data}

    def call(self):
        data = {"turn": 1, "callId": "c", "name": "read", "arguments": '{"path": "notes.txt"}'}
        return {"type": "tool/call", "seq": next(self._seqs), "data": data}

    def failure(self):
        return tool_error(next(self._seqs), "cannot read notes.txt: not found")


class InProcess:
    """The service behind `FailureCapsules`, `pack` and `serve`."""

    def __init__(self, workspace, output, events=80, **settings):
        chosen = CapsuleSettings(output_dir=str(output), max_events=events, **settings)
        self._session = Session()
        self._service = CapsuleService(default_clock(), capsule_writer, chosen, self._done)
        self._service.handle(SessionOpened(output.name, {"cwd": str(workspace)}))
        self._name = output.name
        for _ in range(events):
            self._service.record(self._name, raw_event(self._session.event()))

    def _done(self, outcome):
        assert outcome.status is Status.WRITTEN, outcome.problem

    def fail(self, times=1):
        for _ in range(times):
            self._service.record(self._name, raw_event(self._session.call()))
            self._service.record(self._name, raw_event(self._session.failure()))
        self._service.settled().result()


def touching(repository, action):
    """Each run sees a diff that no earlier one has, so nothing can be remembered from it."""
    edits = itertools.count()
    changed = max(
        filter(Path.is_file, repository.glob("[!.]*/**/*")), key=lambda p: p.stat().st_mtime
    )

    def run():
        with changed.open("a") as file:
            file.write(f"# edit {next(edits)}\n")
        action()

    return run


def both_front_ends(repository, output, name, target):
    """They take turns with one baseline, whose own time drifts by more than they differ."""
    session = Session()
    with Served(stderr=subprocess.DEVNULL) as served:
        served.watch(repository, outputDir=str(output / "serve"))
        for _ in range(80):
            served.send("event", session="s", event=session.event())

        def fail():
            served.send("event", session="s", event=session.call())
            served.send("event", session="s", event=session.failure())
            served.ask("checkpoint")

        ways = {"in process": InProcess(repository, output / "api").fail, "serve": fail}
        runs = [touching(repository, way) for way in ways.values()]
        *times, plain = interleaved(*runs, lambda: git_baseline(repository), rounds=41)
    for way, taken in zip(ways, times, strict=True):
        detail = f"{taken * 1000:.4g} ms against {plain * 1000:.4g} ms"
        report(f"capsule, {name}, {way}", taken / plain, at_most=target, detail=detail)


def peak_memory(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling(name, small, large):
    usual, tenfold = interleaved(small, large, rounds=7)
    report(f"capsule, ten times the {name}: time", tenfold / usual, at_most=20)
    report(
        f"capsule, ten times the {name}: memory",
        peak_memory(large) / peak_memory(small),
        at_most=20,
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        scratch = Path(scratch)
        small, large = small_repo(scratch / "small"), large_repo(scratch / "large")
        for repository, name, target in ((small, "30 files", 1.5), (large, "8,000 files", 1.0)):
            both_front_ends(repository, scratch / f"out-{target}", name, target)

        burst = InProcess(large, scratch / "burst")
        ours, plain = interleaved(
            touching(large, lambda: burst.fail(100)), lambda: git_baseline(large), rounds=5
        )
        report("capsule, burst of 100, 8,000 files, each", ours / 100 / plain, at_most=0.3)

        usual, tenfold = (InProcess(small, scratch / f"events-{n}", n).fail for n in (800, 8000))
        scaling("events", usual, tenfold)
        edited = [small_repo(scratch / f"diff-{n}") for n in (1, 10)]
        runs = []
        for repository, size in zip(edited, (8, 80), strict=True):
            victim = next(path for path in repository.glob("[!.]*/**/*") if path.is_file())
            victim.write_text(SOURCE * size)
            packer = InProcess(repository, scratch / f"out-{size}", max_git_bytes=16 * 2**20)
            runs.append(touching(repository, packer.fail))
        scaling("diff", *runs)


if __name__ == "__main__":
    main()
