"""The settings card when Python or DSH refuses something."""

# ruff: noqa: F811
import json
import os
import signal
from urllib.parse import urljoin

import pytest

from dsh_lifeline.adapters.demo.replies import HttpError
from support.card_server import DELAY, ROUTE, UNKNOWN_RETRIES, saved, server, tab  # noqa: F401
from support.chromium import chromium  # noqa: F401
from support.harness import entries_of, is_old_harness, until
from support.web import WebServer
from support.web_page import WebPage, expect

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]


def test_bad_hand_edits_are_marked_and_can_be_mended(tab, server):
    mistakes = {"retryQuota": "yes", "unknownMaxRetries": 500, "sharedState": "x://u:hunter2@h"}
    mistakes["fallbacks"] = [{"model": "m", "apiKey": "hunter2"}]
    server.stage.configure(reconnect={"maxDelayMs": 1500, **mistakes})
    expect(tab.retry.refusal).to_contain_text("retryQuota must be true or false, got 'yes'")
    expect(tab.retry.refusal).to_contain_text("the earlier settings stay in force")
    expect(tab.retry.problem("retryQuota")).to_contain_text('has "yes" here')
    expect(tab.retry.problem("unknownMaxRetries")).to_have_text("Must be at most 100.")
    expect(tab.retry[f"{DELAY}: custom value"]).to_have_value("1500")
    expect(tab.retry.note("maxDelayMs")).to_have_text("In force: 60 seconds")
    expect(tab.retry[UNKNOWN_RETRIES]).to_be_enabled()
    assert "hunter2" not in tab.retry.section.inner_text()
    tab.retry["Shared state"].fill("")  # it has unfolded by itself
    tab.retry.press("Remove: Fallback 1")
    tab.retry.reset()
    tab.retry.save()
    assert saved(server, "reconnect") is None
    expect(tab.retry.refusal).to_be_hidden()


def test_beside_a_mistyped_list_git_can_be_switched_off_and_stays_off(tab, server):
    stage = server.stage

    def next_capsule():
        before = set(stage.capsules())
        stage.provider.script.append(HttpError(401, "Invalid API key"))
        tab.say()
        [capsule] = until(lambda: set(stage.capsules()) - before)
        tab.sees_turn_end()
        return b"".join(entries_of(capsule).values())

    (stage.workspace / "app.py").write_text("print('unpublished work')\n")
    stage.configure(capsule={"ignoreToolErrorCodes": "FS_NOT_FOUND"})
    expect(tab.capsules.refusal).to_contain_text("ignoreToolErrorCodes must be a list of strings")
    expect(tab.capsules.note("triggerOnToolError")).to_have_text("In force: off")
    tab.add_workspace()
    tab.open_blank_session()
    assert b"unpublished work" in next_capsule()

    tab.open_card()
    tab.capsules["Git evidence"].click()
    tab.capsules.save_button.click()
    expect(tab.capsules.status).to_contain_text("Saved, but not all settings are in force")
    tab.open_session()
    assert b"unpublished work" not in next_capsule()
    os.kill(stage.python_side(), signal.SIGKILL)
    assert b"unpublished work" not in next_capsule()

    tab.open_card()
    tab.capsules.press("Replace it with what is shown")
    tab.capsules.save()
    mended = {"ignoreToolErrorCodes": ["FS_NOT_FOUND"], "captureGit": False}
    assert saved(server, "failure-capsule") == mended


def test_a_misspelt_key_stops_the_row_until_it_is_corrected(tab, server):
    server.stage.configure(reconnect={"maxDelay": 5000})
    expect(tab.retry.refusal).to_contain_text("unknown setting 'maxDelay'")
    expect(tab.retry.refusal).to_contain_text("did not start")
    expect(tab.retry[DELAY]).to_be_hidden()
    server.stage.configure(reconnect={"maxDelayMs": 5000})
    expect(tab.retry[DELAY]).to_have_value("5000")


def test_a_config_that_is_not_a_mapping_stops_capsules(tab, server):
    server.stage.configure(capsule=[{"captureGit": False}])
    expect(tab.capsules.refusal).to_contain_text("settings must be a mapping")
    expect(tab.capsules.refusal).to_contain_text("no capsule is written")
    server.stage.configure(capsule={"captureGit": False})
    expect(tab.capsules["Git evidence"]).not_to_be_checked()
    expect(tab.capsules.refusal).to_be_hidden()
    expect(tab.capsules.note("triggerOnTurnFailure")).to_be_hidden()


def test_a_save_that_dsh_refuses_in_part_says_so_and_keeps_that_draft(tab, server):
    home_patch = server.stage.home / "cordis.patch.yml"
    home_patch.write_text("[{id: reconnect, config: {maxRetries: 4}}]")
    try:
        expect(tab.retry["Retry budget"]).to_have_value("4")
        tab.retry["Retry budget"].fill("5")
        tab.capsules["Timeline events"].fill("9")
        tab.retry.save_button.click()
        expect(tab.retry.status).to_contain_text("Only Capsules was saved. DSH refused Retry.")
        assert saved(server, "failure-capsule") == {"maxEvents": 9}
        tab.retry.save_button.click()
        expect(tab.retry.status).to_contain_text("Not saved")
        expect(tab.retry["Retry budget"]).to_have_value("5")
    finally:
        home_patch.write_text("[]")


def test_nothing_is_saved_while_python_cannot_check_it(tab, server):
    tab.capsules["Timeline events"].fill("9")
    tab.capsules.save()
    python = server.stage.python_side()
    tab.capsules["Timeline events"].fill("10")
    os.kill(python, signal.SIGSTOP)  # the relay replaces it after five seconds
    tab.capsules.save_button.click()
    expect(tab.capsules.status).to_contain_text("did not answer")
    assert saved(server, "failure-capsule") == {"maxEvents": 9}
    tab.capsules.save()
    assert saved(server, "failure-capsule") == {"maxEvents": 10}


def test_the_routes_answer_only_the_signed_in_user_and_refuse_nonsense(tab, chromium, server):
    report, check = urljoin(server.url, ROUTE), urljoin(server.url, f"{ROUTE}/check")
    with chromium.new_context() as stranger:
        assert stranger.request.get(report).status == stranger.request.post(check).status == 401
    for body in ("{", "null", json.dumps({"row": "other"})):
        assert tab.page.request.post(check, data=body).status == 400


def test_a_row_that_failed_at_boot_says_why(chromium, make_stage):
    if is_old_harness():
        pytest.skip("this harness does not boot with a bad setting")
    stage = make_stage("web")
    stage.configure(capsule={"redactPatterns": ["<b>("], "captureGti": False})
    with WebServer(stage) as server, WebPage(chromium, server) as tab:
        _, capsules = tab.open_card()
        for words in ("got ['<b>(']", "unknown setting 'captureGti'", "did not start"):
            expect(capsules.refusal).to_contain_text(words)
