"""An error whose frames have been looked up in the workspace."""

from attrs import frozen

from .error_info import ErrorInfo, Frame


@frozen
class Excerpt:
    """Source around a frame. It stays one text, so that a redactor sees secrets that span lines."""

    first_line: int
    text: str


@frozen
class ResolvedFrame:
    """A frame as it ran, where a source map puts it, and why either look-up failed."""

    frame: Frame
    original: Frame | None = None
    source: Excerpt | None = None
    unresolved: str | None = None


@frozen
class StackTrace:
    """`error` with its frames, and those of its relatives, resolved."""

    error: ErrorInfo
    frames: tuple[ResolvedFrame, ...] = ()
    cause: "StackTrace | None" = None
    context: "StackTrace | None" = None
    members: tuple["StackTrace", ...] = ()


class UnresolvedError(Exception):
    """Why a frame has no original position or no source. It never quotes a file."""
