"""Starts the recorded Python command as the relay does, and speaks the protocol to it."""

import subprocess
from pathlib import Path

from ....core.json_codec import as_integer, as_object, dumps, loads_or_none
from ....core.settings.rows import ROWS
from ..profile import Profile
from .finding import CheckResult, reinstall

TIMEOUT_S = 20.0
_SHOWN_CHARS = 300


def check_python(profile: Profile, command: list[str]) -> CheckResult:
    if trouble := _trouble(command):
        fix = f"{reinstall(profile)} That records the Python that runs it."
        return CheckResult("python", "problem", f"{command[0]} {trouble}", fix)
    return CheckResult("python", "ok", f"{command[0]} starts and answers")


def _trouble(command: list[str]) -> str | None:
    asked = [{"type": "configure", "id": id, "row": row} for id, row in enumerate(ROWS)]
    try:
        run = subprocess.run(
            command,
            input=b"".join(dumps(message) + b"\n" for message in asked),
            cwd=Path(command[0]).parent,
            capture_output=True,
            timeout=TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        return f"did not answer and exit within {TIMEOUT_S:g} s"
    except (OSError, ValueError) as error:
        return f"cannot be started: {getattr(error, 'strerror', error)}"
    if run.returncode:
        return f"exited with {run.returncode}: {_last_line(run.stderr)}"
    if not _configured(run.stdout) >= {message["id"] for message in asked}:
        return f"does not speak the protocol; it printed: {_last_line(run.stdout)}"
    return None


def _configured(output: bytes) -> set[object]:
    """Like the relay, it passes over other lines, such as a banner from sitecustomize."""
    replies = (as_object(loads_or_none(line)) for line in output.splitlines())
    return {as_integer(each.get("id")) for each in replies if each.get("type") == "configured"}


def _last_line(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()
    return lines[-1][:_SHOWN_CHARS] if lines else "nothing"
