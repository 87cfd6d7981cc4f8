"""The text of `/capsules`. DSH sends it to the provider, so it holds no absolute path."""

from pathlib import Path

from ....core.capsule.file_name import session_pattern
from ....core.printable import one_line
from ....core.settings import CapsuleSettings
from ....core.wording import counted
from ...reports.reader import CapsuleError, read_failure
from ...runtime.folders import output_folder

_SHOWN = 20


def session_capsules_text(session_id: str, workspace: Path, settings: CapsuleSettings) -> str:
    try:
        folder = output_folder(settings, workspace)
        pattern = session_pattern(session_id)
        capsules = sorted(path for path in folder.glob("*.zip") if pattern.fullmatch(path.name))
    except (OSError, ValueError):  # its own text would hold the absolute path
        return "The output folder cannot be read. Run `dsh-lifeline doctor`."
    if not capsules:
        return "No capsules for this session."
    inside = folder.is_relative_to(workspace) and ".." not in folder.parts
    place = folder.relative_to(workspace) if inside else Path("<outputDir>")
    count = counted(len(capsules), "capsule")
    latest = f", the latest {_SHOWN}" if len(capsules) > _SHOWN else ""
    rows = [
        f"{one_line((place / path.name).as_posix())}\n  {one_line(_summary(path))}"
        for path in capsules[-_SHOWN:]
    ]
    return "\n".join([f"{count} for this session{latest}:", *rows])


def _summary(path: Path) -> str:
    try:
        return read_failure(path).summary
    except CapsuleError:
        return "(cannot be read)"
