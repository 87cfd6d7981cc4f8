"""An error whose frames have been looked up in the workspace."""

import re
from itertools import chain

from attrs import Factory, field, frozen

from .error_info import ErrorInfo, Frame

# Installed packages, wherever they are, and the runtimes' own code.
_LIBRARY = re.compile(
    r"(?:^|/)(?:(?:site|dist)-packages|node_modules|dsh_lifeline|lib(?:64)?/python[\d.t]+)/"
    r"|/Lib/.*\.py$|^(?:node:|<frozen |native$|index \d+$|<anonymous>$)"
)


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
    library: bool = field(default=Factory(lambda self: _is_a_librarys(self.frame), takes_self=True))
    """Otherwise the frame is in the user's own code."""


def _is_a_librarys(frame: Frame) -> bool:
    return _LIBRARY.search((frame.file or "").replace("\\", "/")) is not None


@frozen
class StackTrace:
    """`error` with its frames, and those of its relatives, resolved."""

    error: ErrorInfo
    frames: tuple[ResolvedFrame, ...] = ()
    cause: "StackTrace | None" = None
    context: "StackTrace | None" = None
    members: tuple["StackTrace", ...] = ()

    @property
    def leaves(self) -> tuple["StackTrace", ...]:
        """The errors in a group that are no groups. For any other error, itself."""
        return tuple(leaf for member in self.members for leaf in member.leaves) or (self,)

    @property
    def user_frames(self) -> list[ResolvedFrame]:
        """Innermost first: its members', its own, or else those of what led to it."""
        own = [each for each in self.frames if not each.library and each.frame.file]
        of_members = (each.user_frames for each in self.members)
        earlier = (each.user_frames for each in (self.cause, self.context) if each)
        return next(filter(None, chain(of_members, [own], earlier)), [])


class UnresolvedError(Exception):
    """Why a frame has no original position or no source. It never quotes a file."""
