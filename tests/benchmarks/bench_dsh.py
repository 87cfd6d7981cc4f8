"""What the plugin costs inside the real harness, against the same harness without it."""

import itertools
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from measure import report, seconds

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.replies import CallTool, HttpError
from support.harness import Stage, until

PROBE = Path(__file__).with_name("decision_probe.mjs")


def paired_ratio(name, measure, plain, ours, rounds, at_most):
    """The median ratio of neighbouring runs, whose order alternates."""
    measure(plain), measure(ours)
    pairs = []
    for number in range(rounds):
        order = (plain, ours) if number % 2 else (ours, plain)
        times = {stage: measure(stage) for stage in order}
        pairs.append((times[ours], times[plain]))
    ratios = [mine / theirs for mine, theirs in pairs]
    low, middle, high = statistics.quantiles(ratios)
    baseline = statistics.median(theirs for _, theirs in pairs)
    detail = f"quartiles {low:.3f} and {high:.3f}; {baseline:.2f} s without"
    report(name, middle, at_most=at_most, detail=detail)


def boot(stage):
    harness = stage.harness()
    try:
        return seconds(harness.start)
    finally:
        harness.close()
        stage.wait_for_exit()


def boot_and_answer(stage, sessions=itertools.count()):  # noqa: B008
    """The Python side starts in here, and the provider takes no time that could hide it."""
    harness = stage.harness()
    try:
        booted = seconds(harness.start)
        return booted + seconds(lambda: harness.run("Go.", session_id=f"s{next(sessions)}"))
    finally:
        harness.close()
        stage.wait_for_exit()


def long_turn(stage, sessions=itertools.count()):  # noqa: B008
    stage.provider.script += [
        CallTool("read", {"file_path": "app.py", "limit": step + 1}) for step in range(200)
    ]
    with stage.harness() as harness:
        taken = seconds(lambda: harness.run("Go.", session_id=f"long{next(sessions)}"))
    stage.wait_for_exit()
    assert not stage.capsules()
    return taken


def decisions(stage, events):
    """Milliseconds from the harness raising `agent/request-error` to our `llm/retry` in the log."""
    times = stage.home / f"decisions-{events}.json"
    row = {"id": "probe", "name": str(PROBE), "config": {"events": events, "report": str(times)}}
    stage.configure({"insert": [row]}, reconnect={"maxDelayMs": 1000})
    stage.provider.script += [HttpError(503)] * 16
    with stage.harness() as harness:
        harness.run("Go.", session_id=f"decide{events}")
    return statistics.median(json.loads(times.read_text()))


def idle(stage):
    stage.provider.script += [HttpError(503), HttpError(503), CallTool("read", {"file_path": "x"})]
    with stage.harness() as harness:
        harness.run("Go.", session_id="idle")
        until(stage.capsules)
        process = Path(f"/proc/{stage.python_side()}")

        def ticks():
            return sum(map(int, (process / "stat").read_text().split()[13:15]))

        time.sleep(3)
        before = ticks()
        time.sleep(10)
        used_ms = (ticks() - before) * 1000 / os.sysconf("SC_CLK_TCK")
        resident = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
    report("idle Python side after a retry and a capsule", resident / 1e6, unit="MB")
    report("idle Python side, CPU in 10 s", used_ms, unit="ms")


def main():
    with tempfile.TemporaryDirectory() as scratch, LoopbackProvider() as provider:
        plain = Stage(Path(scratch, "plain"), provider, install=False)
        ours = Stage(Path(scratch, "ours"), provider)
        paired_ratio("boot, default settings", boot, plain, ours, 21, 1.05)
        paired_ratio("boot and a first answer", boot_and_answer, plain, ours, 21, None)
        paired_ratio("200-step turn with no failure", long_turn, plain, ours, 7, 1.05)
        ours.configure(reconnect={"maxDelayMs": 5000})
        paired_ratio("boot, with a setting to check", boot, plain, ours, 21, 1.05)
        idle(ours)
        usual, tenfold = decisions(ours, 10_000), decisions(ours, 100_000)
        detail = f"{tenfold:.2g} ms in a session of 100,000 events"
        report("retry decision, ten times the events", tenfold / usual, at_most=20, detail=detail)


if __name__ == "__main__":
    main()
