"""What embedding costs a host while nothing fails: a call, an event, the import."""

import asyncio
import json
import subprocess
import sys
import tempfile

import backoff
import stamina
import tenacity
from measure import interleaved, report

from dsh_lifeline import FailureCapsules, Reconnect, events

CALLS = 2000
IMPORTS = {
    "import dsh_lifeline": "import dsh_lifeline",
    "import Reconnect and FailureCapsules": "from dsh_lifeline import FailureCapsules, Reconnect",
}


def decorators():
    return {
        "ours": Reconnect(),
        "tenacity": tenacity.retry(retry=tenacity.retry_if_exception_type(OSError)),
        "stamina": stamina.retry(on=OSError),
        "backoff": backoff.on_exception(backoff.expo, OSError),
    }


def ask(prompt):
    return prompt


async def ask_async(prompt):
    return prompt


def calls(function):
    def run():
        for _ in range(CALLS):
            function("hello")

    return run


def awaited_calls(function, runner):
    async def run():
        for _ in range(CALLS):
            await function("hello")

    return lambda: runner.run(run())


def blocks(attempts):
    def run():
        for _ in range(CALLS):
            for attempt in attempts():
                with attempt:
                    ask("hello")

    return run


def against_the_fastest(name, actions):
    times = dict(zip(actions, interleaved(*actions.values(), rounds=9, pick=min), strict=True))
    detail = ", ".join(f"{who} {taken / CALLS * 1e6:.3g} us" for who, taken in times.items())
    report(name, times.pop("ours") / min(times.values()), at_most=0.5, detail=detail)


def successful_calls():
    wrappers = decorators()
    sync = {who: calls(wrap(ask)) for who, wrap in wrappers.items()}
    against_the_fastest("successful call, against the fastest peer", sync)
    with asyncio.Runner() as runner:
        awaited = {who: awaited_calls(wrap(ask_async), runner) for who, wrap in wrappers.items()}
        against_the_fastest("successful async call, against the fastest peer", awaited)
    retrying = tenacity.Retrying()
    loops = {
        "ours": blocks(lambda: wrappers["ours"]),
        "tenacity": blocks(lambda: retrying),
        "stamina": blocks(lambda: stamina.retry_context(on=OSError)),
    }
    against_the_fastest("successful block, against the fastest peer", loops)


def message(role, text, **more):
    return {"role": role, "content": [{"type": "text", "text": text}], **more}


def ordinary_events():
    source = 'def price(item):\n    return item.cost * rates["vat"]\n'
    tool = {"name": "read", "description": "Read a file. " * 20, "parameters": {"type": "object"}}

    def result(text):
        data = {"turn": 1, "step": 2, "message": message("tool", text, isError=False)}
        return {"type": "tool/result", "data": data}

    user = {"type": "user/message", "data": message("user", "Fix the failing test.")}
    return {
        "step marker": {"type": "step/start", "data": {"turn": 1, "step": 2}},
        "user message": user,
        "user message with seq and time": {**user, "seq": 0, "time": 1_800_000_000_000},
        "short tool result": result(source),
        "long tool result": result(source * 150),
        "request header": {"type": "request/header", "data": {"tools": [tool] * 60}},
    }


def each_of(action, batches):
    def run():
        for event in next(batches):
            action(event)

    return run


def recording(name, event, as_json, rounds=15, count=500):
    def batches():
        for start in range(0, (rounds + 1) * count, count):
            is_numbered = isinstance(event, dict) and "seq" in event
            yield [{**event, "seq": start + n} if is_numbered else event for n in range(count)]

    with FailureCapsules() as capsules:
        ours, theirs = interleaved(
            each_of(capsules.session().record, iter(list(batches()))),
            each_of(json.dumps, iter([[as_json] * count] * (rounds + 1))),
            rounds=rounds,
            pick=min,
        )
    size = len(json.dumps(as_json))
    detail = f"{ours / count * 1e6:.3g} us against {theirs / count * 1e6:.3g} us, {size} bytes"
    report(f"record a {name}, against json.dumps", ours / theirs, at_most=1, detail=detail)


def import_seconds(statement, cache):
    """With compiled files, as after an install."""
    program = f"import time; t = time.process_time(); {statement}; print(time.process_time() - t)"
    command = [sys.executable, "-P", "-E", "-X", f"pycache_prefix={cache}", "-c", program]
    return float(subprocess.check_output(command))


def imports():
    statements = ["import attrs, cattrs, transitions, tenacity", *IMPORTS.values()]
    with tempfile.TemporaryDirectory() as cache:
        samples = [[import_seconds(each, cache) for each in statements] for _ in range(9)]
    baseline, *ours = map(min, zip(*samples, strict=True))
    for name, taken in zip(IMPORTS, ours, strict=True):
        detail = f"{taken * 1000:.3g} ms against {baseline * 1000:.3g} ms"
        report(f"{name}, against four libraries", taken / baseline, at_most=1.5, detail=detail)


def main():
    successful_calls()
    ordinary = ordinary_events()
    for name, event in ordinary.items():
        recording(name, event, event)
    typed = events.UserMessage("Fix the failing test.")
    recording("typed user message", typed, ordinary["user message"])
    imports()


if __name__ == "__main__":
    main()
