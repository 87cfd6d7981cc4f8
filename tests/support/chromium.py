"""Headless Chromium from PATH, driven by Playwright. Import `chromium` into a test module."""

import shutil

import pytest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def chromium():
    """A Playwright `Browser` that resolves no host name.

    It lasts for one module: Playwright keeps an event loop running in this thread, and neither
    `asyncio.run` nor a second Playwright can start beside it.
    """
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if not program:
        pytest.fail(f"browser tests need one of {', '.join(_PROGRAMS)} on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_OFFLINE)
        yield browser
        browser.close()
