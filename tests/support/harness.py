"""The real DeepSeek Harness in a scratch home, against a provider on loopback."""

import json
import os
import subprocess
import sys
import threading
import time
import zipfile
from concurrent.futures import Future
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import dsh_lifeline
from dsh_lifeline.adapters.demo.scratch import (
    QUICK_BUILT_IN_RETRY,
    commit_workspace,
    offline_environment,
)

DSH = str(Path(sys.executable).with_name("dsh"))


def is_old_harness():
    """False without a harness, so that a module which asks can still be collected."""
    return any(sdk.version.startswith("0.1.") for sdk in distributions(name="deepseek-harness-sdk"))


def until(condition, timeout=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


def in_background(function, *args, **kwargs):
    result = Future()

    def run():
        try:
            result.set_result(function(*args, **kwargs))
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result


def entries_of(capsule):
    with zipfile.ZipFile(capsule) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def json_in(capsule, name):
    return json.loads(entries_of(capsule)[name])


def retries(events, ours=True):
    found = [event["data"] for event in events if event["type"] == "llm/retry"]
    return [data for data in found if (data["policyKey"] == "dsh-lifeline") == ours]


def helper_plugin(name, **config):
    """The patch entry that inserts one of the plugins in this folder."""
    row = {"id": name, "name": str(Path(__file__).with_name(f"{name}.mjs")), "config": config}
    return {"insert": [row]}


class Stage:
    """A scratch home and git workspace with the plugin installed in one profile."""

    def __init__(self, folder, provider, profile="sdk", install=True):
        self.home, self.workspace = folder / "home", folder / "workspace"
        self.provider, self.profile = provider, profile
        self.profile_folder = self.home / "profiles" / profile
        self.env = offline_environment(self.home, provider.url)
        self.events = []
        commit_workspace(self.workspace, {"app.py": "print('hello')\n"})
        dsh_lifeline.install(profile, self.home)
        if not install:
            dsh_lifeline.uninstall(profile, self.home)
        self.configure()

    def configure(self, *rows, reconnect=None, capsule=None, built_in=QUICK_BUILT_IN_RETRY):
        patch = [built_in, *rows]
        for row, config in (("reconnect", reconnect), ("failure-capsule", capsule)):
            if config is not None:
                patch.append({"id": row, "config": config})
        (self.profile_folder / "cordis.patch.yml").write_text(json.dumps(patch))

    def harness(self, **options):
        from deepseek_harness import DeepSeekHarness

        options = {"initialize_timeout_seconds": 90, **options}
        return DeepSeekHarness(
            cwd=str(self.workspace), dsh_home=str(self.home), env=self.env, **options
        )

    def turn(self, harness, session="s1", prompt="Go."):
        """Run one turn. Its events also arrive in `self.events` as they happen."""

        def note(notification):
            if notification.method == "session.event":
                self.events.append(notification.payload["event"])

        return harness.run(prompt, session_id=session, on_notification=note)

    def run(self, session="s1", prompt="Go."):
        """Run one turn in a harness of its own, and wait until all of it has exited."""
        with self.harness() as harness:
            result = self.turn(harness, session, prompt)
        self.stderr = "\n".join(harness.client._stderr_lines)
        self.wait_for_exit()
        return result

    def headless(self, prompt="Go."):
        return subprocess.run(
            [DSH, "--profile", "headless", prompt],
            cwd=self.workspace,
            env=os.environ | self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def assert_session_opens(self, session="s1"):
        if is_old_harness():
            report, patch = self.home / "resumed", self.home / "resume.yml"
            report.unlink(missing_ok=True)
            row = helper_plugin("resume", session=session, report=str(report))
            patch.write_text(json.dumps([row]))
            with self.harness(patches=(str(patch),)):
                until(report.exists)
            assert report.read_text() == "opened"
        else:
            with self.harness() as harness:
                harness.resume_session(session)
        self.wait_for_exit()

    def capsules(self):
        return sorted((self.workspace / ".dsh/failure-capsules").glob("*.zip"))

    def kinds(self):
        return [json_in(capsule, "failure.json")["kind"] for capsule in self.capsules()]

    def processes(self, word=b""):
        """Ids of the live processes that this stage started, by the home that they inherited."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                ours = f"DSH_HOME={self.home}\0".encode() in (process / "environ").read_bytes()
                if ours and word in (process / "cmdline").read_bytes():
                    found.append(int(process.name))
        return found

    def python_side(self):
        return until(lambda: self.processes(b"dsh_lifeline\0serve"))[0]

    def wait_for_exit(self):
        until(lambda: not self.processes())

    def replace_python(self, *command):
        path = self.profile_folder / "plugins/dsh-lifeline/installed.json"
        path.write_text(json.dumps({**json.loads(path.read_text()), "command": command}))
