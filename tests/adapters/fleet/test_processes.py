"""Real processes with the real openai client, sharing a real store."""

import subprocess
import sys
from contextlib import closing

import pytest

from dsh_lifeline.adapters.route_store import opener
from support.fleets import Gate, Members, meet_a_ban, number_in
from support.harness import until
from support.wire import faults
from support.wire.server import WireServer

COUNT = 8
FORKS_AFTER_A_BAN = """
import contextlib, os, sys, time
from dsh_lifeline import ModelFailure, Reconnect

def refused():
    raise ModelFailure("RATE_LIMIT", retry_after_ms=3_600_000)

reconnect = Reconnect(shared_state=sys.argv[1], max_retries=0)
with contextlib.suppress(ModelFailure):
    reconnect(refused)()
time.sleep(1)
if os.fork() == 0:
    reconnect(print)("sent")
os.wait()
"""


def test_nothing_is_sent_into_a_ban_that_a_killed_member_has_met(address):
    with WireServer() as server, Members(COUNT, server.url, shared_state=address) as members:
        gate = Gate(server)
        ends_s = meet_a_ban(gate, members, address, 4)
        members.ask(members.pids, calls=2)
        answers = members.answers(COUNT - 1)
    assert min(gate.times[1:]) >= ends_s - 0.01
    assert [each["warnings"] for each in answers] == [0] * (COUNT - 1)


def test_a_forked_child_keeps_to_its_parents_ban(address):
    command = [sys.executable, "-c", FORKS_AFTER_A_BAN, address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.stdout, "RATE_LIMIT: Not sent" in done.stderr) == ("", True)


def test_one_members_success_ends_the_waits_of_the_others(address):
    with WireServer() as server, Members(COUNT, server.url, shared_state=address) as members:
        gate = Gate(server)
        gate.fault = faults.status(503)
        members.ask(members.pids[1:])
        until(lambda: number_in(address, "waiting") == COUNT - 1)
        with closing(opener(address)()) as store:
            assert [each["outage"] for each in store.read_all().values()] == [1]
        gate.fault = None
        members.ask(members.pids[:1])
        members.answers(COUNT)
        assert until(lambda: number_in(address, "recovered")) >= 1


@pytest.mark.valkey
def test_members_outlive_the_server_and_share_again_when_it_is_back(valkey_server):
    url = valkey_server.url
    with WireServer() as server, Members(COUNT, server.url, shared_state=url) as members:
        gate = Gate(server)
        gate.fault = faults.status(429)
        members.ask(members.pids)
        until(lambda: number_in(url, "tickets"))
        valkey_server.kill()
        gate.fault = None
        assert [each["warnings"] for each in members.answers(COUNT)] == [1] * COUNT

        valkey_server.start().await_members(COUNT)
        sent = len(gate.times)
        ends_s = meet_a_ban(gate, members, url, 3)
        members.ask(members.pids)
        assert [each["warnings"] for each in members.answers(COUNT - 1)] == [1] * (COUNT - 1)
    assert min(gate.times[sent + 1 :]) >= ends_s - 0.01
