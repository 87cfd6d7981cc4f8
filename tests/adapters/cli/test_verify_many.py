import shutil

import pytest

from support.command_line import refusal, run, run_json
from support.stored_capsules import FORMAT_1, changed


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("a.zip", "sub/b.zip"):
        shutil.copy(FORMAT_1, tmp_path / name)
    return tmp_path


def test_a_folder_and_files_are_each_checked_once(folder):
    result = run("verify", folder, folder / "a.zip")
    assert (result.exit_code, result.stdout.count("No findings in")) == (0, 2)
    assert "2 capsules checked, 0 with findings." in result.stdout


def test_one_finding_fails_them_all(folder):
    bad = changed(FORMAT_1, folder / "sub/c.zip", {"diagnosis.md": "All is well."})
    report = run_json("verify", folder, exit_code=1)
    assert [each["path"] for each in report["capsules"] if not each["ok"]] == [str(bad)]
    assert (report["ok"], len(report["capsules"])) == (False, 3)


def test_a_file_that_cannot_be_read_is_no_pass_and_stops_no_other(folder):
    result = run("verify", folder / "gone.zip", folder / "a.zip")
    assert (result.exit_code, "gone.zip: No such file" in result.stderr) == (1, True)
    assert "1 capsule checked, 0 with findings; 1 could not be read." in result.stdout


def test_nor_is_a_torn_capsule_under_any_name(folder):
    (folder / "sub/bug.zip").write_bytes(FORMAT_1.read_bytes()[:2000])
    assert len(run_json("verify", folder, exit_code=1)["skipped"]) == 1


def test_an_empty_folder_is_no_pass(tmp_path):
    assert "no capsules in" in refusal("verify", tmp_path)
