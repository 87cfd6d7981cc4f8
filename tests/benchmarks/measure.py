"""Shared by the benchmarks: interleaved timing, and one line for each figure."""

import statistics
import time


def seconds(action, clock=time.perf_counter):
    start = clock()
    action()
    return clock() - start


def interleaved(*actions, rounds=15, pick=statistics.median, clock=time.perf_counter):
    """The typical seconds of each action. They take turns, so that noise hits all alike."""
    for action in actions:
        action()
    samples = [[seconds(action, clock) for action in actions] for _ in range(rounds)]
    return [pick(column) for column in zip(*samples, strict=True)]


def report(name, value, *, at_most=None, at_least=None, unit="x", detail=""):
    goal = ""
    if at_most is not None:
        goal = f"<= {at_most:g} {'ok' if value <= at_most else 'MISSED'}"
    elif at_least is not None:
        goal = f">= {at_least:g} {'ok' if value >= at_least else 'MISSED'}"
    print(f"{name:<62} {value:>8.3g} {unit:<3} {goal:<15} {detail}".rstrip(), flush=True)
