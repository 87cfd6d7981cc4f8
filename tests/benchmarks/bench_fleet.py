"""40 processes of one agent each, with the real openai client and a real store, in real time."""

import statistics
import tempfile
import time
from contextlib import ExitStack, closing

from measure import report

from dsh_lifeline.adapters.route_store import opener
from dsh_lifeline.ports.outbound.route_store import Change
from support.fleets import Gate, Members, ValkeyServer, meet_a_ban
from support.wire import faults
from support.wire.server import WireServer

COUNT = 40
OUTAGE_S = 93  # it ends in the middle of the backoff's wait from 63 s to 123 s


def outage(groups):
    for gate, members in groups.values():
        gate.fault = faults.status(503)
        members.ask(members.pids)
    time.sleep(OUTAGE_S)
    back, idle = time.time(), {}
    for gate, _ in groups.values():
        gate.fault = None
    for name, (_, members) in groups.items():
        idle[name] = statistics.fmean(each["time"] - back for each in members.answers(COUNT))
    for name in ("Valkey", "SQLite"):
        requests = len(groups[name][0].times) / len(groups["alone"][0].times)
        detail = (
            f"{idle[name]:.3g} s against {idle['alone']:.3g} s, {requests:.2f} times the requests"
        )
        report(f"{name}: back sooner by", idle["alone"] / idle[name], at_least=10, detail=detail)


def ban(name, gate, members, address):
    sent = len(gate.times)
    ends_s = meet_a_ban(gate, members, address, 10)
    members.ask(members.pids)
    answers = members.answers(len(members.pids))
    early = sum(time_s < ends_s - 0.01 for time_s in gate.times[sent + 1 :])
    detail = f"at most {max(each['warnings'] for each in answers)} warnings in a process"
    report(f"{name}: requests sent into a ban", early, at_most=0, unit="", detail=detail)


def restart(gate, members, server):
    gate.fault = faults.status(429)
    members.ask(members.pids)
    time.sleep(1.5)
    server.kill()
    gate.fault = None
    answered = len(members.answers(len(members.pids)))
    report("Valkey killed: members that got their answer", answered, at_least=COUNT - 1, unit="")
    server.start().await_members(len(members.pids))
    ban("Valkey restarted", gate, members, server.url)


def load(server, listeners=500, rounds=500):
    """The server's own processor time for an update, and for each copy of an announcement."""

    def cost_us(change):
        before = client.info("cpu")
        for _ in range(rounds):
            store.update("route", change)
        after = client.info("cpu")
        return sum(after[k] - before[k] for k in ("used_cpu_sys", "used_cpu_user")) / rounds * 1e6

    with ExitStack() as stack, server.client() as client:
        store = stack.enter_context(closing(opener(server.url)()))
        store.update("route", Change({f"number {n}": 1.8e12 for n in range(26)}))
        quiet_us = cost_us(Change(at_least={"tickets": 1}, add={"tickets": 1}))
        for _ in range(listeners):
            stack.enter_context(closing(opener(server.url)()))
        told_us = cost_us(Change(add={"version": 1}, announce=True))
    report("the server's time for an update", quiet_us, unit="µs")
    report("for an announcement, for each member", (told_us - quiet_us) / listeners, unit="µs")


def main():
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(ValkeyServer(folder))
        addresses, groups = (
            {"Valkey": server.url, "SQLite": f"{folder}/state.db", "alone": None},
            {},
        )
        for name, address in addresses.items():
            provider = stack.enter_context(WireServer())
            members = stack.enter_context(Members(COUNT, provider.url, shared_state=address))
            groups[name] = Gate(provider), members
        outage(groups)
        for name in ("Valkey", "SQLite"):
            ban(name, *groups[name], addresses[name])
        restart(*groups["Valkey"], server)
    with tempfile.TemporaryDirectory() as folder, ValkeyServer(folder) as server:
        load(server)


if __name__ == "__main__":
    main()
