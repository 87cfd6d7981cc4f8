"""The fault matrix with our client, and with each SDK's and framework's own retry option.

`--cases` also lists each case that did not end right.
"""

import gc
import logging
import multiprocessing
import os
import sys
import threading
import warnings
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor

from measure import report
from peer_retries import PEERS

from dsh_lifeline import Reconnect
from dsh_lifeline.adapters.testing import ManualClock
from support.wire.agents import SDKS, Run
from support.wire.framework_agents import FRAMEWORKS
from support.wire.matrix import PROGRESS_TIMEOUT_MS, cases, is_right
from support.wire.server import ANSWER, WireServer

AGENTS = [*SDKS, *FRAMEWORKS]
CASES = cases(AGENTS)
SETUPS = {"buffered": "ours, buffered", "live": "ours, live", "peer": "its own option"}
OUTCOMES = ("right", "raised", "duplicated", "wrong", "hung")
# Twice the slowest recovery: two timeouts, each followed by an SDK's fixed backoff.
HUNG_AFTER_S = 3
# They mostly wait. With many more, good replies would miss the timeouts.
WORKERS = 4


def new_run(case, setup, url):
    if setup != "peer":
        reconnect = Reconnect(clock=ManualClock(), progress_timeout_ms=PROGRESS_TIMEOUT_MS)
        return Run(url, case.our_client(setup, reconnect), case.is_streamed)
    _, arguments = PEERS[type(case.agent)]
    return Run(url, is_streamed=case.is_streamed, **arguments(case))


def judge(run):
    """The outcome of a run that has returned as a success."""
    if is_right(run):
        return "right"
    is_whole = run.seen.endswith(ANSWER) and set(run.tool_runs) == {(2, 3)}
    return "duplicated" if is_whole else "wrong"


def play(job):
    """The outcome of one case, and what its user has got."""
    index, setup = job
    case, endings = CASES[index], []

    def act():
        try:
            case.play(run)
        except Exception as error:
            endings.append(("raised", repr(error)[:100]))
        else:
            endings.append((judge(run), f"{run.seen!r} {run.tool_runs}"))

    with case.server() as server:
        run = new_run(case, setup, server.url)
        thread = threading.Thread(target=act, daemon=True)
        thread.start()
        thread.join(HUNG_AFTER_S)
        ending = ("hung", "") if thread.is_alive() else endings[0]
        # A hung run must end while the port is ours, or its retries could reach another case.
        server.closing.set()
        thread.join()
    return ending


def check_without_faults():
    """No set-up may lose by being broken. This also loads all modules before any case is timed."""
    for case in CASES:
        for setup in SETUPS if case.fault == "reset" else ():
            with WireServer() as server:
                run = new_run(case, setup, server.url)
                case.play(run)
            assert is_right(run), (str(case), setup, run)


def count_outcomes():
    jobs = [(index, setup) for index in range(len(CASES)) for setup in SETUPS]
    counts = defaultdict(Counter)
    gc.freeze()  # a full collection of all these libraries could outlast a timeout
    with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("fork")) as pool:
        for (index, setup), (outcome, detail) in zip(jobs, pool.map(play, jobs), strict=True):
            for row in (CASES[index].agent, "all"):
                counts[row, setup][outcome] += 1
            if outcome != "right" and "--cases" in sys.argv:
                print(setup, CASES[index], outcome, detail, flush=True)
    return counts


def print_table(counts):
    def line(name, size, cells, option):
        columns = "".join(f"{cell:>23}" for cell in cells)
        print(f"{name:<19}{size:>5}{columns}  {option}".rstrip())

    def row(name, key, option=""):
        cells = ["".join(f"{counts[key, setup][each]:>4}" for each in OUTCOMES) for setup in SETUPS]
        line(name, counts[key, "peer"].total(), cells, option)

    print("Each group of five:", ", ".join(OUTCOMES))
    line("agent", "cases", SETUPS.values(), "")
    for agent in AGENTS:
        row(type(agent).__name__, agent, PEERS[type(agent)][0])
    row("total", "all")


def report_ratios(counts):
    def share(row, setup, outcomes=("right",)):
        return sum(counts[row, setup][each] for each in outcomes) / counts[row, setup].total()

    def compare(name, rows, outcomes=("right",), **goal):
        best = max(rows, key=lambda row: share(row, "peer", outcomes))
        ours, theirs = share("all", "buffered", outcomes), share(best, "peer", outcomes)
        whose = "" if best == "all" else f" ({type(best).__name__})"
        report(name, ours / theirs, detail=f"{ours:.1%} against {theirs:.1%}{whose}", **goal)

    compare("right cases, buffered / the best peer", AGENTS, at_least=2)
    # A caller who reads only the final message does not see repeated text.
    compare("right or duplicated cases, buffered / the best peer", AGENTS, ("right", "duplicated"))
    compare("right cases, buffered / all peers together", ["all"])


def main():
    # Importing `framework_agents` has switched off the tracing of openai-agents and LangSmith.
    os.environ.update(
        LANGCHAIN_TRACING_V2="false", OTEL_SDK_DISABLED="true", PYDANTIC_AI_NO_BANNER="1"
    )
    logging.disable()
    warnings.simplefilter("ignore")
    check_without_faults()
    counts = count_outcomes()
    print_table(counts)
    report_ratios(counts)


if __name__ == "__main__":
    main()
