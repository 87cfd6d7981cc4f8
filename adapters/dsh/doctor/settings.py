"""Applies the user's patch files to our rows as DSH does, and judges the result."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from typing import Any
from unicodedata import normalize

from attrs import define, evolve

from ....core.json_codec import as_object, as_text
from ....core.naming import camel_case
from ....core.settings import CapsuleSettings, RetrySettings, SettingsError
from ....core.settings.fields import described
from ....core.settings.files import parse_settings
from ....core.settings.rows import ROWS
from ....core.version import NAME
from ..patch_file import Expression, original_plugin, overrides, read_yaml
from ..profile import Profile
from ..server.fallbacks import check_for_dsh
from .finding import CheckResult
from .store import check_store
from .workspace import CapsulePlan


@define
class _Row:
    id: str
    config: object = None
    source: Path | None = None
    disabled: object = False

    @property
    def keys(self) -> list[str]:
        return [camel_case(name) for name, _, _ in described(ROWS[self.id])]

    def was_meant_by(self, entry: Mapping[str, Any]) -> bool:
        """Other plugins have a `maxRetries` too, so a setting of ours is not enough to tell."""
        id = normalize("NFKC", as_text(entry.get("id")) or "").lower()
        if f"dsh-{self.id}" in (original_plugin(entry.get("name")), id):
            return True
        has_our_keys = any(key in as_object(entry.get("config")) for key in self.keys)
        return has_our_keys and ("lifeline" in id or bool(get_close_matches(id, [self.id], 1, 0.8)))


def check_settings(profile: Profile) -> tuple[list[CheckResult], CapsulePlan | None]:
    """Also gives what capsules would be written with, if they would be and that can be known."""
    rows = {id: _Row(id) for id in ROWS}
    findings: list[CheckResult] = []
    for path in profile.patches:
        try:
            entries = _entries(path)
        except (OSError, ValueError) as error:
            fix = "Correct the file; DSH refuses it too. One with no entries must hold `[]`."
            return [*findings, CheckResult("settings", "problem", str(error), fix)], None
        for entry in entries:
            findings += _apply(entry, path, rows)

    plan = None
    for row in rows.values():
        about_row, settings = _judge(row)
        findings += about_row
        if isinstance(settings, CapsuleSettings):
            plan = CapsulePlan(settings, _expressions(row.config))
        elif isinstance(settings, RetrySettings):
            findings += check_store(settings, Path(expanduser("~")))
    return findings, plan


def _entries(path: Path) -> list[Mapping[str, Any]]:
    patch = read_yaml(path)
    if b"\0" in path.read_bytes():
        raise ValueError(f"{path} is not saved as UTF-8")
    if not isinstance(patch, list) or not all(isinstance(entry, dict) for entry in patch):
        raise ValueError(f"{path} must be a list of entries, each of them like `- id: reconnect`")
    return list(overrides(patch))


def _apply(entry: Mapping[str, Any], path: Path, rows: Mapping[str, _Row]) -> Iterator[CheckResult]:
    id, name = entry.get("id"), entry.get("name")
    row = rows.get(id) if isinstance(id, str) else None
    if row is None:
        if meant := next((row.id for row in rows.values() if row.was_meant_by(entry)), None):
            detail = f"{path}: the entry with the id {id!r} does not reach the row {meant}"
            yield CheckResult(
                "settings", "problem", detail, f"Give it the id {meant}, and no `name`."
            )
        return
    if name and name != f"{NAME}/{row.id}":
        whose = "an original plugin's" if original_plugin(name) else "another"
        detail = f"{path}: DSH skips the entry for {row.id}, which carries {whose} name, {name}"
        yield CheckResult("settings", "problem", detail, "Delete the entry's `name` line.")
        return

    places = [entry, *(as_object(value) for key, value in entry.items() if key != "config")]
    if astray := [key for key in row.keys if any(key in place for place in places)]:
        detail = f"{path}: {row.id} ignores {', '.join(astray)} outside `config`"
        yield CheckResult("settings", "problem", detail, "Indent settings under a `config:` line.")
    if "config" in entry:
        if row.source:
            detail = f"{row.id}: a `config` in {path} replaces an earlier one in {row.source}"
            fix = "Keep one. The web UI's card can only change the one in the profile."
            yield CheckResult("settings", "note", detail, fix)
        row.config, row.source = entry["config"], path
    row.disabled = entry.get("disabled", row.disabled)


def _judge(row: _Row) -> tuple[list[CheckResult], object]:
    def note(detail: str) -> CheckResult:
        return CheckResult("settings", "note", f"{row.id}: {detail}")

    findings = []
    if isinstance(row.disabled, Expression):
        findings.append(note("`disabled` is a !!js expression, and is not checked"))
    elif row.disabled:
        fix = "To use it, delete `disabled` from its entry, or switch it on in the web UI."
        return [evolve(note("the row is disabled"), fix=fix)], None
    if isinstance(row.config, Expression):
        return [*findings, note("`config` is a !!js expression, and is not checked")], None

    # A misspelt key is an error whatever its value.
    unchecked = [key for key in _expressions(row.config) if key in row.keys]
    findings += [note(f"{key} is a !!js expression, and is not checked") for key in unchecked]
    config = row.config
    if isinstance(config, dict):
        config = {key: value for key, value in config.items() if key not in unchecked}
    try:
        settings: object = parse_settings(ROWS[row.id], config)  # type: ignore[type-var]
        if isinstance(settings, RetrySettings):
            check_for_dsh(settings)
    except SettingsError as error:
        fix = f"Correct or delete it in {row.source}; the row does not load until then."
        return [*findings, CheckResult("settings", "problem", f"{row.id}: {error}", fix)], None
    detail = f"valid, from {row.source}" if row.config else "the defaults"
    return [CheckResult("settings", "ok", f"{row.id}: {detail}"), *findings], settings


def _expressions(config: object) -> list[str]:
    """The keys whose value only DSH can work out."""

    def holds_one(value: object, depth_left: int = 3) -> bool:  # an alias can make a cycle
        if isinstance(value, list | dict) and depth_left:
            items = value.values() if isinstance(value, dict) else value
            return any(holds_one(item, depth_left - 1) for item in items)
        return isinstance(value, Expression)

    return [key for key in config if holds_one(config[key])] if isinstance(config, dict) else []
