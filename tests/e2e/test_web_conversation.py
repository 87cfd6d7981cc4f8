"""The countdown, the notice and the list of capsules in the real web UI, on one server."""

import io
import os
import re
import shutil
import time
import zipfile
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.replies import CallTool, HttpError, Say
from dsh_lifeline.adapters.reports.markdown import bug_report
from dsh_lifeline.adapters.reports.reader import read_report
from support.chromium import chromium  # noqa: F401
from support.harness import Stage, entries_of, is_old_harness, json_in, until
from support.web import WebServer
from support.web_page import WebPage, expect

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]

OUTAGE = HttpError(503, "The service is down")
READ_MISSING = CallTool("read", {"file_path": "gone.txt"})
RETRY = {"maxRetries": 7, "retryRules": [{"status": 418, "action": "stop"}]}


@pytest.fixture(scope="module")
def server(tmp_path_factory, chromium):  # noqa: F811
    if is_old_harness():
        pytest.skip("this harness cannot start a web session")
    with LoopbackProvider() as provider:
        stage = Stage(tmp_path_factory.mktemp("conversation"), provider, "web")
        stage.env["EVIDENCE"] = str(stage.home / "evidence")
        stage.configure(reconnect=RETRY)
        with WebServer(stage) as server:
            with WebPage(chromium, server) as tab:
                tab.add_workspace()
                expect(tab.page.get_by_role("treeitem", name="New Session")).to_be_visible()
            yield server


@pytest.fixture
def provider(server):
    server.stage.provider.script.clear()
    server.stage.provider.request_times.clear()
    return server.stage.provider


@pytest.fixture
def tab(chromium, server):  # noqa: F811
    with WebPage(chromium, server, permissions=["clipboard-read", "clipboard-write"]) as tab:
        tab.open_blank_session()
        yield tab
        assert tab.errors == []


def notice(tab):
    return tab.page.get_by_role("complementary", name="Lifeline").last


def restart(tab, **settings):
    tab.server.stop()
    tab.server.stage.configure(**settings)
    tab.server.start()
    tab.load()


def downloaded(tab, place, name):
    with tab.page.expect_download() as download:
        place.get_by_role("link", name=name).click()
    return download.value.path()


def seconds_shown(tab, retry):
    timer = tab.page.get_by_role("timer")
    expect(timer).to_contain_text(f"({retry}/7)")
    return int(re.search(r"(\d+)s", timer.inner_text())[1])


def test_the_time_is_true_retry_now_ends_it_and_a_budget_is_named(tab, provider):
    requests = provider.request_times
    provider.script += [OUTAGE] * 9  # the first is DSH's own to retry
    with tab.page.expect_request(re.compile("lifeline/waits[?]")) as asked:
        tab.say()
    waits = asked.value.url

    def has_come_to_the_wait_of_32_s():
        retries = [wait["retry"] for wait in tab.page.request.get(waits).json()["waits"]]
        if retries in ([3], [4], [5]):
            tab.page.request.post(waits.replace("waits?", "waits/retry?"))
        return retries == [6]

    until(has_come_to_the_wait_of_32_s, timeout=60)

    until(lambda: time.monotonic() > requests[6] + 5)
    tab.page.clock.set_system_time("2001-01-01")  # the browser's clock has no say
    tab.page.reload()
    expect(tab.button("Retry now")).to_be_visible()
    tab.sees("SERVER 503: The service is down")
    before = time.monotonic()
    shown = seconds_shown(tab, 6)
    assert requests[6] + 32 - time.monotonic() <= shown <= requests[6] + 32 - before + 3

    tab.button("Retry now").click()
    seconds_shown(tab, 7)
    assert requests[7] - requests[6] < 32
    tab.say("/retry")
    expect(notice(tab)).to_contain_text("Your retry budget ended this turn: maxRetries is 7.")
    assert requests[8] - requests[7] < 60

    tab.say("/retry")
    tab.sees("Lifeline has no retry waiting here.")


def test_retry_now_leaves_a_retry_after_whole_and_says_so(tab, provider):
    provider.script += [OUTAGE, HttpError(503, headers={"Retry-After": "3600"})]
    tab.say()
    tab.button("Retry now").click()
    tab.sees("The provider asked for a wait (Retry-After)")
    tab.say("/retry")
    expect(tab.page.get_by_text("The provider asked for a wait")).to_have_count(2)
    expect(tab.page.get_by_role("timer")).to_contain_text("59m")
    tab.button("Stop generating").click()
    tab.sees("Model request retry cancelled")
    assert len(provider.request_times) == 2


def test_a_failure_has_a_notice_from_which_its_capsule_is_taken(tab, server, provider):
    provider.script.append(HttpError(401, "Bad key <img src=x onerror=alert(1)>"))
    tab.say()
    expect(notice(tab)).to_contain_text("Turn failed (AUTH): Bad key <img src=x onerror=alert(1)>")
    expect(notice(tab)).to_contain_text("Next step: The provider did not accept the credentials.")
    capsule = server.stage.capsules()[-1]

    minimal = downloaded(tab, notice(tab), "Download minimal copy")
    assert json_in(minimal, "manifest.json")["evidence"]["minimal"]
    assert b"Bad key" not in b"".join(entries_of(minimal).values())

    tab.button("Copy bug report").click()
    tab.sees("Copied.")
    assert tab.page.evaluate("navigator.clipboard.readText()") == bug_report(read_report(capsule))

    with tab.page.expect_popup() as popup:
        notice(tab).get_by_role("link", name="Open").click()
    page = popup.value
    expect(page.get_by_text("Bad key <img").first).to_be_visible()
    assert page.evaluate("origin") == "null"
    assert page.reload().headers["content-security-policy"].startswith("sandbox;")
    page.get_by_role("link", name="Everything in the capsule").first.click()
    expect(page.locator("#entries")).to_be_in_viewport()

    with zipfile.ZipFile(capsule, "a") as archive:  # more than fits one message of the protocol
        archive.writestr("large.bin", os.urandom(9 * 2**20))
    assert downloaded(tab, notice(tab), "Download ZIP").read_bytes() == capsule.read_bytes()

    query = {name: value for name, [value] in parse_qs(urlsplit(page.url).query).items()}
    for wrong in ({"id": str(capsule)}, {"id": capsule.name}, {"session": "other"}, {"form": "x"}):
        url = urljoin(page.url, f"?{urlencode(query | wrong)}")
        assert tab.page.request.get(url).status == 404
    with tab.page.context.browser.new_context() as signed_out:
        for path in ("capsules", "capsules/content", "waits"):
            url = urljoin(page.url, f"/api/lifeline/{path}?{urlencode(query)}")
            assert signed_out.request.get(url).status == 401

    log = tab.page.request.get(
        urljoin(page.url, f"/api/session.export?sessionId={query['session']}")
    )
    logged = b"".join(entries_of(io.BytesIO(log.body())).values())
    assert b"Bad key" in logged
    assert not re.search(rb"(?i)capsule|lifeline", logged)

    shutil.rmtree(server.stage.home / "lifeline")  # as for a capsule of an earlier version
    tab.page.reload()
    expect(notice(tab)).to_contain_text("Bad key")


def test_a_fault_in_our_components_leaves_the_conversation_to_dsh(tab, provider):
    broken = {"waits": 1, "endings": 1, "capsules": 1, "missing": 1}
    tab.page.route(re.compile("api/lifeline/"), lambda route: route.fulfill(json=broken))
    provider.script += [OUTAGE, HttpError(503, headers={"Retry-After": "3600"})]
    tab.say()
    expect(tab.page.get_by_role("status").filter(has_text="Retrying model request")).to_be_visible()
    tab.button("Stop generating").click()
    tab.sees_turn_end()
    provider.script.append(Say("Still here."))
    tab.say()
    tab.sees("Still here.")
    tab.errors.clear()


def test_the_list_has_subagents_and_all_outlives_a_restart_and_a_new_folder(tab, server, provider):
    subagent = CallTool("subagent", {"description": "Look", "prompt": "Look around."})
    of_parent, of_subagent = [subagent], [READ_MISSING]

    def reply(body):
        script = of_parent if b"Go on" in body else of_subagent
        return script.pop() if script else Say("Done.")

    provider.otherwise = reply
    tab.say()
    expect(tab.button(r"Capsules \(1\)")).to_be_visible()
    tab.sees("Subtask status updated")
    tab.sees_turn_end()
    provider.otherwise = lambda body: HttpError(418, "A teapot")
    tab.say("Go on again")
    expect(notice(tab)).to_contain_text("Rule 1 of your retryRules ended this turn.")

    restart(tab, capsule={"outputDir": "$EVIDENCE/caps", "maxFolderBytes": 2**20})
    tab.open_session()
    expect(notice(tab)).to_contain_text("Rule 1 of your retryRules ended this turn.")
    expect(notice(tab)).to_contain_text("A teapot")
    provider.otherwise = lambda body: Say("Done.")
    provider.script.append(READ_MISSING)
    tab.say("Go on once more")
    expect(notice(tab)).to_contain_text("Capsule · Tool failed (FS_NOT_FOUND)")
    [capsule] = server.stage.home.glob("evidence/caps/*.zip")

    capsule.with_name("large.bin").write_bytes(bytes(2**20))
    provider.script.append(READ_MISSING)
    tab.sees_turn_end()
    tab.say("Go on, though the folder is full")
    expect(notice(tab)).to_contain_text("the output folder had reached maxFolderBytes")
    tab.say("/capsules")
    tab.sees(re.compile("had reached `maxFolderBytes`.*The output folder has changed", re.S))

    tab.page.get_by_role("button", name=re.compile(r"Capsules \(\d\)")).click()
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("The output folder has changed.")
    row = dialog.get_by_role("listitem").filter(has_text="Subagent's capsule · Tool failed")
    failure = json_in(downloaded(tab, row, "Download ZIP"), "failure.json")
    assert failure["error"]["code"] == "FS_NOT_FOUND"


def test_a_capsule_that_is_not_written_is_explained_in_chinese_too(chromium, tab, server, provider):  # noqa: F811
    restart(tab, capsule={"outputDir": "$NO_SUCH/caps"}, reconnect=RETRY)
    tab.open_blank_session()
    provider.script.append(HttpError(401))
    tab.say()
    expect(notice(tab)).to_contain_text("the variable NO_SUCH in outputDir is not set")
    assert not (server.stage.workspace / "$NO_SUCH").exists()

    with WebPage(chromium, server, locale="zh-CN") as chinese:
        chinese.page.get_by_role("treeitem", name="A session").first.click()
        expect(notice(chinese)).to_contain_text("故障胶囊无法写入输出目录")
        composer = chinese.page.get_by_role("textbox").last
        composer.fill("/capsules")
        chinese.sees("列出本会话的故障胶囊")
        composer.press("Enter")
        expect(chinese.page.get_by_text("故障胶囊无法写入输出目录")).to_have_count(2)
