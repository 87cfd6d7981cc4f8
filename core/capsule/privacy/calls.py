"""Judges a tool call of any harness by the names of its arguments."""

import re
import shlex
from collections.abc import Collection, Mapping
from typing import Any

from ...json_codec import as_text, loads_embedded
from ..secret_files import is_secret_file, is_settings_file
from .command_words import file_name, is_worded_as_secret
from .commands import script_exposure
from .memory import HARMLESS, Exposure, Output

PATH_KEYS = frozenset(
    {"file_path", "filePath", "path", "paths", "file", "files", "filename", "target_file", "uri"}
)
SCRIPT_KEYS = ("command", "cmd", "commands", "script", "input", "chars")
_FOLDER_KEYS = ("workdir", "cwd")
# A browser tool names a form's field, and the text to type into it.
_FIELD_KEYS = ("selector", "element", "field", "label", "locator")
_TYPED_KEYS = ("text", "value")

_PASSWORD_FIELD = re.compile(r"(?i)password|passwd|passphrase|api.?key|密码")
_SEARCH_TOOL = re.compile(r"(?i)grep|search|^rg$")
_LISTING_TOOL = re.compile(r"(?i)glob|list|find|^ls$|stat|exists|delete|remove|move|rename")
_WRITING_TOOL = re.compile(r"(?i)write|edit|create|replace|patch|append|insert")


def parsed_arguments(arguments: object) -> object:
    """DSH logs them as JSON inside a string. Any other string stays as it is."""
    if isinstance(arguments, str) and arguments.lstrip().startswith(("{", "[")):
        try:
            return loads_embedded(arguments)
        except ValueError:
            return arguments
    return arguments


def call_exposure(tool: str, arguments: object, copies: Collection[str] = ()) -> Exposure:
    """`copies` are the names of files that earlier calls filled with secrets."""
    parsed = parsed_arguments(arguments)
    # A lone argument with no name may be either.
    named = parsed if isinstance(parsed, dict) else {"command": parsed, "path": parsed}
    paths = [path for path in paths_in(named) if parsed is named or " " not in path]
    if _SEARCH_TOOL.search(tool):
        is_one_file = any("." in file_name(path) and is_secret_file(path) for path in paths)
        return Exposure(Output.MIXED if is_one_file else Output.ORDINARY, searches=True)
    if any(is_secret_file(path) or file_name(path) in copies for path in paths):
        if _LISTING_TOOL.search(tool):
            return HARMLESS
        return Exposure(Output.MIXED if _WRITING_TOOL.search(tool) else Output.SECRET)
    if any(map(is_settings_file, paths)):
        return Exposure(Output.SETTINGS)
    if is_worded_as_secret(tool):
        return Exposure(Output.SECRET)
    if any(_PASSWORD_FIELD.search(as_text(named.get(key)) or "") for key in _FIELD_KEYS):
        typed = (text for key in _TYPED_KEYS for text in _texts(named.get(key)))
        return Exposure(stored=tuple(typed))
    if script := _script(named):
        folder = next(filter(None, (as_text(named.get(key)) for key in _FOLDER_KEYS)), "")
        return script_exposure(script, folder, copies)
    return HARMLESS


def paths_in(fields: Mapping[str, Any]) -> list[str]:
    return [path for key in PATH_KEYS & fields.keys() for path in _texts(fields[key])]


def _script(named: Mapping[str, Any]) -> str:
    """A list holds the words of one command, unless it is called `commands`."""
    for key in SCRIPT_KEYS:
        if texts := _texts(named.get(key)):
            texts += _texts(named.get("args"))
            return "\n".join(texts) if key == "commands" or not texts[1:] else shlex.join(texts)
    if code := as_text(named.get("code")):
        return shlex.join(["python", code])
    return ""


def _texts(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]
