"""The settings card in the real web UI. One server serves every test here."""

# ruff: noqa: F811
import re

import pytest

from dsh_lifeline.adapters.dsh.patch_file import Expression
from support.card_server import DELAY, UNKNOWN_RETRIES, saved, server, tab  # noqa: F401
from support.chromium import chromium  # noqa: F401
from support.web_page import Form, WebPage, expect

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]


def test_it_starts_from_the_defaults_in_friendly_units(tab):
    delays = [f"{n} seconds" for n in (2, 5, 10, 30, 60, 120)]
    expect(tab.retry[DELAY].locator("option")).to_have_text(["1 second", *delays, "Custom"])
    expect(tab.retry[DELAY]).to_have_value("60000")
    expect(tab.retry["Retry quota errors"]).not_to_be_checked()
    expect(tab.retry.save_button).to_be_disabled()
    expect(tab.capsules["Output folder"]).to_have_value(".dsh/failure-capsules")
    expect(tab.capsules["Git output budget"]).to_be_hidden()
    tab.capsules.unfold()
    expect(tab.capsules["Git output budget"]).to_have_value("512")
    expect(tab.capsules["Git output budget: unit"]).to_have_value("KiB")

    expect(tab.retry[UNKNOWN_RETRIES]).to_be_disabled()
    tab.retry.section.get_by_text("Retry unknown errors indefinitely").click()  # its label
    expect(tab.retry["Retry unknown errors indefinitely"]).not_to_be_checked()
    expect(tab.retry[UNKNOWN_RETRIES]).to_be_enabled()

    tab.sees("DSH's own retries come first")
    tab.sees("dsh-lifeline uninstall --profile web")
    components = tab.page.get_by_role("switch", name="Enable component")
    names = [each.get_attribute("aria-label").split(maxsplit=2)[2] for each in components.all()]
    assert names == ["Lifeline retry", "Lifeline capsules"]


def test_one_save_stays_in_view_and_saves_both_sections(tab, server):
    for form, label in ((tab.retry, "Retry quota errors"), (tab.capsules, "Git evidence")):
        form[label].click()
        expect(form.save_button).to_be_in_viewport(ratio=1)
        expect(form.status).to_have_text("Unsaved changes")
        expect(form.section.get_by_text("Not saved yet")).to_be_in_viewport()
    tab.retry.save()
    assert saved(server, "reconnect") == {"retryQuota": True}
    assert saved(server, "failure-capsule") == {"captureGit": False}
    expect(tab.page.get_by_text("Not saved yet")).to_have_count(0)


def test_a_draft_outlasts_a_visit_elsewhere_and_a_reload_asks_first(tab):
    asked = []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))

    tab.capsules["Timeline events"].fill("7")
    tab.button("Automation tasks").click()
    expect(tab.capsules.section).to_be_hidden()
    with tab.page.expect_event("dialog"):
        tab.page.evaluate("setTimeout(() => location.reload())")

    tab.open_card()
    tab.switch("Lifeline", on=False)
    expect(tab.capsules.section).to_be_hidden()
    tab.switch("Lifeline", on=True)
    expect(tab.capsules["Timeline events"]).to_have_value("7")
    tab.button("Discard changes").click()
    expect(tab.capsules["Timeline events"]).to_have_value("80")
    tab.page.reload()
    assert asked == ["beforeunload"]


def test_the_list_of_fallbacks_is_edited_in_order(tab, server):
    for number, provider, model in ((1, "", "small"), (2, " spare ", "large"), (3, "only", "")):
        tab.retry.press("Add a model")
        expect(tab.retry[f"Fallback {number}: provider"]).to_be_focused()
        tab.retry[f"Fallback {number}: provider"].fill(provider)
        tab.retry[f"Fallback {number}: model"].fill(model)
    expect(tab.retry.problem("fallbacks")).to_have_text("Enter a model.")
    tab.retry.press("Remove: Fallback 3")
    tab.retry.press("Move up: Fallback 2")
    tab.retry.save()
    listed = [{"provider": "spare", "model": "large"}, {"model": "small"}]
    assert saved(server, "reconnect") == {"fallbacks": listed}
    expect(tab.retry.save_button).to_be_disabled()

    tab.retry.press("Remove: Fallback 1")
    tab.retry.press("Remove: Fallback 1")
    tab.retry.save()
    assert not saved(server, "reconnect")


def test_lists_are_saved_only_once_python_accepts_them(tab, server):
    retry, capsules = tab.retry, tab.capsules
    retry.unfold()
    capsules.unfold()
    for form, button, label, text in [
        (retry, "Add a rule", "Rule 1: codes", "SERVER"),
        (capsules, "Add a code", "Ignored code 1", " FS_NOT_FOUND "),
        (capsules, "Add a value", "Allowed value 1", "a, <b>"),
        (capsules, "Add a pattern", "Pattern 1", r"(?P<id>ACME-\d{2,})"),
        (capsules, "Add a pattern", "Pattern 2", "(a+)+"),
        (capsules, "Add a pattern", "Pattern 3", ""),
    ]:
        form.press(button)
        expect(form[label]).to_be_focused()
        form[label].fill(text)
    retry["Rule 1: statuses"].fill("404，999")
    retry["Rule 1: action"].select_option("retry")
    retry["Rule 1: times"].fill("3")
    retry["Shared state"].fill("http://127.0.0.1")
    retry.unfold()  # folds it again
    retry.save_button.click()
    expect(retry.problem("retryRules")).to_contain_text("number 1: status must be a number from")
    expect(retry.problem("sharedState")).to_contain_text("must be a file's path")
    expect(capsules.problem("redactPatterns")).to_contain_text("number 2: repeats a repetition")
    expect(retry["Rule 1: codes"]).to_be_focused()
    assert saved(server, "reconnect") is saved(server, "failure-capsule") is None

    store = str(server.stage.home / "shared.db")
    retry["Rule 1: statuses"].fill("404 503")
    retry["Shared state"].fill(store)
    capsules.press("Remove: Pattern 2")
    retry.save()
    rule = {"code": "SERVER", "status": [404, 503], "action": "retry", "times": 3}
    assert saved(server, "reconnect") == {"retryRules": [rule], "sharedState": store}
    assert saved(server, "failure-capsule") == {
        "ignoreToolErrorCodes": ["FS_NOT_FOUND"],
        "redactPatterns": [r"(?P<id>ACME-\d{2,})"],
        "redactAllow": ["a, <b>"],
    }


def test_it_works_by_keyboard_alone(tab, server):
    tab.retry[DELAY].focus()
    keys = "ArrowUp Tab Space Tab Space Tab Control+a 7 Tab Tab 1 . 5 Tab ArrowDown"
    keys += " Tab Tab Tab Tab Enter Tab Control+a 9 Enter"
    for key in keys.split():
        tab.page.keyboard.press(key)
    expect(tab.retry.status).to_have_text("Saved")
    expect(tab.retry["Progress timeout"]).to_be_focused()
    assert saved(server, "reconnect") == {
        "maxDelayMs": 30_000,
        "retryQuota": True,
        "retryUnknown": False,
        "unknownMaxRetries": 7,
        "progressTimeoutMs": 9 * 60_000,
        "maxElapsedMs": 90 * 60_000,
    }


def test_a_bad_value_is_refused_beside_its_field(tab, server):
    separators = re.compile("Leave out thousands separators")
    tab.capsules.unfold()
    tab.retry[DELAY].select_option("custom")
    tab.retry[f"{DELAY}: unit"].select_option("seconds")
    for form, label, key, text, problem in [
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "0.5", "Must be at least 1 second."),
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "9999999", "Must be at most 24 days."),
        (tab.retry, f"{DELAY}: custom value", "maxDelayMs", "", "Enter a number."),
        (tab.retry, "Retry budget", "maxRetries", "many", "Enter a number."),
        (tab.retry, "Retry budget", "maxRetries", "1,5", separators),
        (tab.retry, "Time budget", "maxElapsedMs", "1.500", separators),
        (tab.capsules, "Timeline events", "maxEvents", "1.000", separators),
        (tab.capsules, "Timeline events", "maxEvents", "1.00", "Enter a whole number."),
        (tab.retry, "Retry budget", "maxRetries", "2.5", "Enter a whole number."),
        (tab.capsules, "Git output budget", "maxGitBytes", "16385", "Must be at most 16 MiB."),
        (tab.capsules, "Output folder", "outputDir", "  ", "Enter a folder."),
    ]:
        form[label].fill(text)
        expect(form.problem(key)).to_have_text(problem)
        expect(form.save_button).to_be_disabled()
        form[label].press("Enter")

    tab.retry.reset()
    tab.capsules.reset()
    tab.retry["Retry budget"].fill("0")
    tab.retry[DELAY].select_option("custom")
    tab.retry[f"{DELAY}: custom value"].fill("３０")  # which is also one of the choices
    tab.page.keyboard.press("Enter")
    expect(tab.retry.status).to_have_text("Saved")
    expect(tab.retry[f"{DELAY}: custom value"]).to_be_focused()
    assert saved(server, "reconnect") == {"maxDelayMs": 30_000, "maxRetries": 0}
    assert saved(server, "failure-capsule") is None


def test_save_keeps_expressions_and_reset_keeps_lists(tab, server):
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


def test_another_tabs_save_shows_and_spares_what_is_being_typed(tab, chromium, server):
    tab.retry.reset()
    tab.retry["Retry budget"].fill("12")
    with WebPage(chromium, server) as other:
        retry, _ = other.open_card()
        retry[DELAY].select_option(label="5 seconds")
        retry["Retry budget"].fill("5")
        retry.save()
    expect(tab.retry[DELAY]).to_have_value("5000")
    expect(tab.retry["Retry budget"]).to_have_value("12")
    tab.retry["Retry budget"].fill("13")
    expect(tab.retry.note("maxRetries")).to_have_text(re.compile("Changed elsewhere.*: 5$"))
    expect(tab.retry.status).to_contain_text("Save replaces it with yours")
    tab.retry.save()
    assert saved(server, "reconnect") == {"maxDelayMs": 5000, "maxRetries": 13}


def test_with_one_row_off_the_other_can_still_be_set(tab, server):
    tab.switch("component Lifeline retry", on=False)
    tab.load()
    retry, capsules = tab.open_card()
    expect(retry.section).to_contain_text("reconnect is off")
    capsules["Timeline events"].fill("20")
    capsules.save()
    assert saved(server, "failure-capsule") == {"maxEvents": 20}

    tab.switch("component Lifeline retry", on=True)
    tab.switch("component Lifeline capsules", on=False)
    expect(capsules.section).to_contain_text("failure-capsule is off")
    expect(retry[DELAY]).to_have_value("60000")


def test_it_follows_the_language_and_the_theme(tab, chromium, server):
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
        ("Switch } = require('@deepseek-ai/", "Switch } = require('@gone/"),
        ("'locale', 'configForms'", "'locale', 'gone'"),
        (".get(row.id).getSnapshot()", ".get(row.id).gone()"),
    ],
    ids=["at load", "a module", "a service", "while drawing"],
)
def test_a_card_that_fails_leaves_the_ui_working(chromium, server, used, missing):
    def break_ours(route):
        response = route.fetch()
        others, start, ours = response.text().partition("// Written by `dsh-lifeline install`")
        assert used in ours
        route.fulfill(response=response, body=others + start + ours.replace(used, missing, 1))

    tab = WebPage(chromium, server)
    tab.page.route(re.compile("dsh-lifeline/client.js"), break_ours)
    with tab:
        retry, _ = tab.open_card()
        expect(tab.page.get_by_role("heading", name="Components")).to_be_visible()
        assert not retry.section.is_visible()
