"""Writing files without Linux's unnamed ones, without links, and without permission."""

import errno
import os
import sys

import pytest

import dsh_lifeline
from dsh_lifeline.adapters.dsh.doctor.store import check_store
from dsh_lifeline.adapters.dsh.doctor.workspace import CapsulePlan, check_output
from dsh_lifeline.adapters.filesystem import LocalFileSystem, replace_atomically
from dsh_lifeline.adapters.testing import contracts
from dsh_lifeline.core.settings import CapsuleSettings, RetrySettings
from support.command_line import refusal


def refuse(*_, **__):
    raise PermissionError(errno.EACCES, "Permission denied")


@pytest.fixture(params=["links", "no links"])
def files(request, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)
    return LocalFileSystem()


class TestWithoutUnnamedFiles(contracts.FileSystemContract):
    pass


def test_a_file_that_appears_after_the_check_is_kept(files, tmp_path, monkeypatch):
    (tmp_path / "a").write_bytes(b"first")
    monkeypatch.setattr(os.path, "lexists", lambda path: False)
    assert files.publish(tmp_path / "a", b"second") is False
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_a_file_that_cannot_get_its_name_leaves_nothing(tmp_path, monkeypatch):
    for name in ("link", "rename", "replace"):
        monkeypatch.setattr(os, name, refuse)
    with pytest.raises(PermissionError):
        LocalFileSystem().publish(tmp_path / "a", b"1")
    assert os.listdir(tmp_path) == []


@pytest.mark.skipif(sys.platform == "win32", reason="its files have no such modes")
def test_a_published_file_is_private(files, tmp_path):
    files.publish(tmp_path / "a", b"1")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600


@pytest.fixture
def denied(tmp_path, monkeypatch):
    """A folder as an ACL denies it: `os.access` allows what every call then refuses."""
    tries = []

    def denying(call):
        def denied_call(path, *arguments, **options):
            if not str(path).startswith(str(tmp_path)) or os.path.exists(path):
                return call(path, *arguments, **options)
            tries.append(path)
            assert len(tries) < 5, "it keeps trying"
            return refuse()

        return denied_call

    dsh_lifeline.install("sdk", tmp_path)
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    for name in ("open", "mkdir"):
        monkeypatch.setattr(os, name, denying(getattr(os, name)))
    return tmp_path


@pytest.mark.parametrize("write", [LocalFileSystem().publish, replace_atomically])
def test_a_denied_write_fails_at_once(denied, write):
    with pytest.raises(PermissionError):
        write(denied / "a", b"1")


def test_the_commands_name_a_denied_folder_at_once(denied):
    assert "Permission denied" in refusal("demo", "--dir", denied)
    assert "Permission denied" in refusal("install", "--profile", "sdk", "--dsh-home", denied)
    assert "Permission denied" in check_output(CapsulePlan(CapsuleSettings(), []), denied).detail
    [store] = check_store(RetrySettings(shared_state="routes.db"), denied)
    assert "Permission denied" in store.detail
