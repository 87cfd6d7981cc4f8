"""Gathers a capture's evidence through the ports, and writes its capsule."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from attrs import define, frozen

from ...core.capsule.archive import zip_entries
from ...core.capsule.contents import capsule_contents
from ...core.capsule.evidence import Capture, Environment, Project
from ...core.capsule.file_name import GITIGNORE, file_name
from ...core.capsule.git_evidence import GitEntries, GitEvidence, git_entries
from ...core.capsule.project import MAX_PROJECT_FILE_BYTES, PROJECT_FILES, read_project
from ...core.capsule.triggers import Kind
from ...core.json_codec import as_text
from ..outbound.filesystem import FileSystem
from ..outbound.git import Git
from .folders import output_folder
from .head_start import HeadStart
from .outcomes import Outcome, Status
from .stack_resolver import resolve_stack

Reading = TypeVar("Reading")


@define
class _FolderUse:
    size: int


@frozen
class _GitReading:
    entries: GitEntries | None = None
    problem: str | None = None
    head_start: HeadStart | None = None


@frozen
class CapsuleWriter:
    files: FileSystem
    git: Git
    environment: Environment

    def write(self, capture: Capture, readings: dict[Hashable, Any]) -> Outcome:
        """Captures that waited together pass the same `readings`, and so share one git reading."""

        def shared(key: Hashable, read: Callable[[], Reading]) -> Reading:
            if key not in readings:
                readings[key] = read()
            reading: Reading = readings[key]
            return reading

        trigger, settings = capture.trigger, capture.settings
        cwd = as_text(capture.header.get("cwd"))
        workspace = Path(cwd) if cwd else None
        folder = self.files.resolve(output_folder(settings, workspace))
        path = folder / file_name(trigger)
        if self.files.exists(path):
            return Outcome(trigger, Status.EXISTED, path)
        use = shared(("use", folder), lambda: _FolderUse(sum(self.files.sizes(folder).values())))
        if trigger.kind is Kind.TOOL_ERROR and use.size >= settings.max_folder_bytes:
            problem = (
                f"{folder} has reached maxFolderBytes ({settings.max_folder_bytes}), so tool "
                "errors get no capsule; free some space with `dsh-lifeline prune`"
            )
            return Outcome(trigger, Status.SKIPPED, problem=problem)

        git = _GitReading()
        if settings.capture_git:
            budget = settings.max_git_bytes
            tree = Path(capture.moved_to) if capture.moved_to else workspace
            git = shared(("git", tree, budget), lambda: self._git(tree, budget))
        stack = None
        if trigger.error and (trigger.error.stack or trigger.error.frames):
            stack = resolve_stack(
                trigger.error,
                workspace=workspace,
                files=self.files,
                resolve_source_maps=settings.resolve_source_maps,
                max_source_map_bytes=settings.max_source_map_bytes,
            )
        project = shared(("project", cwd), lambda: self._project(workspace))
        contents = capsule_contents(
            capture, self.environment, project=project, git=git.entries, stack=stack
        )
        if git.head_start:
            git.head_start.wait()
        archive = zip_entries(contents.entries)
        self.files.publish(folder / ".gitignore", GITIGNORE)
        status = Status.WRITTEN if self.files.publish(path, archive) else Status.EXISTED
        use.size += len(archive)
        return Outcome(trigger, status, path, contents.summary, git.problem)

    def _git(self, workspace: Path | None, max_bytes: int) -> _GitReading:
        if workspace is None:
            return _GitReading(git_entries(GitEvidence(unavailable="the session has no folder")))
        evidence = self.git.read(workspace, max_bytes)
        head_start = HeadStart(evidence)
        # Having no repository is ordinary. A git that hangs slows every capsule, so users are told.
        faults = [evidence.unavailable, *(output.problem for output in evidence.outputs.values())]
        problem = next(filter(None, faults), None) if evidence.timed_out else None
        problem = problem and f"git evidence is incomplete: {problem}"
        return _GitReading(git_entries(evidence), problem, head_start)

    def _project(self, workspace: Path | None) -> Project | None:
        for name in PROJECT_FILES if workspace else ():
            with suppress(OSError):
                content = self.files.read(Path(workspace or "", name), MAX_PROJECT_FILE_BYTES)
                if project := read_project(name, content):
                    return project
        return None
