"""The steps that a user takes in DSH's web UI."""

import re

TIMEOUT_MS = 60_000


def expect(locator):
    from playwright.sync_api import expect

    expect.set_options(timeout=TIMEOUT_MS)
    return expect(locator)


class WebPage:
    """A browser tab. `options` are those of a Playwright page."""

    def __init__(self, chromium, server, **options):
        self.server = server
        self.page = chromium.new_page(**{"locale": "en-US", **options})
        self.page.set_default_timeout(TIMEOUT_MS)
        # A machine with only a loopback interface counts as offline.
        self.page.add_init_script("Object.defineProperty(navigator, 'onLine', {get: () => true})")
        self.page.add_locator_handler(self.button("Continue|继续"), lambda button: button.click())
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def __enter__(self):
        self.load()
        return self

    def __exit__(self, *_):
        self.page.close()

    def load(self):
        self.page.goto(self.server.url)

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^({name})$"))

    def sees(self, text):
        expect(self.page.get_by_text(text).last).to_be_visible()

    def open_card(self):
        self.button("Plugins|插件").click()
        link = self.button(r"\S+ ?Lifeline")
        heading = self.page.get_by_role("heading", name="Lifeline", exact=True)
        expect(link.or_(heading)).to_be_visible()
        if link.is_visible():
            link.click()
        return Form(self.page, "Retry"), Form(self.page, "Capsules")

    def switch(self, name, on):
        """Switch the plugin, or one of its rows, on the card's page."""
        switch = self.page.get_by_role("switch", name=f"Enable {name}", exact=True)
        switch.click()
        expect(switch).to_be_checked(checked=on)
        expect(switch).to_be_enabled()

    def add_workspace(self):
        self.button("Add workspace").click()
        self.button("Edit path").click()
        path = self.page.get_by_role("textbox", name="Edit path")
        path.fill(str(self.server.stage.workspace))
        path.press("Enter")
        self.button("Open").click()
        expect(self.page.get_by_role("treeitem", name="workspace")).to_be_visible()

    def open_blank_session(self):
        """The one that a new tab starts with. The button would make another, and switch late."""
        self.page.get_by_role("treeitem", name="New Session").first.click()
        expect(self._composer).to_be_editable()

    def open_session(self):
        """The latest one that has a message."""
        self.page.get_by_role("treeitem", name=re.compile("Go on|A session")).first.click()
        expect(self.page.get_by_role("tab", name="Chat")).to_be_visible()

    def say(self, text="Go on"):
        self._composer.fill(text)
        if text.startswith("/"):
            expect(self.page.get_by_role("option", name=text[1:])).to_be_visible()
            self._composer.press("Enter")
        else:
            self.button("Send message").click()

    def sees_turn_end(self):
        expect(self.button("Stop generating")).to_be_hidden()

    @property
    def _composer(self):
        return self.page.get_by_role("textbox", name=re.compile("commands"))


class Form:
    """One section of the settings card."""

    def __init__(self, page, title):
        self.section = page.get_by_role("region", name=title, exact=True)
        self.refusal = self.section.locator(".lifeline-refusal")
        footer = page.locator(".lifeline-card footer")  # both sections share it
        self.status = footer.get_by_role("status")
        self.save_button = footer.get_by_role("button", name=re.compile("Save|保存"))

    def __getitem__(self, label):
        return self.section.get_by_label(label, exact=True)

    def problem(self, key):
        return self.section.locator(f"[data-setting={key}]").get_by_role("alert")

    def note(self, key):
        return self.section.locator(f"[data-setting={key}]").get_by_role("note")

    def press(self, name):
        self.section.get_by_role("button", name=name, exact=True).click()

    def unfold(self):
        self.section.locator("summary").click()

    def reset(self):
        self.press("Reset to defaults")

    def save(self):
        self.save_button.click()
        expect(self.status).to_have_text("Saved")
