from pathlib import Path

import pytest

from dsh_lifeline.adapters.route_store import opener, store_address
from dsh_lifeline.adapters.runtime.folders import output_folder
from dsh_lifeline.core.settings import CapsuleSettings, RetrySettings

SPELLINGS = ["$PLACE", "${PLACE}", "%PLACE%", "$env:PLACE", "${Env:PLACE}"]


def folder(output_dir, workspace=Path("work")):
    return output_folder(CapsuleSettings(output_dir=output_dir), workspace)


@pytest.mark.parametrize("variable", SPELLINGS)
def test_a_variable_is_filled_in_anywhere(variable, monkeypatch, tmp_path):
    monkeypatch.setenv("PLACE", str(tmp_path))
    assert folder(f"{variable}/caps") == tmp_path / "caps"
    monkeypatch.setenv("PLACE", "$ann")
    assert folder(f"{tmp_path}/caps-{variable}/new") == tmp_path / "caps-$ann/new"


@pytest.mark.parametrize("variable", [*SPELLINGS, "${PLACE:-/tmp}", "$(PLACE)"])
@pytest.mark.parametrize("is_empty", [False, True])
def test_one_with_no_value_is_refused_by_name(variable, is_empty, monkeypatch):
    monkeypatch.setenv("PLACE", "")
    if not is_empty:
        monkeypatch.delenv("PLACE")
    with pytest.raises(OSError, match=r"the variable \S*PLACE\S* in outputDir is not set"):
        folder(f"{variable}/caps")


@pytest.mark.parametrize("name", ["c$/caps", "100%", "5% or 6%", "$5", "a%20b%20c"])
def test_a_sign_that_names_no_variable_stays(name):
    assert folder(name) == Path("work", name)


def test_a_real_folder_keeps_its_name_in_an_absolute_path_only(monkeypatch, tmp_path):
    monkeypatch.setenv("PLACE", "filled")
    monkeypatch.chdir(tmp_path)
    real = tmp_path / "$PLACE.d"
    real.mkdir()
    assert folder(f"{real}/$PLACE") == real / "filled"
    assert folder("$PLACE.d", real) == real / "filled.d"


def test_the_shared_state_takes_variables_too(monkeypatch, tmp_path):
    monkeypatch.setenv("PLACE", str(tmp_path))
    monkeypatch.delenv("NOWHERE", raising=False)
    assert store_address(RetrySettings(shared_state="$PLACE/a.db")) == str(tmp_path / "a.db")
    with pytest.raises(OSError, match="NOWHERE in sharedState is not set"):
        opener(store_address(RetrySettings(shared_state="$NOWHERE/a.db"), tmp_path))()
    assert list(tmp_path.iterdir()) == []
