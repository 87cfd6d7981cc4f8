"""The web UI loads with our client half, also on DSH 0.1.5, which has no settings API."""

from urllib.parse import urljoin

import pytest

from support.chromium import chromium  # noqa: F401
from support.harness import is_old_harness
from support.web import WebServer
from support.web_page import WebPage

pytestmark = [pytest.mark.browser, pytest.mark.timeout(400)]


def test_the_ui_loads_and_works_with_our_client_half(chromium, make_stage):  # noqa: F811
    with WebServer(make_stage("web")) as server, WebPage(chromium, server) as tab:
        assert "dsh-lifeline/client.js" in tab.page.content()
        tab.add_workspace()
        assert tab.errors == []

        for path in () if is_old_harness() else ("capsules", "waits"):
            assert tab.page.request.get(urljoin(server.url, f"api/lifeline/{path}?session=s")).ok
        assert not server.stage.processes(b"dsh_lifeline\0serve"), "there is nothing to show"
