"""What the web UI's settings card shows, described from the settings themselves."""

from typing import Any

from ....core.naming import camel_case
from ....core.settings.fields import Setting, described
from ....core.settings.rows import ROWS
from .card_text import CHINESE_SETTINGS, PHRASES

_UNITS = {
    "ms": {"ms": 1, "seconds": 1000, "minutes": 60_000, "hours": 3_600_000, "days": 86_400_000},
    "bytes": {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30},
}
_PRESETS = {"max_delay_ms": [seconds * 1000 for seconds in (1, 2, 5, 10, 30, 60, 120)]}
_INACTIVE_WHILE = {"unknown_max_retries": "retry_unknown"}
# A group runs from the setting named here to the next one that is.
_GROUP_STARTS = {
    "max_retries": "budgets",
    "fallbacks": "fallbacks",
    "trigger_on_tool_error": "triggers",
    "output_dir": "output",
    "capture_git": "evidence",
}
_FOLDED = {
    "progress_timeout_ms",
    "retry_rules",
    "shared_state",
    "ignore_tool_error_codes",
    "max_git_bytes",
    "max_source_map_bytes",
    "max_folder_bytes",
    "redact_allow",
}
# The inputs for one item, by the kind of list. An item needs its `main` one, and may be just that.
_COLUMNS: dict[str, list[dict[str, object]]] = {
    "list": [{"key": "value", "main": True}],
    "models": [{"key": "provider"}, {"key": "model", "main": True}],
    "rules": [
        {"key": "code", "several": True},
        {"key": "status", "several": True, "numeric": True},
        {"key": "message"},
        {"key": "action", "choices": ["stop", "retry"]},
        {"key": "times", "numeric": True},
        {"key": "name"},
    ],
}


def card_description() -> dict[str, Any]:
    """Each row's fields, and every text by language."""
    english = {key: text for key, (text, _) in PHRASES.items()}
    chinese = {key: text for key, (_, text) in PHRASES.items()}
    rows = []
    for row, kind in ROWS.items():
        fields = []
        for name, default, setting in described(kind):
            fields.append(_field(name, default, setting))
            texts = f"{camel_case(name)}.label", f"{camel_case(name)}.help"
            english.update(zip(texts, (setting.label, setting.help), strict=True))
            chinese.update(zip(texts, CHINESE_SETTINGS.get(name, ()), strict=False))
        rows.append({"id": row, "fields": fields})
    return {"rows": rows, "text": {"en": english, "zh": chinese}}


def _field(name: str, default: object, setting: Setting) -> dict[str, Any]:
    units = _UNITS.get(name.rpartition("_")[2], {})
    switch = _INACTIVE_WHILE.get(name)
    columns = _COLUMNS.get(setting.kind, [])
    return {
        "key": camel_case(name),
        "kind": "list" if columns else setting.kind,
        "default": default,
        "minimum": setting.minimum,
        "maximum": setting.maximum,
        "units": [
            {"name": unit, "size": size}
            for unit, size in units.items()
            if size <= (setting.maximum or 0)
        ],
        "presets": _PRESETS.get(name, []),
        "columns": columns,
        "ordered": setting.kind in ("models", "rules"),
        # A reset must not cost the user a list of secret patterns.
        "resets": not columns and setting.kind != "address",
        "mayBeSecret": setting.may_be_secret,
        "folded": name in _FOLDED,
        "inactiveWhile": switch and camel_case(switch),
        "startsGroup": _GROUP_STARTS.get(name),
    }
