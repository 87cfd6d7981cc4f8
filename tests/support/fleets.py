"""Members of a fleet: on the manual clock, with no threads, and as real processes."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from dsh_lifeline import Reconnect
from dsh_lifeline.adapters.route_store import opener
from dsh_lifeline.adapters.testing import MemoryRouteStore

from .harness import until
from .wire import faults


class SimulatedFleet:
    """Each message takes a millisecond, and each member's clock has its own zero."""

    def __init__(self, clock):
        self.clock, self.store = clock, MemoryRouteStore(clock)
        self.links, self.updates, self.announcements = [], 0, 0

    def member(self, **settings):
        clock = _ShiftedClock(self.clock, 3_600_000 * len(self.links))
        reconnect = Reconnect(clock=clock, **settings)
        self.links.append(_Link(self, clock))
        reconnect._context.service._share_through(self.links[-1])
        return reconnect


class _ShiftedClock:
    def __init__(self, clock, shift_ms):
        self._clock, self._shift_ms = clock, shift_ms
        self.wait, self.wait_async = clock.wait, clock.wait_async

    def wall_ms(self):
        return self._clock.wall_ms() - self._shift_ms

    def monotonic_ms(self):
        return self._clock.monotonic_ms() + self._shift_ms

    def call_at(self, due_ms, callback):
        return self._clock.call_at(due_ms - self._shift_ms + 1e-3, callback)


class _Link:
    is_up = True

    def __init__(self, fleet, clock):
        self.fleet, self.offset_ms = fleet, fleet.store.now_ms() - clock.monotonic_ms()

    def start(self, hear):
        self.hear = hear
        hear(self.fleet.store.read_all(), True)

    def update(self, route, change, reply):
        fleet = self.fleet

        def arrive():
            numbers = fleet.store.update(route, change)
            reply(numbers)
            for link in fleet.links if change.announce else ():
                link.hear({route: numbers}, False)

        fleet.updates += 1
        fleet.announcements += change.announce
        fleet.clock.call_at(fleet.clock.monotonic_ms() + 1, arrive)

    def flush(self):
        pass

    close = flush


class ValkeyServer:
    """A real valkey-server or redis-server on loopback, which keeps nothing on disk."""

    def __init__(self, folder, *options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"valkey://127.0.0.1:{self.port}"
        program = shutil.which("valkey-server") or shutil.which("redis-server")
        assert program, "install valkey-server or redis-server"
        place = ["--port", str(self.port), "--bind", "127.0.0.1", "--dir", str(folder)]
        self._command = [program, *place, "--save", "", *options]

    def start(self):
        def listens():
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return True

        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        until(listens)
        return self

    def kill(self, *_):
        self.process.kill()
        self.process.wait()

    def client(self):
        import valkey

        return valkey.Valkey(port=self.port, host="127.0.0.1", decode_responses=True)

    def await_members(self, count):
        with self.client() as client:
            until(lambda: sum(each["cmd"] == "subscribe" for each in client.client_list()) == count)
        time.sleep(0.3)  # for their first reading

    __enter__, __exit__ = start, kill


class Members:
    """Processes of one agent each, with the real openai client. See `fleet_member.py`."""

    def __init__(self, count, provider_url, **settings):
        script = Path(__file__).with_name("fleet_member.py")
        command = [sys.executable, script, str(count), provider_url, json.dumps(settings)]
        pipe = subprocess.PIPE
        self._parent = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.pids = [self._line()["pid"] for _ in range(count)]
        self.pids.sort()

    def ask(self, pids, calls=1):
        for pid in pids:
            self._parent.stdin.write(f"{pid} {calls}\n")

    def answers(self, count):
        """Each has `pid`, the `time` of its last answer, and the store's `warnings` so far."""
        return [self._line() for _ in range(count)]

    def _line(self):
        return json.loads(self._parent.stdout.readline())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._parent.communicate()


class Gate:
    """A step for every request of a `WireServer`: `fault` while it is set, and else an answer."""

    def __init__(self, server):
        self.fault, self.times = None, []
        server.step_for = self._step

    def _step(self, asked):
        self.times.append(time.time())
        return self.fault or type(asked).answer


def number_in(address, name):
    with contextlib.closing(opener(address)()) as store:
        return max((each.get(name, 0) for each in store.read_all().values()), default=0)


def meet_a_ban(gate, members, address, seconds):
    """The first member meets one and is killed. Gives the time at which it ends."""
    before, gate.fault = number_in(address, "ban_ms"), faults.status(429, retry_after=str(seconds))
    members.ask(members.pids[:1])
    until(lambda: number_in(address, "ban_ms") > before)
    os.kill(members.pids.pop(0), signal.SIGKILL)
    gate.fault = None
    time.sleep(0.5)  # for the news to arrive
    return gate.times[-1] + seconds
