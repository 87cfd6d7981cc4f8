"""Every name, command and message that the manual shows. Programs rely on them."""

import importlib
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from dsh_lifeline.adapters.dsh.server import wire

ROOT = Path(__file__).parents[1]
NAMES = {
    "": """Failure FailureCapsules ModelFailure Plugin Reconnect Session SettingsError __version__
        classify classify_response events install redact uninstall AsyncTransport Transport
        async_http_client http_client""",
    ".adapters.otel": "OpenTelemetryListener",
    ".events": """AssistantMessage CapsuleWritten RequestQueued RetryAbandoned RetryEvent
        RetryRecovered RetryScheduled RetryStarted RouteSwitched SessionEvent ToolCall ToolResult
        UserMessage""",
    ".ports.outbound": "Clock EventSource FileSystem Git ListsFolders RouteStore Timer",
    ".ports.outbound.clock": "Clock Timer",
    ".ports.outbound.event_source": "EventSource",
    ".ports.outbound.filesystem": "FileSystem",
    ".ports.outbound.route_store": "Change RouteStore",
    ".ports.outbound.git": "Git",
    ".adapters.testing": """FakeGit ManualClock MemoryFileSystem MemoryRouteStore
        ScriptedEventSource""",
    ".adapters.testing.contracts": """ClockContract EventSourceContract FileSystemContract
        GitContract RouteStoreContract""",
    ".adapters.filesystem": "LocalFileSystem",
    ".adapters.provider_errors": "ModelFailure classify classify_response",
}
COMMANDS = """conformance demo doctor install list pack prune redact replay serve show uninstall
    verify"""
HOST_MESSAGES = """advance agent-error checkpoint configure event host-described list-capsules ping
    request-aborted request-failed request-resubmitted request-succeeded review-failure
    session-closed session-opened unload use-virtual-clock await-turn leave-queue try-failed
    choose-route"""
PROGRAM_MESSAGES = """cancelled capsule-written configured done error give-up resubmit reviewed
    route settled text turn wait"""


def run(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize("module", NAMES)
def test_the_documented_names_can_be_imported(module):
    imported = importlib.import_module(f"dsh_lifeline{module}")
    assert [name for name in NAMES[module].split() if not hasattr(imported, name)] == []


def test_the_commands_are_there():
    listed = run("-m", "dsh_lifeline", "--help").stdout.partition("Commands:")[2]
    assert set(COMMANDS.split()) <= {line.split()[0] for line in listed.splitlines() if line}


def test_the_protocol_keeps_its_messages():
    assert set(wire.INCOMING) >= set(HOST_MESSAGES.split())
    assert set(wire.OUTGOING.values()) >= set(PROGRAM_MESSAGES.split())


def test_objects_at_module_level_end_in_silence():
    program = "import dsh_lifeline as d; c = d.FailureCapsules(); r = d.Reconnect(capsules=c)"
    done = run("-c", program)
    assert (done.returncode, done.stderr) == (0, "")


def test_an_editable_install_works_in_a_checkout_without_links(tmp_path):
    def copy(source, target):
        if source.is_symlink():  # as git writes it with core.symlinks=false
            target.write_text(str(source.readlink()))
        elif source.is_dir():
            target.mkdir()
            for child in source.iterdir():
                copy(child, target / child.name)
        else:
            shutil.copy(source, target)

    for source in [*ROOT.glob("*.py"), *(ROOT / n for n in (".dev", "core", "ports", "adapters"))]:
        copy(source, tmp_path / source.name)
    folders = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    folders = folders["targets"]["wheel"]["dev-mode-dirs"]
    path = os.pathsep.join(str(tmp_path / folder) for folder in folders)
    program = "from dsh_lifeline import Reconnect, events; print(events.__file__)"

    done = run("-c", program, env=os.environ | {"PYTHONPATH": path})
    assert done.stdout.strip() == str(tmp_path / "events.py"), done.stderr
    assert (
        run("-m", "dsh_lifeline", "--help", env=os.environ | {"PYTHONPATH": path}).returncode == 0
    )
