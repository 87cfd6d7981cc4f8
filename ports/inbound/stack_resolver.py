"""Looks an error's frames up in the workspace: source maps first, then source lines."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Generic, TypeVar

from attrs import evolve

from ...core.capsule.secret_files import is_secret_file
from ...core.stack import ErrorInfo, Frame, ResolvedFrame, StackTrace
from ...core.stack.excerpts import excerpt
from ...core.stack.locations import frame_path, url_path
from ...core.stack.parsing import with_parsed_stack
from ...core.stack.source_map import Origin, SourceMap, inline_map, map_url
from ...core.stack.trace import UnresolvedError
from ..outbound.filesystem import FileSystem

_MAX_SCRIPT_BYTES = 16 << 20
_LARGEST_FILES_PER_STACK = 4
_SECRET_FILE = "the file holds secrets"
_IDENTIFIER = re.compile(r"(?:new )?([\w$]+)")
_PYTHON_SUFFIXES = (".py", ".pyw", ".pyx")

T = TypeVar("T")


def resolve_stack(
    error: ErrorInfo,
    *,
    workspace: Path | None,
    files: FileSystem,
    resolve_source_maps: bool,
    max_source_map_bytes: int,
) -> StackTrace:
    """The error's frames with their original positions and source.

    Only files inside `workspace` are read, and none at all without `resolve_source_maps`.
    A bad stack or map never raises: the frame says why it was not resolved.
    """
    if not resolve_source_maps:
        return _trace(error, lambda frame, _: ResolvedFrame(frame))
    if workspace is None:
        reason = "the session has no workspace"
        return _trace(error, lambda frame, _: ResolvedFrame(frame, unresolved=reason))
    return _trace(error, _Resolver(workspace, files, max_source_map_bytes).resolve)


def _trace(error: ErrorInfo, resolve: Callable[[Frame, Frame | None], ResolvedFrame]) -> StackTrace:
    error = with_parsed_stack(error)
    return StackTrace(
        error,
        frames=tuple(resolve(*pair) for pair in zip_longest(error.frames, error.frames[1:])),
        cause=_trace(error.cause, resolve) if error.cause else None,
        context=_trace(error.context, resolve) if error.context else None,
        members=tuple(_trace(member, resolve) for member in error.members),
    )


class _Once(Generic[T]):
    """Remembers what `load` gave for each path, and also why it failed."""

    def __init__(self, load: Callable[[Path], T]) -> None:
        self._load = load
        self._results: dict[Path, T] = {}
        self._reasons: dict[Path, str] = {}

    def __call__(self, path: Path) -> T:
        if path in self._reasons:
            raise UnresolvedError(self._reasons[path])
        if path not in self._results:
            try:
                self._results[path] = self._load(path)
            except UnresolvedError as reason:
                self._reasons[path] = str(reason)
                raise
        return self._results[path]


class _Workspace:
    """The only way to the disk: files inside the workspace that hold no secrets."""

    def __init__(self, folder: Path, files: FileSystem, budget_bytes: int) -> None:
        self._files = files
        self._folder = folder
        self._bytes_left = budget_bytes
        self._real = _Once(self._resolved)

    def locate(self, path: str, beside: Path | None = None) -> Path:
        """The real place of `path`, which is relative to the file `beside` or to the workspace."""
        root = self._real(self._folder)
        real = self._real((beside.parent if beside else root) / path)
        if not real.is_relative_to(root):
            raise UnresolvedError("outside the workspace")
        if is_secret_file(Path(path).name) or is_secret_file(real.relative_to(root).as_posix()):
            raise UnresolvedError(_SECRET_FILE)
        return real

    def exists(self, located: Path) -> bool:
        return self._files.exists(located)

    def read(self, located: Path, limit: int, too_large: str) -> bytes:
        if self._bytes_left <= 0:
            raise UnresolvedError("this stack has used up its budget for reading files")
        with _as_unresolved():
            content = self._files.read(located, limit + 1)
        self._bytes_left -= len(content)
        if len(content) > limit:
            raise UnresolvedError(too_large)
        return content

    def _resolved(self, path: Path) -> Path:
        with _as_unresolved():
            return self._files.resolve(path)


@contextmanager
def _as_unresolved() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UnresolvedError("no such file") from None
    except (OSError, ValueError):  # a NUL or a lone surrogate in a path is a ValueError
        raise UnresolvedError("the file cannot be read") from None


class _Resolver:
    def __init__(self, folder: Path, files: FileSystem, max_map_bytes: int) -> None:
        self._max_map_bytes = max_map_bytes
        self._max_file_bytes = _MAX_SCRIPT_BYTES + max_map_bytes * 4 // 3  # with a map in base64
        self._workspace = _Workspace(folder, files, _LARGEST_FILES_PER_STACK * self._max_file_bytes)
        self._content = _Once(self._read)
        self._lines = _Once(lambda path: self._content(path).splitlines())
        self._map = _Once(self._load_map)

    def resolve(self, frame: Frame, caller: Frame | None) -> ResolvedFrame:
        resolved = ResolvedFrame(frame)
        try:
            if frame.file is None or frame.line is None:
                raise UnresolvedError("the frame has no position")
            script = self._workspace.locate(frame_path(frame.file))
            try:
                mapped = self._origin(script, frame)
            except UnresolvedError as reason:  # the code that ran is still worth showing
                mapped, resolved = None, evolve(resolved, unresolved=str(reason))
            if mapped is None:
                source = excerpt(self._lines(script), frame.line, frame.column)
                return evolve(resolved, source=source)
            origin, map_file = mapped
            name = self._original_name(frame, caller)
            original = Frame(name, origin.source, origin.line + 1, origin.column + 1)
            with suppress(UnresolvedError):
                path = self._workspace.locate(url_path(origin.source), map_file)
                original = evolve(original, file=str(path))
            resolved = evolve(resolved, original=original)
            lines = self._original_lines(origin, map_file)
            return evolve(resolved, source=excerpt(lines, origin.line + 1, origin.column + 1))
        except UnresolvedError as reason:
            return evolve(resolved, unresolved=resolved.unresolved or str(reason))

    def _origin(self, script: Path, frame: Frame) -> tuple[Origin, Path] | None:
        if frame.line is None or frame.column is None or script.suffix in _PYTHON_SUFFIXES:
            return None
        if (loaded := self._map(script)) is None:
            return None
        source_map, map_file = loaded
        return source_map.origin(frame.line - 1, frame.column - 1), map_file

    def _original_name(self, frame: Frame, caller: Frame | None) -> str | None:
        """A map names the callee at a call, which is this function if it ran under that name."""
        if not (frame.function and caller and caller.file and caller.line and caller.column):
            return frame.function
        with suppress(UnresolvedError, IndexError):
            script = self._workspace.locate(frame_path(caller.file))
            if mapped := self._origin(script, caller):
                call = self._lines(script)[caller.line - 1].decode(errors="replace")
                callee = _IDENTIFIER.match(call, caller.column - 1)
                if mapped[0].name and callee and callee[0] == frame.function:
                    return mapped[0].name
        return frame.function

    def _original_lines(self, origin: Origin, map_file: Path) -> list[bytes]:
        if is_secret_file(origin.source.partition("?")[0]):
            raise UnresolvedError(_SECRET_FILE)
        if origin.content is not None:  # the text that was built; the file may have changed since
            return origin.content.encode(errors="replace").splitlines()
        return self._lines(self._workspace.locate(url_path(origin.source), map_file))

    def _read(self, path: Path) -> bytes:
        return self._workspace.read(path, self._max_file_bytes, "the file is too large")

    def _load_map(self, script: Path) -> tuple[SourceMap, Path] | None:
        """The script's map and the file that its sources are relative to."""
        too_large = "larger than maxSourceMapBytes"
        url = map_url(self._content(script))
        try:
            if url and url.startswith("data:"):
                content, map_file = inline_map(url), script
                if len(content) > self._max_map_bytes:
                    raise UnresolvedError(too_large)
            elif found := self._find_map(script, url):
                content = self._workspace.read(found, self._max_map_bytes, too_large)
                map_file = found
            else:
                return None
        except UnresolvedError as reason:
            raise UnresolvedError(f"source map: {reason}") from None
        return SourceMap(content), map_file

    def _find_map(self, script: Path, url: str | None) -> Path | None:
        """The linked map, or else the sibling: a link often names where maps are published."""
        with suppress(UnresolvedError):
            if url and self._workspace.exists(path := self._linked(script, url)):
                return path
        sibling = self._workspace.locate(f"{script.name}.map", script)
        if self._workspace.exists(sibling):
            return sibling
        return self._linked(script, url) if url else None

    def _linked(self, script: Path, url: str) -> Path:
        return self._workspace.locate(url_path(url), script)
