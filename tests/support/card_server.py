"""A `dsh web` for one module, and a tab on its settings card. Import the fixtures."""

from urllib.parse import urljoin
from uuid import uuid4

import pytest

from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.dsh.patch_file import overrides, read_yaml
from support.harness import Stage, is_old_harness, until
from support.web import WebServer
from support.web_page import WebPage

ROUTE = "/api/lifeline/settings"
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
def tab(chromium, server):
    """On the card, with every setting at its default."""

    def at_defaults():
        rows = tab.page.request.get(urljoin(server.url, ROUTE)).json()["rows"]
        return list(rows.values()) == [{"unanswered": False, "accepted": {}, "active": True}] * 2

    # DSH ignores a file that equals the last which it read by itself, even if the card has saved
    # since. The comment makes each one differ.
    (server.stage.profile_folder / "cordis.patch.yml").write_text(f"[] # {uuid4()}")
    tab = WebPage(chromium, server)
    tab.page.request.get(server.url)  # signs in
    until(at_defaults, timeout=60)
    with tab:
        tab.retry, tab.capsules = tab.open_card()
        yield tab
        assert tab.errors == []


def saved(server, row):
    patch = read_yaml(server.stage.profile_folder / "cordis.patch.yml")
    return next((entry.get("config") for entry in overrides(patch) if entry["id"] == row), None)
