"""The files of the relay package, as this Python would install them."""

import sys
from pathlib import Path

from ...core.json_codec import dumps, loads
from ...core.naming import camel_case
from ...core.settings.fields import described
from ...core.settings.files import ROWS
from ...core.version import VERSION

_SOURCE = Path(__file__).with_name("plugin")


def serve_command() -> list[str]:
    # Not resolved: a virtual environment's python is a link. -E and -P keep the agent's
    # environment and workspace from shadowing a module.
    return [sys.executable, "-E", "-P", "-m", "dsh_lifeline", "serve"]


def plugin_files() -> dict[str, bytes]:
    files = {
        path.relative_to(_SOURCE).as_posix(): path.read_bytes()
        for path in sorted(_SOURCE.rglob("*"))
        if path.is_file()
    }
    files["package.json"] = dumps({**loads(files["package.json"]), "version": VERSION}, indent=True)
    settings = {
        row: [{"key": camel_case(name)} for name, _, _ in described(kind)]
        for row, kind in ROWS.items()
    }
    files["installed.json"] = dumps({"command": serve_command(), "settings": settings}, indent=True)
    return files
