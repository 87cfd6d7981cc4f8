"""Puts the relay into a DSH profile, and takes it out again. Needs neither pnpm nor Node."""

import json
import os
import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any

from ....core.settings.rows import ROWS
from ....core.version import NAME
from ...filesystem import create_atomically, replace_atomically
from ...shell import command_line
from ..patch_file import inserted_rows, original_plugin, read_yaml
from ..profile import Profile, ProfileError, bundles_of, parse_manifest
from .new_profile import missing_files, new_manifest
from .plugin_files import plugin_files

MANIFEST_BACKUP = "profile-package.json.before"


def install(profile: str, dsh_home: str | os.PathLike[str] | None = None) -> Path:
    """Install or update the plugin in a DSH profile, and return the profile's folder.

    `dsh_home` defaults to `$DSH_HOME`, then `~/.dsh`. A `ValueError` says why it refused.
    """
    target = Profile.locate(profile, dsh_home)
    before = target.manifest.read_bytes() if target.manifest.exists() else new_manifest(target)
    manifest = parse_manifest(target.manifest, before)
    if conflict := original_plugin_conflict(target, manifest):
        raise ProfileError(conflict)

    files = plugin_files()
    backup = {} if NAME in bundles_of(manifest) else {MANIFEST_BACKUP: before}
    _write_plugin(target.plugin, files | backup)
    if not _link_plugin(target):
        _write_plugin(target.link, files)
    for name, content in missing_files(target, manifest).items():
        create_atomically(target.folder / name, content, 0o644)
    # The manifest comes last: until it changes, DSH does not look at the rest.
    _write_manifest(target, _with_plugin(target, before))
    return target.folder


def uninstall(profile: str, dsh_home: str | os.PathLike[str] | None = None) -> bool:
    """Remove the plugin from a DSH profile, but no setting or capsule. False if it was absent."""
    target = Profile.locate(profile, dsh_home)
    if not target.manifest.exists():
        return False
    current = target.manifest.read_bytes()
    manifest = parse_manifest(target.manifest, current)
    listed = NAME in bundles_of(manifest) or NAME in manifest["dependencies"]
    if listed:
        manifest["dependencies"].pop(NAME, None)
        bundles_of(manifest)[:] = [bundle for bundle in bundles_of(manifest) if bundle != NAME]
        restored = _formatted_like(current, manifest)
        with suppress(OSError, ProfileError):
            before = (target.plugin / MANIFEST_BACKUP).read_bytes()
            if parse_manifest(target.manifest, before) == manifest:
                restored = before
        _write_manifest(target, restored)
    present = target.plugin.exists()
    for path in (target.link, target.plugin):
        _remove(path)
        with suppress(OSError):
            path.parent.rmdir()
    return listed or present


def original_plugin_conflict(profile: Profile, manifest: dict[str, Any]) -> str | None:
    """Why an original plugin's row stands in the way, and how to remove it."""
    for bundle in bundles_of(manifest):
        if original_plugin(bundle):
            command = command_line("dsh", "plugin", "--profile", profile.name, "remove", bundle)
            return (
                f"{bundle} does the same job in this profile; remove it with `{command}`, or "
                f"delete it from `dependencies` and `dsh.profile.bundles` in {profile.manifest}"
            )
    for path in profile.patches:
        for row in inserted_rows(read_yaml(path)):
            if original_plugin(row.get("name")) or row.get("id") in list(ROWS):
                return (
                    f"{path} inserts the row {row.get('id')!r} ({row.get('name')}), which does the "
                    "same job; remove it from the `insert` list, and keep its `config` in an entry "
                    "with only `id` and `config`"
                )
    return None


def _with_plugin(profile: Profile, content: bytes) -> bytes:
    manifest = parse_manifest(profile.manifest, content)
    manifest["dependencies"][NAME] = f"link:./plugins/{NAME}"
    if NAME not in bundles_of(manifest):
        bundles_of(manifest).append(NAME)
    return _formatted_like(content, manifest)


def _formatted_like(content: bytes, manifest: dict[str, Any]) -> bytes:
    indent = re.search(rb'\n([ \t]+)"', content)
    text = json.dumps(manifest, indent=indent[1].decode() if indent else 2, ensure_ascii=False)
    lines = text.encode(errors="backslashreplace") + b"\n"
    return lines.replace(b"\n", b"\r\n") if b"\r\n" in content else lines


def _write_manifest(profile: Profile, content: bytes) -> None:
    path = profile.manifest.resolve()  # it may be a link into the user's dotfiles
    replace_atomically(path, content, stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o644)


def _write_plugin(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        replace_atomically(folder / name, content, 0o644)
    kept = {folder / name for name in (*files, MANIFEST_BACKUP)}
    for path in [*folder.glob("*.js"), *folder.glob("locale/*.json")]:
        if path not in kept:
            path.unlink()


def _link_plugin(profile: Profile) -> bool:
    """False if a copy must do."""
    link, plugin = profile.link, profile.plugin.resolve()
    if link.exists() and link.samefile(plugin):  # our link, or the junction that pnpm made of it
        return True
    _remove(link)
    link.parent.mkdir(exist_ok=True)
    with suppress(OSError):  # on Windows, links need a privilege
        link.symlink_to(os.path.relpath(plugin, link.parent.resolve()), target_is_directory=True)
    return link.exists()


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)  # also a junction, which looks like a folder
    except OSError:
        if path.is_symlink() or not path.is_dir():
            raise
        shutil.rmtree(path)
