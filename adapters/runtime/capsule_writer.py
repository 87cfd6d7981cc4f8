"""Gathers a capture's evidence through the ports, and writes its capsule."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from attrs import evolve, frozen

from ...core.capsule.archive import zip_entries
from ...core.capsule.contents import capsule_contents
from ...core.capsule.entries import GIT_INDEX, GIT_WORKING_TREE
from ...core.capsule.evidence import Capture, Environment, Project
from ...core.capsule.file_name import GITIGNORE, file_name
from ...core.capsule.folder_budget import is_budgeted, is_over_budget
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
from ...core.capsule.records import seconds_within
from ...core.capsule.triggers import Trigger
from ...core.json_codec import as_text
from ...core.redaction import Document
from ...core.settings import CapsuleSettings
from ...core.stack import StackTrace
from ...ports.outbound.clock import Clock
from ...ports.outbound.filesystem import FileSystem
from ...ports.outbound.git import Git
from .folder_sizes import FolderSizes
from .folders import output_folder, stand_ins
from .stack_resolver import resolve_stack
from .workspace_secrets import WorkspaceSecrets, workspace_secrets

_MOST_NAMES = 10_000
_RECENT_DOCUMENTS = 32  # two capsules' entries


@frozen(repr=False)
class _GitReading:
    entries: GitEntries | None = None
    problem: str | None = None
    secrets: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    read_at_ms: int = 0


class CapsuleWriter:
    """The `Writer` of one batch: it reads each workspace only once."""

    def __init__(
        self,
        files: FileSystem,
        git: Git,
        environment: Environment,
        clock: Clock,
        folder_sizes: FolderSizes,
    ) -> None:
        self._files = files
        self._environment = environment
        self._folder_sizes = folder_sizes
        self._git = cache(partial(_read_git, git, clock))
        self._secrets = cache(partial(workspace_secrets, files, home=environment.home))
        self._project = cache(partial(_read_project, files))
        # The capsules of a batch have the same patches, which take longest to parse.
        self._parse = lru_cache(_RECENT_DOCUMENTS)(Document)

    def write(self, capture: Capture) -> Outcome:
        settings = capture.settings
        cwd = as_text(capture.header.get("cwd"))
        workspace = Path(cwd) if cwd else None
        folder, _ = self._folder(settings, workspace)
        outcome = partial(Outcome, capture.trigger, folder=str(folder))
        path = folder / file_name(capture.trigger)
        if capture.is_replayable and self._files.exists(path):
            return outcome(Status.EXISTED, path)
        kind = capture.trigger.kind
        folder_bytes = self._folder_sizes.of(folder, self._files) if is_budgeted(kind) else 0
        if is_over_budget(kind, folder_bytes, settings):
            problem = (
                f"{folder} has reached maxFolderBytes ({settings.max_folder_bytes}), so tool "
                "errors get no capsule; free some space with `dsh-lifeline prune`"
            )
            return outcome(Status.SKIPPED, problem=problem)

        git = _GitReading()
        if settings.capture_git:
            tree = Path(capture.moved_to) if capture.moved_to else workspace
            git = self._git(tree, settings.max_git_bytes)
        found = WorkspaceSecrets()
        if workspace and settings.read_secret_files:
            found = self._secrets(workspace)
        capture = private_capture(capture)
        contents_of = partial(
            capsule_contents,
            environment=self._environment,
            project=self._project(workspace),
            git=git.entries,
            stack=self._stack(capture, workspace),
            workspace_values=(*found.values, *git.secrets),
            paths=(*found.folders, *git.changed),
            git_within_s=seconds_within(git.read_at_ms - capture.trigger.time),
            parse=self._parse,
        )
        while True:
            contents = contents_of(capture)
            archive = zip_entries(contents.entries)
            folder, moved = self._folder(settings, workspace)  # it may have gone meanwhile
            path = folder / file_name(capture.trigger)
            self._files.publish(folder / ".gitignore", GITIGNORE)
            if self._files.publish(path, archive):
                self._folder_sizes.add(folder, len(archive))
                return outcome(Status.WRITTEN, path, contents.summary, moved or git.problem)
            if capture.is_replayable:
                return outcome(Status.EXISTED, path)
            capture = evolve(capture, trigger=self._with_a_free_name(capture.trigger, folder))

    def _folder(self, settings: CapsuleSettings, workspace: Path | None) -> tuple[Path, str | None]:
        """The output folder and a warning. A workspace that was removed is not made again."""
        folder = self._files.resolve(output_folder(settings, workspace))
        if workspace and not self._files.exists(workspace):
            for base in filter(self._files.exists, stand_ins(self._environment.home)):
                moved = self._files.resolve(output_folder(settings, base))
                if moved != folder:
                    return moved, f"{workspace} is not there, so its capsules are in {moved}"
        return folder, None

    def _with_a_free_name(self, trigger: Trigger, folder: Path) -> Trigger:
        """Another process has the session's id too, and failed in the same millisecond."""
        later = (evolve(trigger, time=trigger.time + ms) for ms in range(1, _MOST_NAMES))
        for each in later:
            if not self._files.exists(folder / file_name(each)):
                return each
        raise FileExistsError(f"the next {_MOST_NAMES} names for it are all taken")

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


def _read_git(git: Git, clock: Clock, workspace: Path | None, max_bytes: int) -> _GitReading:
    if workspace is None:
        return _GitReading(git_entries(GitEvidence(unavailable="the session has no folder")))
    evidence, read_at_ms = git.read(workspace, READ_BYTES), clock.wall_ms()
    # Having no repository is ordinary. A git that hangs slows every capsule, so users are told.
    problem = evidence.problem if evidence.timed_out else None
    problem = problem and f"git evidence is incomplete: {problem}"
    entries = git_entries(evidence, max_bytes)
    secrets = patch_values(entries.withheld, (entries.searched, *(evidence.uncut_patches or ())))
    secrets += guessed_in({**entries.files, GIT_INDEX: b"", GIT_WORKING_TREE: entries.to_guess_in})
    changed = tracked_changes(evidence.outputs.get(STATUS, GitOutput()).content)
    return _GitReading(entries, problem, tuple(secrets), changed, read_at_ms)


def _read_project(files: FileSystem, workspace: Path | None) -> Project | None:
    for name in PROJECT_FILES if workspace else ():
        with suppress(OSError):
            content = files.read(Path(workspace or "", name), MAX_PROJECT_FILE_BYTES)
            if project := read_project(name, content):
                return project
    return None
