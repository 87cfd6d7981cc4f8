import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import dsh_lifeline
from dsh_lifeline.adapters.cli.group import cli
from dsh_lifeline.adapters.demo.scratch import commit_workspace
from dsh_lifeline.adapters.dsh.doctor import python as doctor_python
from dsh_lifeline.adapters.dsh.install.plugin_files import plugin_files
from dsh_lifeline.adapters.dsh.profile import Profile

RETRY = "- id: reconnect\n  "
CAPSULE = "- id: failure-capsule\n  "


@pytest.fixture
def profile(tmp_path, monkeypatch):
    commit_workspace(tmp_path / "work", {"app.py": ""})
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    dsh_lifeline.install("web")
    return Profile.locate("web")


@pytest.fixture
def no_python(monkeypatch):
    """Starting Python takes most of a run's time."""
    monkeypatch.setattr(doctor_python, "_trouble", lambda command: None)


def run(*arguments):
    return CliRunner().invoke(cli, ["doctor", *arguments], catch_exceptions=False)


def found(status, *arguments):
    result = run("--json", *arguments)
    report = json.loads(result.stdout)
    problems = [each for each in report["findings"] if each["status"] == "problem"]
    assert (result.exit_code, report["ok"]) == ((1, False) if problems else (0, True))
    assert all(problem["fix"] for problem in problems)
    return [each for each in report["findings"] if each["status"] == status]


def assert_one_problem(check, *words):
    [problem] = found("problem")
    assert problem["check"] == check
    for word in words:
        assert word in f"{problem['detail']} {problem['fix']}"


def patch(profile, text, encoding="utf-8"):
    (profile.folder / "cordis.patch.yml").write_text(text, encoding=encoding)


def record(profile, *command):
    (profile.plugin / "installed.json").write_text(json.dumps({"command": command}))


def test_a_fresh_install_passes_every_check_and_nothing_changes(profile, tmp_path):
    def disk():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    before = disk()
    checks = [each["check"] for each in found("ok")]
    assert checks == ["installed", "current", "python", "settings", "settings", "git", "output"]
    assert disk() == before


def test_it_checks_each_profile_that_has_the_plugin(profile, no_python):
    for name in ("sdk", "headless"):
        dsh_lifeline.install(name)
    dsh_lifeline.uninstall("headless")
    assert {each["profile"] for each in found("ok")} == {"sdk", "web"}
    assert {each["profile"] for each in found("ok", "--profile", "sdk")} == {"sdk"}
    for absent in ("headless", "acp"):
        [problem] = found("problem", "--profile", absent)
        assert f"`dsh-lifeline install --profile {absent}`" in problem["fix"]


def test_a_profile_without_its_pnpm_settings_is_to_be_installed_again(profile, no_python):
    (profile.folder / "pnpm-workspace.yaml").unlink()
    assert_one_problem("installed", "pnpm-workspace.yaml", "install --profile web")
    dsh_lifeline.install("web")
    assert found("problem") == []


def test_a_home_without_the_plugin_fails_with_the_command_to_run(profile, tmp_path):
    result = run("--dsh-home", str(tmp_path / "other home"))
    assert result.exit_code == 1
    assert f"--dsh-home '{tmp_path / 'other home'}'`" in result.stdout
    assert result.stdout.endswith("1 problem.\n")


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new, 1))


@pytest.mark.parametrize(
    ("damage", "check", "words"),
    [
        (lambda p: p.link.unlink(), "installed", "node_modules"),
        (lambda p: shutil.rmtree(p.plugin), "installed", "is missing"),
        (lambda p: (p.plugin / "client.js").unlink(), "current", "client.js"),
        (lambda p: edit(p.plugin / "link.js", b"const", b"let"), "current", "link.js"),
        (lambda p: (p.plugin / "installed.json").write_text("{"), "current", "installed.json"),
        (
            lambda p: edit(p.plugin / "package.json", b'sion": "', b'sion": "9'),
            "current",
            "version 9",
        ),
    ],
)
def test_damage_is_found_and_the_advice_mends_it(profile, no_python, damage, check, words):
    damage(profile)
    assert_one_problem(check, words, "install --profile web")
    dsh_lifeline.install("web")
    assert found("problem") == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"{", b"{,", "not valid JSON"),
        (b"{", b"\xef\xbb\xbf{", "byte order mark"),
        (b'"bundles": [', b'"bundles": ["dsh-reconnect",', "remove dsh-reconnect"),
    ],
)
def test_a_manifest_that_stands_in_the_way(profile, no_python, old, new, words):
    edit(profile.manifest, old, new)
    assert_one_problem("installed", words)


def test_files_are_current_for_the_recorded_python_even_when_it_is_gone(profile, tmp_path):
    gone = str(tmp_path / "venv/python")
    (profile.plugin / "installed.json").write_bytes(plugin_files(gone)["installed.json"])
    assert_one_problem("python", gone, "cannot be started")


@pytest.mark.parametrize(
    ("program", "timeout_s", "words"),
    [
        ("import dsh_gone", 60, "exited with 1: ModuleNotFoundError: No module named 'dsh_gone'"),
        ("print('hello')", 60, "does not speak the protocol; it printed: hello"),
        ("import sys; print(sys.stdin.read())", 60, "does not speak the protocol"),
        ("import time; time.sleep(600)", 0.2, "did not answer and exit within 0.2 s"),
    ],
)
def test_a_python_that_does_not_serve(profile, monkeypatch, program, timeout_s, words):
    monkeypatch.setattr(doctor_python, "TIMEOUT_S", timeout_s)
    record(profile, sys.executable, "-c", program)
    [problem] = [each for each in found("problem") if each["check"] == "python"]
    assert words in problem["detail"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (RETRY + "config: {maxDelayMs: 5}", "maxDelayMs must be an integer from 1000 to"),
        (RETRY + "config: {retryQuota: yes}", "must be true or false, got 'yes'"),
        (RETRY + "config: {maxDelayMs: 5_000}", "got '5_000'"),
        (RETRY + "config: {maxDelay: !!js 1}", "unknown setting 'maxDelay'"),
        (RETRY + "config: {1: 2}", "unknown setting"),
        (RETRY + "config: [1]", "must be a mapping"),
        (RETRY + "config: {maxRetries: 1, maxRetries: 2}", ":2: not valid YAML: the key"),
        (RETRY + "maxDelayMs: 5000", "ignores maxDelayMs outside `config`"),
        (RETRY + "name: dsh-reconnect\n  config: {maxDelayMs: 5}", "an original plugin's name"),
        (RETRY + "name: dsh-lifeline", "Delete the entry's `name` line"),
        (CAPSULE + "name: '@scope/dsh-failure-capsule'", "an original plugin's name"),
        (CAPSULE + "config: {redactPatterns: ['(']}", "not a valid regular expression"),
        ("- id: dsh-reconnect\n  config: {}", "Give it the id reconnect"),
        ("- id: Re-connect\n  config: {maxRetries: 1}", "Give it the id reconnect"),
        ("- id: dsh-lifeline\n  config: {maxEvents: 1}", "Give it the id failure-capsule"),
        (RETRY + "settings: {retryQuota: true}", "ignores retryQuota outside `config`"),
        ("- id: [", "not valid YAML"),
        ("reconnect: {maxDelayMs: 5000}", "must be a list of entries"),
        ("# nothing yet", "must hold `[]`"),
    ],
)
def test_settings_that_dsh_would_refuse_or_skip(profile, no_python, text, words):
    patch(profile, text)
    assert_one_problem("settings", words, "cordis.patch.yml")


def test_a_patch_file_in_utf_16(profile, no_python):
    patch(profile, "[]", "utf-16")
    assert_one_problem("settings", "UTF-8")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (RETRY + "name: dsh-lifeline/reconnect\n  config: {maxDelayMs: 1e4, maxRetries: 09}", None),
        ("- id: other\n  config: {maxRetries: many, anything: !!js x}", None),
        (RETRY + "config: {maxDelayMs: !!js 5}", "maxDelayMs is a !!js expression, and is not"),
        (RETRY + "config: !!js x", "`config` is a !!js expression"),
        (RETRY + "disabled: !!js x", "`disabled` is a !!js expression"),
        (CAPSULE + "config: {redactAllow: [a, !!js x]}", "redactAllow is a !!js expression"),
        (CAPSULE + "disabled: true\n  config: {maxEvents: 0}", "the row is disabled"),
    ],
)
def test_settings_that_are_no_problem(profile, no_python, text, note):
    patch(profile, text)
    assert found("problem") == []
    assert [note in each["detail"] for each in found("note")] == ([True] if note else [])


def test_the_patch_file_of_the_home_has_the_last_word(profile, no_python):
    patch(profile, RETRY + "config: {maxDelayMs: 5}")
    (profile.home / "cordis.patch.yml").write_text(RETRY + "config: {maxRetries: -1}")
    [problem], [note] = found("problem"), found("note")
    assert "maxRetries" in problem["detail"]
    assert "maxDelayMs" not in problem["detail"]
    assert "replaces an earlier one" in note["detail"]


def test_git_is_needed_only_for_git_evidence(profile, no_python, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert_one_problem("git", "not on the PATH")
    patch(profile, CAPSULE + "config: {captureGit: false}")
    assert found("problem") == []


def test_a_broken_repository_is_a_problem_and_none_is_not(profile, no_python, tmp_path):
    (tmp_path / "work/.git/config").write_text("[")
    assert_one_problem("git", "bad config")
    (tmp_path / "work/.git").rename(tmp_path / "away")
    assert found("problem") == []
    assert [each["check"] for each in found("note")] == ["git"]


@pytest.mark.parametrize("folder", ["app.py", "app.py/capsules", "~no-such-user/x", "x" * 300])
def test_an_output_folder_that_cannot_be_made(profile, no_python, folder):
    patch(profile, CAPSULE + f"config: {{outputDir: {folder}}}")
    assert_one_problem("output", "cannot write to", folder)


def test_a_full_output_folder_and_one_that_only_dsh_knows(profile, no_python, tmp_path):
    (tmp_path / "work/old.zip").write_bytes(bytes(1024))
    patch(profile, CAPSULE + "config: {outputDir: ., maxFolderBytes: 1024}")
    assert_one_problem("output", "prune")
    patch(profile, CAPSULE + "config: {outputDir: !!js x, maxFolderBytes: 1024}")
    assert [each["check"] for each in found("note")] == ["settings", "output"]


def test_the_migration_page_leads_from_a_problem_to_none(profile, no_python):
    page = (Path(__file__).parents[3] / "docs/migrating.md").read_text(encoding="utf-8")
    before, after = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    patch(profile, before)
    assert [each["check"] for each in found("problem")] == ["installed", "settings"]
    patch(profile, after)
    assert sum("valid, from" in each["detail"] for each in found("ok")) == 2
