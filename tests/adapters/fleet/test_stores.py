"""Each store against the contract, and a `Reconnect` with a store that does not work."""

import gc
import json
import os
import signal
import socket
import sqlite3
import threading
from contextlib import closing

import pytest

from dsh_lifeline import ModelFailure, Reconnect, SettingsError
from dsh_lifeline.adapters.route_store import VARIABLE, opener
from dsh_lifeline.adapters.testing import MemoryRouteStore
from dsh_lifeline.adapters.testing.contracts import RouteStoreContract
from dsh_lifeline.core.retry.route import route_key
from dsh_lifeline.ports.outbound.route_store import Change
from support.command_line import run
from support.embedding import Model, Retries
from support.fleets import ValkeyServer
from support.harness import until

PASSWORD = "plum-tractor-vienna"


class TestMemory(RouteStoreContract):
    @pytest.fixture
    def open_store(self):
        return MemoryRouteStore().connect


class TestRealStores(RouteStoreContract):
    @pytest.fixture
    def open_store(self, address):
        return opener(address)


def troubled_call(**settings):
    retries = Retries(**settings)
    errors = ModelFailure("SERVER"), ModelFailure("RATE_LIMIT"), ModelFailure("SERVER")
    with retries.reconnect as reconnect:
        assert [reconnect(Model(*errors).ask)() for _ in range(2)] == ["answer"] * 2
    assert retries.delays == [1000, 2000, 4000] * 2


def store_warnings(caplog):
    return [line for line in caplog.messages if "goes on alone" in line]


def test_a_file_that_is_no_database_costs_one_warning_and_is_left_as_it_is(tmp_path, caplog):
    (tmp_path / "notes.txt").write_text("My notes. " * 100)
    troubled_call(shared_state=tmp_path / "notes.txt")
    [warning] = store_warnings(caplog)
    assert "not a database" in warning
    assert (tmp_path / "notes.txt").read_text() == "My notes. " * 100


def test_a_file_that_stays_locked_costs_one_warning(tmp_path, caplog):
    with closing(sqlite3.connect(tmp_path / "state.db")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        reconnect = Reconnect(shared_state=tmp_path / "state.db")
        assert reconnect(Model().ask)() == "answer"
        assert len(until(lambda: store_warnings(caplog))) == 1
        reconnect.close()


@pytest.mark.parametrize("numbers", [{"version": 1}, {"version": 1, "ban_ms": float("inf")}])
def test_numbers_that_make_no_sense_cost_one_warning(numbers, caplog):
    store = MemoryRouteStore()
    store.update(route_key(None), Change(numbers))
    troubled_call(route_store=store.connect)
    assert len(store_warnings(caplog)) == 1


@pytest.mark.valkey
@pytest.mark.parametrize("listens", [False, True], ids=["down", "silent"])
def test_a_server_that_does_not_answer_costs_one_warning_without_the_password(listens, caplog):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        troubled_call(shared_state=f"redis://me:{PASSWORD}@127.0.0.1:{server.getsockname()[1]}/2")
        assert len(until(lambda: store_warnings(caplog))) == 1
    assert PASSWORD not in caplog.text


@pytest.mark.valkey
def test_a_change_is_announced_though_its_writer_dies_right_after_it(valkey_server, monkeypatch):
    from valkey.client import Pipeline

    def execute_and_die(pipeline, execute=Pipeline.execute):
        execute(pipeline)
        raise SystemExit

    numbers = {"ban_ms": 1799104638731.3254, 'a "name"': -1e-7}
    open_store = opener(valkey_server.url)
    with closing(open_store()) as writer, closing(open_store()) as listener:
        monkeypatch.setattr(Pipeline, "execute", execute_and_die)
        with pytest.raises(SystemExit):
            writer.update("r", Change(numbers, announce=True))
        assert listener.news(5) == {"r": numbers}


@pytest.mark.valkey
def test_a_server_that_freezes_holds_up_no_request(valkey_server, caplog):
    with Reconnect(shared_state=valkey_server.url) as reconnect:
        os.kill(valkey_server.process.pid, signal.SIGSTOP)
        assert reconnect(Model(ModelFailure("RATE_LIMIT")).ask)() == "answer"
        assert len(until(lambda: store_warnings(caplog))) == 1


@pytest.mark.valkey
def test_a_password_works_healthy_calls_send_nothing_and_every_key_expires(tmp_path, caplog):
    with ValkeyServer(tmp_path, "--requirepass", PASSWORD) as server:
        client = server.client()
        client.connection_pool.connection_kwargs["password"] = PASSWORD
        url = server.url.replace("//", f"//:{PASSWORD}@")
        with Reconnect(shared_state=url, max_retries=0) as reconnect:
            before = client.info()["total_commands_processed"]
            for _ in range(100):
                reconnect(Model().ask)()
            assert client.info()["total_commands_processed"] == before + 1
            with pytest.raises(ModelFailure):
                reconnect(Model(ModelFailure("RATE_LIMIT")).ask)()
        assert [client.ttl(key) > 0 for key in client.scan_iter()] == [True, True]
    assert store_warnings(caplog) == []


def test_the_variable_names_the_store_and_the_setting_can_change(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "a.db"))
    with Reconnect() as reconnect:
        until((tmp_path / "a.db").exists)
        reconnect.configure(shared_state=tmp_path / "b.db")
        until((tmp_path / "b.db").exists)


def test_a_bad_url_is_refused_and_no_url_is_shown():
    with pytest.raises(SettingsError, match="shared_state must be a file's path") as raised:
        Reconnect(shared_state=f"pg://:{PASSWORD}@db")
    assert "plum" not in str(raised.value)


def test_the_threads_end_with_the_reconnect():
    before = set(threading.enumerate())
    reconnect = Reconnect(route_store=MemoryRouteStore().connect)
    started = set(threading.enumerate()) - before
    del reconnect
    gc.collect()
    assert started
    until(lambda: not any(thread.is_alive() for thread in started))


def doctors_finding(tmp_path):
    report = json.loads(run("doctor", "--json", "--dsh-home", tmp_path).stdout)
    return next(each for each in report["findings"] if each["check"] == "store")


def test_doctor_checks_the_store(address, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, address)
    assert doctors_finding(tmp_path)["status"] == "ok"
    assert not (tmp_path / "new folder").exists()
    with closing(opener(address)()) as store:
        store.update("r", Change({"a": 1}))
    assert doctors_finding(tmp_path)["detail"].endswith("routes in it: 1")


@pytest.mark.parametrize("name", ["notes.txt", "notes.txt/state.db", "http://127.0.0.1"])
def test_doctor_finds_a_store_that_cannot_be_used(name, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("My notes. " * 100)
    monkeypatch.setenv(VARIABLE, name if "://" in name else str(tmp_path / name))
    assert doctors_finding(tmp_path)["status"] == "problem"
