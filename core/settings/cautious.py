"""The capsule settings that apply while the user's are refused (CONFIG-3).

The earlier ones will not do: beside the mistake, the new ones may switch something off. Nor will
the readable part of the new ones: a misplaced bracket can swallow the keys after it.
"""

from collections.abc import Callable, Mapping
from operator import and_, or_
from typing import Any

from attrs import evolve, fields_dict

from ..naming import camel_case
from .capsule import CapsuleSettings
from .fields import SettingsError
from .files import parse_settings

_DEFAULTS = CapsuleSettings()
_NAMES = {camel_case(name): name for name in fields_dict(CapsuleSettings)}
_TRIGGERS = [name for name in _NAMES.values() if name.startswith("trigger_on_")]
_SWITCHES = [*_TRIGGERS, "capture_git", "capture_plugins", "resolve_source_maps"]


def _either(earlier: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(new + earlier))


# Of an earlier value and a new one, that which captures less or redacts more.
_STRICTER: dict[str, Callable[[Any, Any], object]] = {
    **dict.fromkeys(_SWITCHES, and_),
    **dict.fromkeys(
        ("max_events", "max_git_bytes", "max_source_map_bytes", "max_folder_bytes"), min
    ),
    "stalled_after_ms": lambda earlier, new: earlier and new and max(earlier, new),
    "ignore_tool_error_codes": _either,
    "output_dir": lambda earlier, new: earlier if new == _DEFAULTS.output_dir else new,
    "read_secret_files": or_,
    "redact_patterns": _either,
    "redact_allow": lambda earlier, new: tuple(value for value in new if value in earlier),
}

# What a value that cannot be read switches off. Any other mistake switches off every trigger.
_NO_CAPSULES: dict[str, Any] = {**dict.fromkeys(_TRIGGERS, False), "stalled_after_ms": 0}
_NO_TOOL_ERRORS = {"trigger_on_tool_error": False, "trigger_on_shell_exit": False}
_IF_UNREADABLE: dict[str | None, Mapping[str, Any]] = {
    **{name: {name: False} for name in _SWITCHES},
    "stalled_after_ms": {"stalled_after_ms": 0},
    "ignore_tool_error_codes": _NO_TOOL_ERRORS,
    "max_git_bytes": {"capture_git": False},
    "max_source_map_bytes": {"resolve_source_maps": False},
    "max_folder_bytes": _NO_TOOL_ERRORS,
    "redact_allow": {"redact_allow": ()},
}


def cautious_settings(accepted: CapsuleSettings, refused: object) -> CapsuleSettings:
    """Capture only what both allow. `refused` is as a file spells it."""
    if not isinstance(refused, Mapping):
        return evolve(accepted, **_NO_CAPSULES)
    readable, switched_off = dict(refused), dict[str, Any]()
    for key, value in refused.items():
        try:
            parse_settings(CapsuleSettings, {key: value})
        except SettingsError:
            del readable[key]
            switched_off |= _IF_UNREADABLE.get(_NAMES.get(key), _NO_CAPSULES)
    new = parse_settings(CapsuleSettings, readable)
    stricter: dict[str, Any] = {
        name: _STRICTER[name](getattr(accepted, name), getattr(new, name))
        for name in _NAMES.values()
    }
    return CapsuleSettings(**stricter | switched_off)


def writes_capsules(settings: CapsuleSettings) -> bool:
    return any(getattr(settings, name) for name in _NO_CAPSULES)
