"""A `Reconnect` and `FailureCapsules` on fakes, and model calls that fail as told."""

import asyncio
import json
import threading

from dsh_lifeline import FailureCapsules, ModelFailure, Reconnect, events
from dsh_lifeline.adapters.testing import FakeGit, ManualClock, MemoryFileSystem

# Put together here, so that no line of source looks like a credential.
KEY = "sk-" + "aB3dE5gH7jK9mN1pQ2rS4tU6vW8xY0zC"


def outage(count=1, **details):
    return [ModelFailure("SERVER", "down", **details) for _ in range(count)]


class Model:
    """Raises each of `errors` in turn, then answers."""

    def __init__(self, *errors):
        self.errors = list(errors)
        self.calls = 0

    def ask(self):
        self.calls += 1
        if self.errors:
            raise self.errors.pop(0)
        return "answer"

    async def ask_async(self):
        return self.ask()


class Retries:
    def __init__(self, *, auto_advance=True, **options):
        self.clock = ManualClock(auto_advance=auto_advance)
        self.events = []
        self.reconnect = Reconnect(clock=self.clock, on_event=self.events.append, **options)

    @property
    def delays(self):
        return [e.delay_ms for e in self.events if isinstance(e, events.RetryScheduled)]

    @property
    def story(self):
        return [type(event).__name__.removeprefix("Retry") for event in self.events]

    def is_at_rest(self):
        """No request is left on a route, and no timer is set."""
        routes = self.reconnect._context.service.failing
        return not routes and not self.clock.advance_to_next_timer()


class Capsules:
    def __init__(self, **options):
        self.clock, self.files, self.git = ManualClock(), MemoryFileSystem(), FakeGit()
        fakes = {"clock": self.clock, "files": self.files, "git": self.git}
        self.capsules = FailureCapsules(**fakes | options)
        self.session = self.capsules.session("s", cwd="/project")

    def written(self):
        """Close, and give the entries of each capsule."""
        self.capsules.close()
        return [self.entries(path) for path in self.capsules.paths]

    def entries(self, path):
        return {name: _parsed(name, text) for name, text in self.files.unzip(path).items()}

    def kinds(self):
        return [capsule["failure.json"]["kind"] for capsule in self.written()]


def _parsed(name, text):
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in text.split("\n") if line]
    return json.loads(text) if name.endswith(".json") else text


async def settle():
    """Let every task run on to its next wait."""
    for _ in range(20):
        await asyncio.sleep(0)


class HeldGit(FakeGit):
    def __init__(self):
        super().__init__()
        self.add_repository("/project")
        self.go_on = threading.Event()

    def read(self, folder, max_bytes):
        assert self.go_on.wait(60)
        return super().read(folder, max_bytes)
