"""Which parts of a workspace are searched for secrets, and what its files and patches teach."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from ...redaction import find_secrets
from ..git_evidence import without_secret_files
from ..secret_files import is_secret_file, is_settings_file
from .binary import is_binary
from .command_words import file_name
from .guesses import guessed_values
from .outputs import patch_sides
from .passages import Passage
from .values import listed_values, secret_values, with_parts

MAX_FOLDERS = 4000
MAX_FILES = 400
MAX_FILE_BYTES = 2**20
MAX_TOTAL_BYTES = 4 * 2**20
MAX_OTHER_FILES = 64
MAX_OTHER_FILE_BYTES = 8 * 2**10
GIT_CONFIG = "./.git/config"

# Other people's code, and what tools generate.
SKIPPED_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "node_modules", "bower_components", "vendor", "site-packages", "Pods"}
    | {".venv", "venv", ".tox", ".nox", "__pycache__", ".mypy_cache", ".pytest_cache", ".cache"}
    | {".ruff_cache", ".hypothesis", ".gradle", ".next", ".nuxt", ".terraform", "target"}
)
# The user's own, wherever they lie.
_CREDENTIAL_FOLDERS = frozenset({".ssh", ".aws", ".azure", ".gnupg", ".kube", ".password-store"})
_SETTINGS_FOLDERS = frozenset({".config", ".docker", ".m2", ".gradle", ".cargo", ".gem"})
_PRIVATE_IN_HOME = re.compile(r"(?!\.env\b)[._].*|Library|AppData|snap", re.DOTALL)
_HOME_PARENTS = ("home", "Users")
_SOURCE_SUFFIXES = frozenset(
    {"py", "js", "jsx", "ts", "tsx", "go", "rs", "java", "kt", "rb", "php", "c", "h", "cpp", "cs"}
    | {"swift", "vue", "css", "scss", "html", "md", "png", "svg", "jpg"}
)
_SETTINGS_WORD = re.compile(
    "[sS]ett|conf|secret|cred|env|local|key|base|default|dev|prod|stag|test"
)
_NO_SETTINGS = re.compile(
    r"(?i)lock|^(?:licen[sc]e|readme|change|\.git)|\.(?:log|sum|map|snap|rst|po|zip|gz|pdf|ico|gif)$"
)
_PATH_SEPARATORS = re.compile(r"[/\\.]")


def is_users_own(path: PurePath, home: PurePath | None) -> bool:
    """Whether `path`, a file or a folder, is where its user keeps credentials for all projects."""
    if not _CREDENTIAL_FOLDERS.isdisjoint(path.parts):
        return True
    if home and not _SETTINGS_FOLDERS.isdisjoint(path.parts):
        in_settings = (path.is_relative_to(home / name) for name in _SETTINGS_FOLDERS)
        if any(in_settings):
            return True
    folder = path.parent
    is_in_home = folder == home or (folder.parent.name in _HOME_PARENTS and len(folder.parts) == 3)
    return is_in_home and _PRIVATE_IN_HOME.fullmatch(path.name) is not None


def files_to_read(folders: Mapping[str, Iterable[str]], ignore_file: bytes) -> dict[str, int]:
    """Each with the most bytes to read of it, and those first that a limit should hit last.

    A file that no table lists may hold a secret too, unless it is source code. It comes earlier if
    `.gitignore` names it, since that is how a secret is kept out of git.
    """
    ignored = {file_name(line.strip()) for line in _decoded(ignore_file).splitlines()}
    secret, settings, named, others = [], [], [GIT_CONFIG], []
    for folder, names in folders.items():
        for name in names:
            is_source = name.rpartition(".")[2] in _SOURCE_SUFFIXES and name not in ignored
            if is_source and not _SETTINGS_WORD.search(name):
                continue  # as most files are, which need no look at the tables
            if is_secret_file(path := f"{folder}/{name}"):
                secret.append(path)
            elif is_settings_file(path):
                settings.append(path)
            elif name in ignored:
                named.append(path)
            elif not is_source and not _NO_SETTINGS.search(name):
                others.append(path)
    listed = secret + settings
    limits = dict.fromkeys(listed[:MAX_FILES], MAX_FILE_BYTES)
    rest = named + listed[MAX_FILES:] + others
    return limits | dict.fromkeys(rest[:MAX_OTHER_FILES], MAX_OTHER_FILE_BYTES)


def file_values(path: str, content: bytes) -> list[str]:
    text = _decoded(content)
    if is_binary(text):
        return []
    if path == GIT_CONFIG:  # its branches and remotes are evidence, whatever they look like
        return with_parts(find_secrets(text))
    if is_secret_file(path):
        return secret_values(text)
    found = listed_values(text) if is_settings_file(path) else with_parts(find_secrets(text))
    return list(dict.fromkeys(found + guessed_values([Passage(text, path)])))


def _decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), errors="replace")


def patch_values(withheld: Iterable[bytes], uncut_patches: Iterable[bytes]) -> list[str]:
    """Of the old side too: a password that has been changed may still be in use."""
    secret_hunks = list(withheld)
    others = [without_secret_files(patch, set(), secret_hunks) for patch in uncut_patches]
    sides = (side for hunks in secret_hunks for side in patch_sides(hunks.decode(errors="replace")))
    found = [value for side in sides for value in secret_values(side)]
    return found + [v for patch in others for v in find_secrets(patch.decode(errors="replace"))]


def apart_from_paths(values: Iterable[str], paths: Iterable[str]) -> tuple[str, ...]:
    """With `POSTGRES_PASSWORD=billing`, `src/billing/invoice.py` must stay readable."""
    values = dict.fromkeys(values)
    parts = set(_PATH_SEPARATORS.split("/".join(paths))) if values else set()
    return tuple(value for value in values if value not in parts)
