"""Gives each frame of an error its original position and its source: maps first, then lines."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Protocol, TypeVar
from urllib.parse import unquote

from attrs import evolve, frozen

from ..capsule.secret_files import is_secret_file
from .error_info import ErrorInfo, Frame, shortened
from .locations import frame_path, url_path
from .parsing import with_parsed_stack
from .source_lines import byte_offset, line_at, source_around
from .source_map import Origin, SourceMap, inline_map, map_url
from .trace import Excerpt, ResolvedFrame, StackTrace, UnresolvedError

SECRET_FILE = "the file holds secrets"

_MAX_SCRIPT_BYTES = 16 << 20
_CONSTRUCTOR = "new "
_CALLEE = re.compile(rb"((?:new )?[\w$]+)\(")

K = TypeVar("K")
T = TypeVar("T")


class Sources(Protocol):
    """The files that may be shown. Each method raises `UnresolvedError` for any other."""

    def locate(self, path: str, beside: Path | None = None) -> Path:
        """The real place of `path`, which is relative to the file `beside` or to the workspace."""

    def exists(self, located: Path) -> bool: ...

    def read(self, located: Path, limit: int, too_large: str) -> bytes: ...


def max_file_bytes(max_map_bytes: int) -> int:
    """The largest script, with its map inside it in base64."""
    return _MAX_SCRIPT_BYTES + max_map_bytes * 4 // 3


def stack_trace(
    error: ErrorInfo, resolve: Callable[[Frame, Frame | None], ResolvedFrame]
) -> StackTrace:
    error = shortened(with_parsed_stack(error))
    return StackTrace(
        error,
        frames=tuple(resolve(*pair) for pair in zip_longest(error.frames, error.frames[1:])),
        cause=stack_trace(error.cause, resolve) if error.cause else None,
        context=stack_trace(error.context, resolve) if error.context else None,
        members=tuple(stack_trace(member, resolve) for member in error.members),
    )


@frozen
class _Position:
    script: Path
    line: int
    column: int | None

    @property
    def is_python(self) -> bool:
        return self.script.suffix in (".py", ".pyw", ".pyx")


@frozen
class _Mapped:
    origin: Origin
    map_file: Path
    """What the origin's source is relative to."""


def _once(load: Callable[[K], T]) -> Callable[[K], T]:
    """Like `functools.cache`, but it also remembers why a look-up failed."""
    reasons: dict[K, str] = {}
    results: dict[K, T] = {}

    def remembered(key: K) -> T:
        if key not in results and key not in reasons:
            try:
                results[key] = load(key)
            except UnresolvedError as reason:
                reasons[key] = str(reason)
        if key in reasons:
            raise UnresolvedError(reasons[key])
        return results[key]

    return remembered


class FrameResolver:
    """For one stack. It reads each file once."""

    def __init__(self, sources: Sources, max_map_bytes: int) -> None:
        self._max_map_bytes = max_map_bytes
        self._sources = sources
        self._content = _once(self._read)
        self._lines = _once(self._split)
        self._embedded_lines = cache(lambda text: text.encode(errors="replace").splitlines())
        self._map = _once(self._load_map)
        self.resolve = cache(self._resolve)  # a recursion repeats its frames

    def _resolve(self, frame: Frame, caller: Frame | None) -> ResolvedFrame:
        resolved = ResolvedFrame(frame)
        try:
            position = self._position(frame)
            try:
                mapped = self._mapped(position)
            except UnresolvedError as reason:  # the code that ran is still worth showing
                mapped, resolved = None, evolve(resolved, unresolved=str(reason))
            if mapped is None:
                lines = self._lines(position.script)
                source = source_around(lines, position.line, self._offset(position))
            else:
                resolved = evolve(resolved, original=self._original(frame, caller, mapped))
                source = self._original_source(mapped)
        except UnresolvedError as reason:
            return evolve(resolved, unresolved=resolved.unresolved or str(reason))
        return evolve(resolved, source=source)

    def _position(self, frame: Frame) -> _Position:
        path = frame_path(frame.file or "")
        if frame.line is None:
            raise UnresolvedError("the frame has no line")
        return _Position(self._sources.locate(path), frame.line, frame.column)

    def _offset(self, position: _Position) -> int:
        units = (position.column or 1) - 1
        if position.is_python:
            return units
        return byte_offset(line_at(self._lines(position.script), position.line), units)

    def _mapped(self, position: _Position) -> _Mapped | None:
        if position.is_python or not position.column or not (found := self._map(position.script)):
            return None
        source_map, map_file = found
        return _Mapped(source_map.origin(position.line - 1, position.column - 1), map_file)

    def _original(self, frame: Frame, caller: Frame | None, mapped: _Mapped) -> Frame:
        origin = mapped.origin
        file, function = origin.source, frame.function
        with suppress(UnresolvedError):
            file = str(self._sources.locate(url_path(origin.source), mapped.map_file))
        with suppress(UnresolvedError):
            if function and caller:
                function = self._original_name(function, self._position(caller))
        return Frame(function, file, origin.line + 1, origin.column + 1)

    def _original_name(self, function: str, call: _Position) -> str:
        """A map names what is called at a position. That is `function` if the two read alike."""
        prefix = _CONSTRUCTOR if function.startswith(_CONSTRUCTOR) else ""
        if call.column is None or (mapped := self._mapped(call)) is None:
            return function
        code = line_at(self._lines(call.script), call.line)
        callee = _CALLEE.match(code, self._offset(call))
        if callee is None or callee[1].decode() != function:
            return function
        if prefix:
            mapped = self._mapped(evolve(call, column=call.column + len(prefix))) or mapped
        return prefix + mapped.origin.name if mapped.origin.name else function

    def _original_source(self, mapped: _Mapped) -> Excerpt:
        origin = mapped.origin
        if is_secret_file(unquote(origin.source.partition("?")[0])):
            raise UnresolvedError(SECRET_FILE)
        if origin.content is not None:  # the text that was built; the file may have changed since
            lines = self._embedded_lines(origin.content)
        else:
            lines = self._lines(self._sources.locate(url_path(origin.source), mapped.map_file))
        offset = byte_offset(line_at(lines, origin.line + 1), origin.column)
        return source_around(lines, origin.line + 1, offset)

    def _read(self, path: Path) -> bytes:
        return self._sources.read(
            path, max_file_bytes(self._max_map_bytes), "the file is too large"
        )

    def _split(self, path: Path) -> list[bytes]:
        return self._content(path).splitlines()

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
                content = self._sources.read(found, self._max_map_bytes, too_large)
                map_file = found
            else:
                return None
        except UnresolvedError as reason:
            raise UnresolvedError(f"source map: {reason}") from None
        return SourceMap(content), map_file

    def _find_map(self, script: Path, url: str | None) -> Path | None:
        """The linked map, or else the sibling: a link often names where maps are published."""
        with suppress(UnresolvedError):
            if url and self._sources.exists(path := self._linked(script, url)):
                return path
        sibling = self._sources.locate(f"{script.name}.map", script)
        if self._sources.exists(sibling):
            return sibling
        return self._linked(script, url) if url else None

    def _linked(self, script: Path, url: str) -> Path:
        return self._sources.locate(url_path(url), script)
