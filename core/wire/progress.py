"""What a stream has said so far, in terms that every format shares, and in bounded memory."""

from attrs import Factory, define

from ..json_codec import as_integer, as_text, loads_or_none

MAX_TEXT_BYTES = 256 * 1024
MAX_ARGUMENT_BYTES = 4 * 2**20  # of all its tool calls
_MAX_CHOICES = _MAX_CALLS = 1024


@define
class PartialCall:
    name: str = ""
    arguments: bytearray = Factory(bytearray)

    def is_torn(self) -> bool:
        return bool(self.arguments) and loads_or_none(bytes(self.arguments)) is None


@define
class Progress:
    """A format's reader updates it with each event. A *choice* is one of several answers."""

    has_begun: bool = False
    """An event of the format has come."""
    contents: int = 0
    """How many events had content."""
    has_last_event: bool = False
    text: bytearray = Factory(bytearray)
    """Of the first choice."""
    calls: dict[tuple[int, int], PartialCall] = Factory(dict)
    _is_finished: dict[int, bool] = Factory(dict)
    _argument_bytes: int = 0

    def add_content(self, text: object = None, choice: object = 0) -> None:
        self.contents += 1
        self._is_finished[_number(choice) if choice else 0] = False
        if not choice and isinstance(text, str) and len(self.text) < MAX_TEXT_BYTES:
            self.text += text.encode("utf-8", "replace")

    def add_to_call(
        self, index: object, name: object, arguments: object, choice: object = 0
    ) -> None:
        if self._argument_bytes < MAX_ARGUMENT_BYTES and len(self.calls) < _MAX_CALLS:
            key = as_integer(choice) or 0, as_integer(index) or 0
            if name and key in self.calls and not self.calls[key].is_torn():
                del self.calls[key]  # some servers give every call the same index
            call = self.calls.setdefault(key, PartialCall())
            call.name = as_text(name) or call.name
            piece = (as_text(arguments) or "").encode(errors="replace")
            call.arguments += piece
            self._argument_bytes += len(piece)

    def finish(self, choice: object = 0) -> None:
        """The model has said why it stopped."""
        self._is_finished[_number(choice)] = True

    def is_whole(self) -> bool:
        """WIRE-4. Gateways add the last event to a stream that was cut, so it proves less."""
        if self._is_finished and all(self._is_finished.values()):
            return True
        is_torn = any(call.is_torn() for call in self.calls.values())
        return self.has_begun and self.has_last_event and not is_torn


def _number(choice: object) -> int:
    return (as_integer(choice) or 0) % _MAX_CHOICES
