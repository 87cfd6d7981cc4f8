"""Settings as keyword arguments. Their defaults and ranges are in `core.settings`."""

import inspect
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, TypeVar

from attrs import asdict, evolve, fields_dict

from ...core.printable import one_line
from ...core.settings import CapsuleSettings, RetrySettings, SettingsError
from .notifier import LOG

Settings = TypeVar("Settings", RetrySettings, CapsuleSettings)


class RetryOptions(TypedDict, total=False):
    max_delay_ms: int
    retry_quota: bool
    retry_unknown: bool
    unknown_max_retries: int
    progress_timeout_ms: int
    max_retries: int | None
    max_elapsed_ms: int | None
    retry_rules: Sequence[Mapping[str, object]]
    fallbacks: Sequence[str | Mapping[str, str | None]]
    fallback_after_ms: int
    shared_state: str | os.PathLike[str] | None


class CapsuleOptions(TypedDict, total=False):
    trigger_on_tool_error: bool
    trigger_on_turn_failure: bool
    trigger_on_aborted: bool
    trigger_on_agent_error: bool
    trigger_on_shell_exit: bool
    stalled_after_ms: int
    ignore_tool_error_codes: Sequence[str]
    output_dir: str | os.PathLike[str]
    max_events: int
    max_git_bytes: int
    max_source_map_bytes: int
    max_folder_bytes: int
    capture_git: bool
    capture_plugins: bool
    resolve_source_maps: bool
    read_secret_files: bool
    redact_patterns: Sequence[str]
    redact_allow: Sequence[str]


def changed(settings: Settings, options: Mapping[str, object]) -> Settings:
    """`settings` with `options` applied, or `SettingsError`."""
    known = fields_dict(type(settings))
    if unknown := ", ".join(repr(name) for name in options if name not in known):
        raise SettingsError(f"unknown setting {unknown}; the settings are {', '.join(known)}")
    values: dict[str, Any] = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in options.items()
    }
    return evolve(settings, **values)


def options_in_file(kind: type[Settings], path: str | os.PathLike[str]) -> dict[str, Any]:
    from ..settings_file import read_settings  # YAML is slow to import, and few need it

    settings = read_settings(kind, Path(path), lambda line: LOG.warning("%s", one_line(line)))
    return asdict(settings, recurse=False)


def check_callbacks(**callbacks: object) -> None:
    """Nothing would await an async callback, so it would silently never run."""
    for name, callback in callbacks.items():
        if inspect.iscoroutinefunction(callback) or not (callback is None or callable(callback)):
            raise SettingsError(f"{name} must be a plain function, got {callback!r}")


def checked_secrets(secrets: Iterable[str]) -> tuple[str, ...]:
    values = (secrets,) if isinstance(secrets, str) else tuple(secrets)
    for value in values:
        if not isinstance(value, str):  # the message must not show it
            raise SettingsError(f"secrets must be strings, got {type(value).__name__}")
    return values
