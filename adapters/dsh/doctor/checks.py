"""Checks an installation the way DSH would use it, and leaves nothing changed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ....core.json_codec import as_object, as_text, loads_or_none
from ....core.version import NAME, VERSION
from ..install.installer import original_plugin_conflict
from ..install.new_profile import PNPM_SETTINGS, missing_files
from ..install.plugin_files import plugin_files
from ..profile import Profile, bundles_of, parse_manifest
from .finding import CheckResult, reinstall
from .python import check_python
from .settings import check_settings
from .workspace import check_git, check_output

_NAMED_FILES = 3


def profiles_with_plugin(home: Path) -> list[Profile]:
    """Also those with only a part of it, which are the ones that need a doctor."""

    def has_plugin(profile: Profile) -> bool:
        with suppress(OSError):
            return profile.plugin.exists() or f'"{NAME}"'.encode() in profile.manifest.read_bytes()
        return False

    profiles = (Profile(home, folder.name) for folder in sorted(home.glob("profiles/*")))
    return list(filter(has_plugin, profiles))


def nothing_installed(home: Path) -> CheckResult:
    detail = f"no profile in {home} has the plugin"
    return CheckResult("installed", "problem", detail, reinstall(Profile(home, "web")))


def examine(profile: Profile, workspace: Path) -> list[CheckResult]:
    """`workspace` stands in for a session's folder."""
    findings = list(_check_installed(profile))
    if profile.link.is_dir():
        command = _recorded_command(profile)
        findings.append(_check_current(profile, command))
        if command:
            findings.append(check_python(profile, command))
    about_settings, capsules = check_settings(profile)
    findings += about_settings
    if capsules:
        findings += [check_git(capsules, workspace), check_output(capsules, workspace)]
    return findings


def _check_installed(profile: Profile) -> Iterator[CheckResult]:
    try:
        content = profile.manifest.read_bytes()
        manifest = parse_manifest(profile.manifest, content)
        if not content.lstrip().startswith(b"{") or b"\0" in content:
            raise ValueError(f"{profile.manifest} has a byte order mark or is not UTF-8")
    except FileNotFoundError:
        yield CheckResult(
            "installed", "problem", f"{profile.manifest} is missing", reinstall(profile)
        )
        return
    except (OSError, ValueError) as error:
        fix = "Make it readable JSON in plain UTF-8; DSH cannot start this profile until then."
        yield CheckResult("installed", "problem", str(error), fix)
        return

    if NAME not in bundles_of(manifest):
        detail = f"{NAME} is not installed, or is switched off, in {profile.manifest}"
        yield CheckResult("installed", "problem", detail, reinstall(profile))
    elif not profile.link.is_dir():
        yield CheckResult("installed", "problem", f"{profile.link} is missing", reinstall(profile))
    elif PNPM_SETTINGS in missing_files(profile, manifest):
        detail = (
            f"{profile.folder / PNPM_SETTINGS} is missing, so `dsh plugin add` may bring in a "
            "second copy of the harness"
        )
        yield CheckResult("installed", "problem", detail, reinstall(profile))
    else:
        yield CheckResult("installed", "ok", f"in {profile.folder}")

    with suppress(OSError, ValueError):  # the check of the settings reports a bad patch file
        if conflict := original_plugin_conflict(profile, manifest):
            detail, _, fix = conflict.rpartition("; remove ")
            yield CheckResult("installed", "problem", detail, f"Remove {fix}.")


def _recorded_command(profile: Profile) -> list[str]:
    command = _field_in(profile.link / "installed.json", "command")
    return command if isinstance(command, list) and all(map(as_text, command)) else []


def _check_current(profile: Profile, command: list[str]) -> CheckResult:
    # DSH loads through the link, which is a copy where links cannot be made.
    expected = plugin_files(*command[:1])
    stale = [name for name, content in expected.items() if _read(profile.link / name) != content]
    if not stale:
        return CheckResult("current", "ok", f"version {VERSION}")
    version = as_text(_field_in(profile.link / "package.json", "version"))
    if version and version != VERSION:
        detail = f"the profile has version {version}, and this is {VERSION}"
    else:
        more = f" and {len(stale) - _NAMED_FILES} more" if len(stale) > _NAMED_FILES else ""
        detail = f"missing or not as {VERSION} writes them: {', '.join(stale[:_NAMED_FILES])}{more}"
    return CheckResult("current", "problem", detail, reinstall(profile))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _field_in(path: Path, key: str) -> object:
    return as_object(loads_or_none(_read(path))).get(key)
