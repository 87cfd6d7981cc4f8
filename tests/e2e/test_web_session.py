"""Retries and capsules as a user of the real web UI meets them. One server serves every test."""

import re
import time
from queue import SimpleQueue

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from support.chromium import chromium  # noqa: F401
from support.harness import Stage, is_old_harness, until
from support.routes import spare_provider
from support.web import WebServer
from support.web_page import WebPage, expect

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]

OUTAGE = HttpError(503)


def outage_for(seconds):
    """The first failure is the built-in retry's, and the second is ours."""
    return OUTAGE, HttpError(503, headers={"Retry-After": str(seconds)})


@pytest.fixture(scope="module")
def server(tmp_path_factory, chromium):  # noqa: F811
    if is_old_harness():
        pytest.skip("this harness has no settings API")
    with (
        LoopbackProvider() as provider,
        WebServer(Stage(tmp_path_factory.mktemp("session"), provider, "web")) as server,
    ):
        with WebPage(chromium, server) as tab:
            tab.add_workspace()
            expect(tab.page.get_by_role("treeitem", name="New Session")).to_be_visible()
        yield server


@pytest.fixture
def answer(server):
    """The provider holds each request until the test gives it a reply."""
    replies = SimpleQueue()
    server.stage.provider.otherwise = lambda _: replies.get()
    server.stage.provider.request_times.clear()
    return lambda *more: [replies.put(reply) for reply in more]


@pytest.fixture
def tab(chromium, server):  # noqa: F811
    with WebPage(chromium, server) as tab:
        tab.open_blank_session()
        yield tab
        assert tab.errors == []


def set_delay(tab, label):
    retry, _ = tab.open_card()
    retry["Maximum retry delay"].select_option(label=label)
    retry.save()


def sees_finished_wait(tab, retry, seconds):
    tab.sees(f"Retried model request ({retry}/∞) · {seconds}s")
    *_, failed, resent = tab.server.stage.provider.request_times
    assert resent - failed >= seconds


def restart(tab):
    tab.server.stop()
    tab.server.start()
    tab.load()


def test_a_saved_delay_rules_the_next_wait_mid_chain_and_after_a_restart(tab, server, answer):
    tab.say()
    python = server.stage.python_side()
    answer(OUTAGE, OUTAGE, OUTAGE)
    sees_finished_wait(tab, retry=2, seconds=2)

    set_delay(tab, "1 second")
    tab.open_session()
    answer(OUTAGE)
    sees_finished_wait(tab, retry=3, seconds=1)
    answer(Say("Back again."))
    tab.sees("Back again.")
    assert server.stage.python_side() == python
    assert "failed with" not in server.output  # the countdown says it

    restart(tab)
    tab.open_session()
    tab.say()
    answer(OUTAGE, OUTAGE, OUTAGE)
    sees_finished_wait(tab, retry=2, seconds=1)
    answer(Say("And again."))
    tab.sees("And again.")


def test_a_hand_edit_applies_mid_chain_and_a_bad_one_is_reported(tab, server, answer):
    tab.say()
    answer(OUTAGE, OUTAGE)
    sees_finished_wait(tab, retry=1, seconds=1)

    retry, _ = tab.open_card()
    server.stage.configure(reconnect={"maxDelayMs": 3000})
    expect(retry["Maximum retry delay: custom value"]).to_have_value("3")
    server.stage.configure(reconnect={"maxDelayMs": 5})
    warning = "maxDelayMs must be an integer from 1000 to 2147483647, got 5; the earlier settings"
    until(lambda: warning in server.output)

    tab.open_session()
    answer(OUTAGE, OUTAGE)
    sees_finished_wait(tab, retry=3, seconds=3)
    answer(Say("Back again."))
    tab.sees("Back again.")
    server.stage.configure()


def test_the_countdown_runs_and_stop_ends_it_with_no_request(tab, server, answer):
    wait_s = 15
    tab.say()
    answer(*outage_for(wait_s))
    countdown = tab.page.get_by_text(re.compile(r"Retrying model request \(1/∞\) · \d+s"))
    expect(countdown).not_to_have_text(countdown.inner_text())

    tab.button("Stop generating").click()
    tab.sees("Model request retry cancelled (1/∞)")
    tab.sees_turn_end()
    requests = server.stage.provider.request_times
    due = requests[1] + wait_s
    assert time.monotonic() < due
    until(lambda: time.monotonic() > due + 1)
    assert len(requests) == 2


def test_unloading_during_a_wait_ends_it_and_leaves_the_session_valid(tab, server, answer):
    def switch_off_and_on(name):
        tab.switch(name, on=False)
        tab.switch(name, on=True)

    def reload_row():
        # DSH loads a row anew when its settings change together with something else.
        server.stage.configure({"id": "reconnect", "inject": [], "config": {"maxRetries": 9}})

    requests = server.stage.provider.request_times
    for turn, unload in enumerate(
        [
            lambda: switch_off_and_on("component Lifeline retry"),
            lambda: switch_off_and_on("Lifeline"),
            reload_row,
        ],
        start=1,
    ):
        tab.say()
        answer(*outage_for(3600))
        tab.sees("Retrying model request (1/∞)")
        tab.open_card()
        unload()
        tab.open_session()
        tab.sees_turn_end()
        assert len(requests) == 2 * turn

    tab.say()
    answer(OUTAGE, OUTAGE, Say("Retried by the reloaded row."))
    tab.sees("Retried by the reloaded row.")
    until(lambda: len(server.stage.processes(b"dsh_lifeline\0serve")) == 1)
    assert "the Python side" not in server.output

    server.stage.configure()
    restart(tab)
    tab.open_session()
    tab.say()
    answer(Say("The session still opens."))
    tab.sees("The session still opens.")


def test_a_switch_is_shown_and_the_users_model_stays_chosen(tab, server, answer):
    picker = tab.page.get_by_role("button", name="Select model")
    chosen = picker.inner_text()
    with LoopbackProvider() as spare:
        spare.otherwise = lambda body: Say("From the spare.")
        fallbacks = [{"provider": "spare", "model": "m2"}]
        server.stage.configure(spare_provider(spare), reconnect={"fallbacks": fallbacks})
        restart(tab)
        tab.open_blank_session()
        tab.say()
        answer(HttpError(402, "Insufficient Balance"))
        tab.sees("From the spare.")
        tab.sees("This turn fell back to spare/m2")
        assert picker.inner_text() == chosen

    server.stage.configure()
    restart(tab)
    tab.open_session()
    tab.say()
    answer(Say("From the chosen model."))
    tab.sees("From the chosen model.")


def test_a_capsule_goes_to_the_saved_folder_and_is_announced_and_listed(tab, server, answer):
    _, capsules = tab.open_card()
    capsules["Output folder"].fill("evidence")
    capsules.save()
    tab.open_blank_session()
    tab.say()
    answer(CallTool("read", {"file_path": str(server.stage.workspace / "gone.txt")}), Say("Sorry."))
    tab.sees("Sorry.")
    [capsule] = until(lambda: list((server.stage.workspace / "evidence").glob("*.zip")))
    until(lambda: f"dsh-lifeline: wrote {capsule}: " in server.output)
    assert server.output.count(capsule.name) == 1

    tab.say("/capsules")
    tab.page.get_by_text("1 capsule for this session").click()
    listing = tab.page.get_by_text(f"evidence/{capsule.name}").last.inner_text()
    assert "gone.txt" in listing
    assert str(server.stage.workspace) not in listing
