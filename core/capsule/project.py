"""The name and version of the project in a workspace."""

import tomllib
from contextlib import suppress

from ..json_codec import as_object, as_text, loads
from .evidence import Project

# Each file, and the table in it that has `name` and `version`.
PROJECT_FILES = {"package.json": None, "pyproject.toml": "project", "Cargo.toml": "package"}
MAX_PROJECT_FILE_BYTES = 256 * 1024


def read_project(file_name: str, content: bytes) -> Project | None:
    table, text = PROJECT_FILES[file_name], content.decode("utf-8-sig", errors="replace")
    with suppress(ValueError, RecursionError):
        fields = as_object(tomllib.loads(text).get(table) if table else loads(text.encode()))
        if name := as_text(fields.get("name")):
            return Project(name, as_text(fields.get("version")))
    return None
