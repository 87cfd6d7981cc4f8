"""An error as plain values, detached from the program that raised it."""

from attrs import evolve, frozen

from ..capsule.excerpt import both_ends, excerpt

_MESSAGE_BYTES = 16 * 1024
_NOTE_BYTES = 2 * 1024
_NAME_BYTES = 1024
_STACK_BYTES = 64 * 1024


@frozen
class Frame:
    """A place in a program. Lines and columns count from 1."""

    function: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


@frozen
class ErrorInfo:
    """An error. Without `frames`, its frames and causes are read from the text of `stack`."""

    name: str | None = None
    code: str | None = None
    message: str = ""
    stack: str | None = None
    frames: tuple[Frame, ...] = ()
    """Innermost first."""
    omitted_frames: int = 0
    notes: tuple[str, ...] = ()
    cause: "ErrorInfo | None" = None
    context: "ErrorInfo | None" = None
    """The error that was being handled when this one was raised."""
    members: tuple["ErrorInfo", ...] = ()
    """The errors of an exception group."""
    omitted_errors: int = 0
    """Members, causes and contexts of this error that were left out."""

    @property
    def headline(self) -> str:
        """The name and the message, then the notes."""
        return "\n".join([": ".join(filter(None, (self.name, self.message))), *self.notes])

    @property
    def leaves(self) -> tuple["ErrorInfo", ...]:
        """The errors in a group that are no groups. For any other error, itself."""
        return tuple(leaf for member in self.members for leaf in member.leaves) or (self,)


MAX_FRAMES = 100
MAX_ERRORS = 32
"""Of one error with all its causes, contexts and members."""


def shortened(error: ErrorInfo) -> ErrorInfo:
    """`error`, but not its relatives, with texts of a size that someone could read."""
    message, stack = both_ends(error.message, _MESSAGE_BYTES), error.stack
    if stack and message is not error.message:
        stack = stack.replace(error.message, message)
    return evolve(
        error,
        name=_name(error.name),
        code=_name(error.code),
        message=message,
        stack=stack and both_ends(stack, _STACK_BYTES),
        frames=tuple(
            evolve(f, function=_name(f.function), file=_name(f.file)) for f in error.frames
        ),
        notes=tuple(both_ends(note, _NOTE_BYTES) for note in error.notes),
    )


def _name(text: str | None) -> str | None:
    return text and excerpt(text, _NAME_BYTES)


def ends_of(frames: list[Frame]) -> tuple[tuple[Frame, ...], int]:
    """The frames worth keeping and the number left out: a runaway recursion fills the middle."""
    omitted = max(0, len(frames) - MAX_FRAMES)
    half = MAX_FRAMES // 2
    return (*frames[:half], *frames[half + omitted :]), omitted
