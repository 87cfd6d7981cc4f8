import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import dsh_lifeline

MANIFEST = {
    "name": "mine",
    "dependencies": {"other": "^1"},
    "dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "other"]}, "note": "留着"},
}


@pytest.fixture
def profile(tmp_path):
    folder = tmp_path / "profiles" / "web"
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps(MANIFEST))
    (folder / "cordis.patch.yml").write_text("- id: x\n  disabled: !!js process.env.X # mine\n")
    return folder


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def manifest(profile):
    return json.loads((profile / "package.json").read_bytes())


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(MANIFEST).encode(),
        json.dumps(MANIFEST, indent="\t").replace("\n", "\r\n").encode("utf-8-sig"),
        b'{"dsh": {"profile": {"bundles": []}}}',
    ],
)
def test_installing_twice_is_once_and_uninstalling_restores_every_byte(tmp_path, profile, saved):
    (profile / "package.json").write_bytes(saved)
    before = tree(profile)

    dsh_lifeline.install("web", tmp_path)
    installed = tree(profile)
    assert manifest(profile)["dsh"]["profile"]["bundles"][-1] == "dsh-lifeline"
    assert manifest(profile)["dependencies"]["dsh-lifeline"] == "link:./plugins/dsh-lifeline"
    recorded = json.loads((profile / "node_modules/dsh-lifeline/installed.json").read_bytes())
    assert recorded["command"][0] == sys.executable

    (profile / "plugins/dsh-lifeline/link.js").write_text("older")
    (profile / "plugins/dsh-lifeline/retired.js").write_text("older")
    dsh_lifeline.install("web", tmp_path)
    assert tree(profile) == installed

    assert dsh_lifeline.uninstall("web", tmp_path) is True
    assert tree(profile) == before
    assert dsh_lifeline.uninstall("web", tmp_path) is False


def test_uninstalling_keeps_what_the_user_added_meanwhile(tmp_path, profile):
    dsh_lifeline.install("web", tmp_path)
    edited = manifest(profile)
    edited["dsh"]["profile"]["bundles"].append("later")
    (profile / "package.json").write_text(json.dumps(edited))
    (profile / "node_modules/later").mkdir()

    dsh_lifeline.uninstall("web", tmp_path)
    assert manifest(profile)["dsh"]["profile"]["bundles"][1:] == ["other", "later"]
    assert manifest(profile)["dsh"]["note"] == "留着"
    assert os.listdir(profile / "node_modules") == ["later"]


def test_a_profile_that_an_earlier_install_left_incomplete_is_repaired(tmp_path):
    folder = dsh_lifeline.install("web", tmp_path)
    (folder / "cordis.patch.yml").write_text("- id: mine\n")
    whole = tree(folder)
    (folder / "pnpm-workspace.yaml").unlink()
    dsh_lifeline.install("web", tmp_path)
    assert tree(folder) == whole

    (folder / "pnpm-workspace.yaml").write_text("mine: true\n")
    dsh_lifeline.install("web", tmp_path)
    assert (folder / "pnpm-workspace.yaml").read_text() == "mine: true\n"


def test_the_desktop_profile_must_come_from_the_app(tmp_path, profile):
    with pytest.raises(ValueError, match="open the app once"):
        dsh_lifeline.install("desktop", tmp_path)
    desktop = profile.rename(profile.with_name("desktop"))
    dsh_lifeline.install("desktop", tmp_path)
    assert "dsh-lifeline" in manifest(desktop)["dependencies"]


def test_without_links_a_copy_is_installed_and_kept_current(tmp_path, profile, monkeypatch):
    def refuse(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    before, copy = tree(profile), profile / "node_modules/dsh-lifeline"
    dsh_lifeline.install("web", tmp_path)
    (copy / "link.js").write_text("older")
    dsh_lifeline.install("web", tmp_path)
    assert (copy / "link.js").read_bytes() == (
        profile / "plugins/dsh-lifeline/link.js"
    ).read_bytes()
    dsh_lifeline.uninstall("web", tmp_path)
    assert tree(profile) == before


@pytest.mark.parametrize("target", ["plugins/dsh-lifeline", "elsewhere"])
@pytest.mark.parametrize("change", [dsh_lifeline.install, dsh_lifeline.uninstall])
def test_a_junction_is_taken_for_a_link(tmp_path, profile, monkeypatch, target, change):
    dsh_lifeline.install("web", tmp_path)
    link = profile / "node_modules/dsh-lifeline"
    link.rename(tmp_path / "ours")
    (profile / "elsewhere").mkdir()
    (profile / "elsewhere/kept").touch()
    if sys.platform == "win32":
        subprocess.run(["cmd", "/c", "mklink", "/J", link, profile / target], capture_output=True)
        if not link.exists():
            pytest.skip("no junction can be made here")
    else:  # what Python says of a junction
        link.symlink_to(profile / target)
        monkeypatch.setattr(Path, "is_symlink", lambda path: False)

    change("web", tmp_path)
    assert (link / "installed.json").exists() == (change is dsh_lifeline.install)
    assert os.listdir(profile / "elsewhere") == ["kept"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs links and modes")
def test_a_linked_manifest_stays_a_link_with_its_mode(tmp_path, profile):
    real = (profile / "package.json").rename(tmp_path / "dotfiles.json")
    real.chmod(0o640)
    (profile / "package.json").symlink_to(real)

    dsh_lifeline.install("web", tmp_path)
    assert b"dsh-lifeline" in real.read_bytes()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("package.json", '{"dsh": {"profile": {"bundles": ["dsh-reconnect"]}}}', "remove dsh-rec"),
        (
            "package.json",
            '{"dsh": {"profile": {"bundles": ["@team/dsh-failure-capsule"]}}}',
            'dsh plugin --profile web remove "?@team/dsh-failure-capsule',
        ),
        ("cordis.patch.yml", "- insert: [{id: r, name: dsh-reconnect}]", "`insert` list"),
        ("cordis.patch.yml", "- insert: [{config: [{id: reconnect, name: ./x.js}]}]", "`insert`"),
        ("cordis.patch.yml", "- a: [\n- b", "cordis.patch.yml:2: not valid YAML"),
        ("package.json", "{,}", "package.json is not valid JSON"),
        ("package.json", '{"dsh": []}', "`dsh.profile.bundles` list"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(tmp_path, profile, name, content, words):
    (profile / name).write_text(content)
    before = tree(profile)
    with pytest.raises(ValueError, match=words):
        dsh_lifeline.install("web", tmp_path)
    assert tree(profile) == before


@pytest.mark.parametrize("name", ["../escape", "", "a/b", "wbe"])
def test_an_impossible_or_unknown_profile_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match="profile"):
        dsh_lifeline.install(name, tmp_path)
    assert tree(tmp_path) == {}


@pytest.mark.parametrize("variable", ["DSH_HOME", "HOME"])
def test_the_command_finds_the_home(tmp_path, variable):
    user = str(tmp_path if variable == "HOME" else tmp_path / "unused")
    environment = {name: value for name, value in os.environ.items() if name != "DSH_HOME"}
    environment |= {"HOME": user, "USERPROFILE": user, variable: str(tmp_path)}
    command = [sys.executable, "-m", "dsh_lifeline", "install", "--profile"]
    subprocess.run([*command, "sdk"], env=environment, check=True)
    home = tmp_path if variable == "DSH_HOME" else tmp_path / ".dsh"
    assert (home / "profiles/sdk/node_modules/dsh-lifeline/package.json").is_file()

    refused = subprocess.run([*command, "wbe"], env=environment, capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
