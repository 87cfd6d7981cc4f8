"""Gathers a capture's evidence through the ports, and writes its capsule."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from attrs import frozen

from ...core.capsule.archive import zip_entries
from ...core.capsule.contents import capsule_contents
from ...core.capsule.entries import GIT_WORKING_TREE
from ...core.capsule.evidence import Capture, Environment, Project
from ...core.capsule.file_name import GITIGNORE, file_name
from ...core.capsule.folder_budget import is_over_budget
from ...core.capsule.git_evidence import (
    READ_BYTES,
    STATUS,
    GitEntries,
    GitEvidence,
    GitOutput,
    git_entries,
    tracked_changes,
)
from ...core.capsule.outcomes import Outcome, Status
from ...core.capsule.privacy.guesses import guessed_in
from ...core.capsule.privacy.private_capture import private_capture
from ...core.capsule.privacy.workspace import patch_values
from ...core.capsule.project import MAX_PROJECT_FILE_BYTES, PROJECT_FILES, read_project
from ...core.json_codec import as_text
from ...core.redaction import Document
from ...core.stack import StackTrace
from ...ports.outbound.filesystem import FileSystem
from ...ports.outbound.git import Git
from .folders import output_folder
from .stack_resolver import resolve_stack
from .workspace_secrets import WorkspaceSecrets, workspace_secrets

_RECENT_DOCUMENTS = 32  # two capsules' entries


@frozen(repr=False)
class _GitReading:
    entries: GitEntries | None = None
    problem: str | None = None
    secrets: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()


class CapsuleWriter:
    """The `Writer` of one batch: it measures each folder, and reads each workspace, only once."""

    def __init__(self, files: FileSystem, git: Git, environment: Environment) -> None:
        self._files = files
        self._environment = environment
        self._folder_bytes: dict[Path, int] = {}
        self._git = cache(partial(_read_git, git))
        self._secrets = cache(partial(workspace_secrets, files, home=environment.home))
        self._project = cache(partial(_read_project, files))
        # The capsules of a batch have the same patches, which take longest to parse.
        self._parse = lru_cache(_RECENT_DOCUMENTS)(Document)

    def write(self, capture: Capture) -> Outcome:
        trigger, settings = capture.trigger, capture.settings
        cwd = as_text(capture.header.get("cwd"))
        workspace = Path(cwd) if cwd else None
        folder = self._files.resolve(output_folder(settings, workspace))
        path = folder / file_name(trigger)
        if self._files.exists(path):
            return Outcome(trigger, Status.EXISTED, path)
        if folder not in self._folder_bytes:
            self._folder_bytes[folder] = sum(self._files.sizes(folder).values())
        if is_over_budget(trigger.kind, self._folder_bytes[folder], settings):
            problem = (
                f"{folder} has reached maxFolderBytes ({settings.max_folder_bytes}), so tool "
                "errors get no capsule; free some space with `dsh-lifeline prune`"
            )
            return Outcome(trigger, Status.SKIPPED, problem=problem)

        git = _GitReading()
        if settings.capture_git:
            tree = Path(capture.moved_to) if capture.moved_to else workspace
            git = self._git(tree, settings.max_git_bytes)
        found = WorkspaceSecrets()
        if workspace and settings.read_secret_files:
            found = self._secrets(workspace)
        capture = private_capture(capture)
        contents = capsule_contents(
            capture,
            self._environment,
            project=self._project(workspace),
            git=git.entries,
            stack=self._stack(capture, workspace),
            workspace_values=(*found.values, *git.secrets),
            paths=(*found.folders, *git.changed),
            parse=self._parse,
        )
        archive = zip_entries(contents.entries)
        self._files.publish(folder / ".gitignore", GITIGNORE)
        status = Status.WRITTEN if self._files.publish(path, archive) else Status.EXISTED
        self._folder_bytes[folder] += len(archive)
        return Outcome(trigger, status, path, contents.summary, git.problem)

    def _stack(self, capture: Capture, workspace: Path | None) -> StackTrace | None:
        error = capture.trigger.error
        if error is None or not (error.stack or error.frames):
            return None
        return resolve_stack(
            error,
            workspace=workspace,
            files=self._files,
            resolve_source_maps=capture.settings.resolve_source_maps,
            max_source_map_bytes=capture.settings.max_source_map_bytes,
        )


def _read_git(git: Git, workspace: Path | None, max_bytes: int) -> _GitReading:
    if workspace is None:
        return _GitReading(git_entries(GitEvidence(unavailable="the session has no folder")))
    evidence = git.read(workspace, READ_BYTES)
    # Having no repository is ordinary. A git that hangs slows every capsule, so users are told.
    problem = evidence.problem if evidence.timed_out else None
    problem = problem and f"git evidence is incomplete: {problem}"
    entries = git_entries(evidence, max_bytes)
    secrets = patch_values(entries.withheld, (entries.searched, *(evidence.uncut_patches or ())))
    secrets += guessed_in({GIT_WORKING_TREE: entries.to_guess_in})
    changed = tracked_changes(evidence.outputs.get(STATUS, GitOutput()).content)
    return _GitReading(entries, problem, tuple(secrets), changed)


def _read_project(files: FileSystem, workspace: Path | None) -> Project | None:
    for name in PROJECT_FILES if workspace else ():
        with suppress(OSError):
            content = files.read(Path(workspace or "", name), MAX_PROJECT_FILE_BYTES)
            if project := read_project(name, content):
                return project
    return None
