"""The plain way to pack git evidence, which capsules are timed against: no safety, no redaction."""

import io
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

COMMANDS = {
    "head.txt": ["rev-parse", "HEAD"],
    "branch.txt": ["branch", "--show-current"],
    "status.txt": ["status", "--short", "--branch", "-uall"],
    "recent-commits.txt": ["log", "-5"],
    "working-tree.patch": ["diff"],
    "index.patch": ["diff", "--cached"],
}


def git_baseline(folder):
    """Find the repository, run `COMMANDS` in parallel, and return them zipped at level 6."""
    root = _git(folder, ["rev-parse", "--show-toplevel"]).removesuffix(b"\n")
    with ThreadPoolExecutor(len(COMMANDS)) as pool:
        outputs = list(pool.map(lambda arguments: _git(root, arguments), COMMANDS.values()))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as archive:
        for name, output in zip(COMMANDS, outputs, strict=True):
            archive.writestr(f"git/{name}", output)
    return packed.getvalue()


def _git(folder, arguments):
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout
