import pytest

from support.fleets import ValkeyServer


@pytest.fixture
def valkey_server(tmp_path):
    with ValkeyServer(tmp_path) as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("valkey", marks=pytest.mark.valkey)])
def address(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "new folder" / "state.db")
    return request.getfixturevalue("valkey_server").url
