"""The settings card in the real web UI. One server serves every test here."""

import re
from contextlib import suppress

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.dsh.patch_file import Expression, overrides, read_yaml
from support.chromium import chromium  # noqa: F401
from support.harness import Stage, is_old_harness, until
from support.web import WebServer
from support.web_page import Form, WebPage, expect

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]

DELAY = "Maximum retry delay"
UNKNOWN_RETRIES = "Maximum unknown-error retries"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if is_old_harness():
        pytest.skip("this harness has no settings API")
    with (
        LoopbackProvider() as provider,
        WebServer(Stage(tmp_path_factory.mktemp("card"), provider, "web")) as server,
    ):
        yield server


@pytest.fixture
def tab(chromium, server):  # noqa: F811
    """On the card, with every setting at its default."""
    with WebPage(chromium, server) as tab:
        # DSH reloads in the background, and a write can go unseen. So repeat until both show.
        for marker in range(990, 999):
            with suppress(AssertionError):
                server.stage.configure(reconnect={"maxRetries": marker})
                tab.retry, tab.capsules = tab.open_card()
                expect(tab.retry["Retry budget"]).to_have_value(str(marker), timeout=15_000)
                server.stage.configure()
                expect(tab.retry["Retry budget"]).to_have_value("", timeout=15_000)
                break
            tab.load()
        else:
            pytest.fail("the card does not follow the settings file")
        yield tab
        assert tab.errors == []


def saved(server, row):
    patch = read_yaml(server.stage.profile_folder / "cordis.patch.yml")
    return next((entry.get("config") for entry in overrides(patch) if entry["id"] == row), None)


def test_it_starts_from_the_defaults_in_friendly_units(tab):
    delays = [f"{n} seconds" for n in (2, 5, 10, 30, 60, 120)]
    expect(tab.retry[DELAY].locator("option")).to_have_text(["1 second", *delays, "Custom"])
    expect(tab.retry[DELAY]).to_have_value("60000")
    expect(tab.retry["Retry quota errors"]).not_to_be_checked()
    expect(tab.retry.save_button).to_be_disabled()
    expect(tab.capsules["Output folder"]).to_have_value(".dsh/failure-capsules")
    expect(tab.capsules["Git output budget"]).to_have_value("512")
    expect(tab.capsules["Git output budget: unit"]).to_have_value("KiB")

    expect(tab.retry[UNKNOWN_RETRIES]).to_be_disabled()
    tab.retry["Retry unknown errors indefinitely"].click()
    expect(tab.retry[UNKNOWN_RETRIES]).to_be_enabled()


def test_the_list_of_fallbacks_is_edited_in_order(tab, server):
    for number, provider, model in ((1, "", "small"), (2, " spare ", "large"), (3, "only", "")):
        tab.retry["Add a model"].click()
        tab.retry[f"Fallback {number}: provider"].fill(provider)
        tab.retry[f"Fallback {number}: model"].fill(model)
    expect(tab.retry.problem("fallbacks")).to_have_text("Enter a model.")
    tab.retry["Remove fallback 3"].click()
    tab.retry["Move fallback 2 up"].click()
    tab.retry.save()
    listed = [{"provider": "spare", "model": "large"}, {"model": "small"}]
    assert saved(server, "reconnect") == {"fallbacks": listed}
    expect(tab.retry.save_button).to_be_disabled()

    tab.retry.reset()
    tab.retry.save()
    assert not saved(server, "reconnect")


def test_it_works_by_keyboard_alone(tab, server):
    tab.retry[DELAY].focus()
    keys = "ArrowUp Tab Space Tab Space Tab Control+a 7 Tab Control+a 9 Tab"
    keys += " Tab Tab 1 . 5 Tab ArrowDown Tab Tab Tab Tab Enter"
    for key in keys.split():
        tab.page.keyboard.press(key)
    expect(tab.retry.status).to_have_text("Saved")
    expect(tab.retry.save_button).to_be_focused()
    assert saved(server, "reconnect") == {
        "maxDelayMs": 30_000,
        "retryQuota": True,
        "retryUnknown": False,
        "unknownMaxRetries": 7,
        "progressTimeoutMs": 9 * 60_000,
        "maxElapsedMs": 90 * 60_000,
    }


def test_a_bad_value_is_refused_beside_its_field(tab, server):
    tab.retry[DELAY].select_option("custom")
    tab.retry[f"{DELAY}: unit"].select_option("seconds")
    for form, label, key, text, problem in [
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "0.5", "Must be at least 1 second."),
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "9999999", "Must be at most 24 days."),
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "", "Enter a number."),
        (tab.retry, "Retry budget", "maxRetries", "1,5", "Enter a number."),
        (tab.retry, "Retry budget", "maxRetries", "2.5", "Enter a whole number."),
        (tab.capsules, "Git output budget", "maxGitBytes", "16385", "Must be at most 16 MiB."),
        (tab.capsules, "Output folder", "outputDir", "  ", "Enter a folder."),
    ]:
        form[label].fill(text)
        expect(form.problem(key)).to_have_text(problem)
        expect(form.save_button).to_be_disabled()
        form[label].press("Enter")

    tab.retry[f"{DELAY}: custom value"].fill("１５")
    tab.retry["Retry budget"].fill("0")
    tab.retry.save()
    assert saved(server, "reconnect") == {"maxDelayMs": 15_000, "maxRetries": 0}
    assert saved(server, "failure-capsule") is None


def test_save_and_reset_keep_what_the_card_does_not_show(tab, server):
    (server.stage.profile_folder / "cordis.patch.yml").write_text(
        "- id: failure-capsule\n  config:\n    redactAllow: [public]\n    maxEvents: !!js 6 * 7\n"
    )
    expect(tab.capsules["Timeline events"]).to_have_value("42")
    tab.capsules["Stopped turns"].click()
    tab.capsules.save()
    assert saved(server, "failure-capsule") == {
        "redactAllow": ["public"],
        "maxEvents": Expression("6 * 7"),
        "triggerOnAborted": True,
    }

    tab.capsules.reset()
    expect(tab.capsules["Timeline events"]).to_have_value("80")
    tab.capsules.save()
    assert saved(server, "failure-capsule") == {"redactAllow": ["public"]}


def test_a_change_from_outside_shows_and_spares_what_is_being_typed(tab, server):
    tab.retry.reset()
    tab.retry["Retry budget"].fill("12")
    server.stage.configure(reconnect={"maxDelayMs": 1500, "maxRetries": 5})
    expect(tab.retry[f"{DELAY}: custom value"]).to_have_value("1500")
    expect(tab.retry[f"{DELAY}: unit"]).to_have_value("ms")
    expect(tab.retry["Retry budget"]).to_have_value("12")
    tab.retry.save()
    assert saved(server, "reconnect") == {"maxDelayMs": 1500, "maxRetries": 12}


def test_bad_hand_edits_are_marked_and_can_be_mended(tab, server):
    server.stage.configure(reconnect={"retryQuota": "yes", "unknownMaxRetries": 500})
    expect(tab.retry.problem("retryQuota")).to_contain_text('has "yes" here')
    expect(tab.retry.problem("unknownMaxRetries")).to_have_text("Must be at most 100.")
    expect(tab.retry[UNKNOWN_RETRIES]).to_be_enabled()
    tab.retry.reset()
    tab.retry.save()
    assert saved(server, "reconnect") is None


def test_a_misspelt_key_stops_the_row_until_it_is_corrected(tab, server):
    server.stage.configure(reconnect={"maxDelay": 5000})
    until(lambda: "unknown setting 'maxDelay'" in server.output)
    tab.load()  # DSH does not tell an open page that a row has failed
    tab.open_card()
    expect(tab.retry.status).to_contain_text("did not start")
    server.stage.configure(reconnect={"maxDelayMs": 5000})
    expect(tab.retry["Maximum retry delay"]).to_have_value("5000")


def test_a_save_that_dsh_refuses_says_so_and_keeps_the_draft(tab, server):
    home_patch = server.stage.home / "cordis.patch.yml"
    home_patch.write_text("[{id: reconnect, config: {maxRetries: 4}}]")
    try:
        expect(tab.retry["Retry budget"]).to_have_value("4")
        tab.retry["Retry budget"].fill("5")
        tab.retry.save_button.click()
        expect(tab.retry.status).to_contain_text("Not saved")
        expect(tab.retry["Retry budget"]).to_have_value("5")
    finally:
        home_patch.write_text("[]")


def test_with_one_row_off_the_other_can_still_be_set(tab, server):
    tab.switch("component Lifeline retry", on=False)
    tab.load()
    retry, capsules = tab.open_card()
    expect(retry.status).to_contain_text("reconnect is off")
    capsules["Timeline events"].fill("20")
    capsules.save()
    assert saved(server, "failure-capsule") == {"maxEvents": 20}

    tab.switch("component Lifeline retry", on=True)
    tab.switch("component Lifeline capsules", on=False)
    expect(capsules.status).to_contain_text("failure-capsule is off")
    expect(retry[DELAY]).to_have_value("60000")


def test_it_follows_the_language_and_the_theme(tab, chromium, server):  # noqa: F811
    def brightness(field, style):
        colour = field.evaluate(f"field => getComputedStyle(field).{style}")
        return int(re.search(r"\d+", colour)[0])

    with WebPage(chromium, server, locale="zh-CN", color_scheme="dark") as chinese:
        chinese.open_card()
        dark, light = Form(chinese.page, "重试")["最大重试间隔"], tab.retry[DELAY]
        expect(dark.locator("option:checked")).to_have_text("60 秒")
        assert brightness(dark, "backgroundColor") < 100 < brightness(dark, "color")
        assert brightness(light, "color") < 100 < brightness(light, "backgroundColor")


@pytest.mark.parametrize(
    ("used", "missing"),
    [
        ("require('./card.json')", "require('gone')"),
        ("require('@deepseek-ai/dsh-client-ui-primitives')", "require('gone')"),
        ("'locale', 'configForms'", "'locale', 'gone'"),
        ("() => form.getSnapshot()", "() => form.gone()"),
    ],
    ids=["at load", "a module", "a service", "while drawing"],
)
def test_a_card_that_fails_leaves_the_ui_working(chromium, server, used, missing):  # noqa: F811
    def break_ours(route):
        response = route.fetch()
        others, start, ours = response.text().partition("// Written by `dsh-lifeline install`")
        route.fulfill(response=response, body=others + start + ours.replace(used, missing, 1))

    tab = WebPage(chromium, server)
    tab.page.route(re.compile("dsh-lifeline/client.js"), break_ours)
    with tab:
        retry, _ = tab.open_card()
        expect(tab.page.get_by_role("heading", name="Components")).to_be_visible()
        assert not retry.section.is_visible()
