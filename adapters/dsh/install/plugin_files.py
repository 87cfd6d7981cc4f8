"""The files of the relay package, as `install` writes them."""

import sys
from pathlib import Path

from ....core.json_codec import dumps, loads
from ....core.naming import camel_case
from ....core.settings.fields import described
from ....core.settings.rows import ROWS
from ....core.version import VERSION
from .client_script import client_script

_SOURCE = Path(__file__).parents[1] / "plugin"
_CLIENT = _SOURCE / "client"


def serve_command(python: str = sys.executable) -> list[str]:
    # Not resolved: a virtual environment's python is a link. -E and -P keep the agent's
    # environment and workspace from shadowing a module. Its errors are read as UTF-8 everywhere.
    return [python, "-E", "-P", "-X", "utf8", "-m", "dsh_lifeline", "serve"]


def plugin_files(python: str = sys.executable) -> dict[str, bytes]:
    files = {
        path.relative_to(_SOURCE).as_posix(): path.read_bytes()
        for path in sorted(_SOURCE.rglob("*"))
        if path.is_file() and path.parent != _CLIENT
    }
    files["client.js"] = client_script(_CLIENT)
    files["package.json"] = dumps({**loads(files["package.json"]), "version": VERSION}, indent=True)
    settings = {
        row: [{"key": camel_case(name)} for name, _, _ in described(kind)]
        for row, kind in ROWS.items()
    }
    recorded = {"command": serve_command(python), "settings": settings}
    files["installed.json"] = dumps(recorded, indent=True)
    return files
