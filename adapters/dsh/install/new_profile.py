"""The profiles that DSH makes at their first start, for an install that comes before it."""

import json
from typing import Any

from ..profile import Profile, ProfileError

_BUNDLES = {
    "web": ("dsh-base", "dsh-web-app"),
    "headless": ("dsh-base", "dsh-headless"),
    "sdk": ("dsh-base", "dsh-sdk-app"),
    "sdk-minimal": ("dsh-sdk-minimal",),
    "acp": ("dsh-base", "dsh-acp-app"),
}
PNPM_SETTINGS = "pnpm-workspace.yaml"
# DSH writes these only where it finds no manifest. Without these settings, pnpm gives the next
# plugin a second copy of the harness's own packages.
_BESIDE_MANIFEST = {
    PNPM_SETTINGS: b"packages:\n  - .\n\nnodeLinker: hoisted\nautoInstallPeers: false\n",
    "cordis.patch.yml": b"# This profile's settings. Put your entries in place of the [].\n[]\n",
}


def new_manifest(profile: Profile) -> bytes:
    if profile.name == "desktop":
        raise ProfileError(
            f"there is no profile 'desktop' in {profile.home}, and only DSH's desktop app can make "
            "it; open the app once, quit it, and install again"
        )
    if profile.name not in _BUNDLES:
        raise ProfileError(
            f"there is no profile {profile.name!r} in {profile.home}; create it with DSH first, "
            f"or choose one of {', '.join(_BUNDLES)}"
        )
    manifest = {
        "name": _package_name(profile),
        "private": True,
        "dependencies": {},
        "dsh": {"profile": {"bundles": [f"@deepseek-ai/{n}" for n in _BUNDLES[profile.name]]}},
    }
    return json.dumps(manifest, indent=2).encode() + b"\n"


def missing_files(profile: Profile, manifest: dict[str, Any]) -> dict[str, bytes]:
    """What DSH would have put beside `manifest`. A profile that its user wrote lacks nothing."""
    if profile.name not in _BUNDLES or manifest.get("name") != _package_name(profile):
        return {}
    files = _BESIDE_MANIFEST.items()
    return {name: content for name, content in files if not (profile.folder / name).exists()}


def _package_name(profile: Profile) -> str:
    return f"dsh-profile-{profile.name}"
