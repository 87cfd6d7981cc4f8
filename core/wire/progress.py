"""What a stream has said so far, in terms that every format shares, and in bounded memory."""

import re

from attrs import Factory, define

from ..json_codec import as_integer, as_text

MAX_TEXT_BYTES = 256 * 1024
MAX_ARGUMENT_BYTES = 4 * 2**20  # of all its tool calls
_MAX_CHOICES = _MAX_CALLS = 1024

# Any other reason, such as a token limit or a filter, may explain a call that is not finished.
_ORDINARY_STOPS = ("stop", "tool_calls", "function_call", "end_turn", "tool_use")
_STRING = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)


@define
class PartialCall:
    name: str = ""
    arguments: bytearray = Factory(bytearray)

    def is_torn(self) -> bool:
        """Its JSON is still open. Any other mistake in it is the model's own."""
        rest = _STRING.sub(b"", self.arguments)
        return rest.count(b"{") + rest.count(b"[") > rest.count(b"}") + rest.count(b"]")


@define
class Progress:
    """A format's reader updates it with each event. A *choice* is one of several answers."""

    has_choices: bool = False
    """Several were asked for. Otherwise their numbers mean nothing, and some servers vary them."""
    has_begun: bool = False
    """An event of the format has come."""
    contents: int = 0
    """How many events had content."""
    is_in_a_block: bool = False
    """For a format that marks the end of each part."""
    has_last_event: bool = False
    has_stopped_in_a_call: bool = False
    text: bytearray = Factory(bytearray)
    """Of the first choice."""
    calls: dict[tuple[int, int], PartialCall] = Factory(dict)
    _has_stopped: dict[int, bool] = Factory(dict)
    _argument_bytes: int = 0

    def begin(self, choice: object = 0) -> None:
        self.has_begun = True
        self._has_stopped.setdefault(self._number(choice), False)

    def add_content(self, text: object = None, choice: object = 0) -> None:
        self.contents += 1
        is_first = not (choice and self.has_choices)
        if is_first and isinstance(text, str) and len(self.text) < MAX_TEXT_BYTES:
            self.text += text.encode("utf-8", "replace")

    def add_to_call(
        self, index: object, name: object, arguments: object, choice: object = 0
    ) -> None:
        if self._keeps_calls():
            key = self._number(choice), as_integer(index) or 0
            call = self.calls.setdefault(key, PartialCall())
            if name and call.arguments.endswith(b"}") and not call.is_torn():
                call.arguments.clear()  # some servers give every call the same index
            call.name = as_text(name) or call.name
            piece = (as_text(arguments) or "").encode(errors="replace")
            call.arguments += piece
            self._argument_bytes += len(piece)

    def stop(self, reason: object = None, choice: object = 0) -> None:
        """The model has said why it stopped."""
        number = self._number(choice)
        self._has_stopped[number] = True
        if reason in _ORDINARY_STOPS and self._keeps_calls():
            own = (call for (of, _), call in self.calls.items() if of == number)
            self.has_stopped_in_a_call = any(call.is_torn() for call in own)

    def is_whole(self) -> bool:
        """WIRE-4. Gateways add the last event to a stream that was cut, so it proves less."""
        if any(self._has_stopped.values()):
            return all(self._has_stopped.values())
        if self.is_in_a_block or not (self.has_begun and self.has_last_event):
            return False
        return not any(call.is_torn() or not call.arguments for call in self.calls.values())

    def _keeps_calls(self) -> bool:
        return self._argument_bytes < MAX_ARGUMENT_BYTES and len(self.calls) < _MAX_CALLS

    def _number(self, choice: object) -> int:
        return (as_integer(choice) or 0) % _MAX_CHOICES if self.has_choices else 0
