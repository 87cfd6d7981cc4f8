"""Files that tools write. They are the first to lose their place in a budget."""

import re
from fnmatch import translate

_LOCK_FILES = (
    *("*.lock", "*.lockfile", "*[-.]lock.json", "*-lock.yaml"),
    *("npm-shrinkwrap.json", "go.sum", "Package.resolved"),
)
GENERATED_NAMES = (
    *_LOCK_FILES,
    *("*.min.*", "*.map", "*.snap", "*.svg", "*.generated.*", "*.pb.go", "*_pb2.py"),
)
GENERATED_FOLDERS = (
    *("node_modules", "bower_components", "vendor", "Pods", "site-packages", ".venv", "venv"),
    *("__pycache__", ".tox", ".yarn", ".pnpm-store", ".next", "dist", "build", "target"),
)

_NAME = re.compile("|".join(map(translate, GENERATED_NAMES)))
_LOCK_NAME = re.compile("|".join(map(translate, _LOCK_FILES)))


def is_lock_file(path: str) -> bool:
    return bool(_LOCK_NAME.match(path.rpartition("/")[2]))


def is_generated(path: str) -> bool:
    *folders, name = path.split("/")
    return bool(_NAME.match(name)) or any(folder in GENERATED_FOLDERS for folder in folders)
