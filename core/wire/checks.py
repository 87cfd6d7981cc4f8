"""Judges a reply as its bytes arrive, and says which of them the caller may have.

Theory of operation

A check *holds* the bytes that it is fed. Until it `is_ready`, the caller has seen nothing, so a
failure can be retried. A body is ready when it is whole. A buffered stream is ready at its last
event, and a live one at its first content. From then on `take` gives each event once it is checked.

A check ends by setting `is_over`, with a `rejection` or without.
"""

import re
from abc import ABC, abstractmethod

import orjson
from attrs import frozen

from ..json_codec import as_object, loads
from .format import Json, WireFormat
from .progress import Progress
from .sse import FrameSplitter, read_event

MAX_STREAM_BYTES = 128 * 2**20
MAX_BODY_BYTES = 512 * 2**20  # 2,048 embeddings of 3,072 numbers take over 100 MiB
MAX_ERROR_BYTES = 2**20

_ONE_NAME = re.compile(rb"event: (?!error)[\w.]+\n")
_KEEP_ALIVES = (b"ping", b"keepalive", b"keep-alive", b"heartbeat")


@frozen
class Rejection:
    """Why a 200 does not count. `said` is what may explain it: the provider's error, or a body.

    Without a `code`, the provider has reported the error itself.
    """

    code: str | None
    problem: str
    said: object = None


class Check(ABC):
    def __init__(self) -> None:
        self.is_ready = False
        self.is_over = False
        self.rejection: Rejection | None = None
        self.progress = Progress()
        self.idle_ms = 0.0
        """How long reads have waited since the last content."""
        self._held = bytearray()

    def feed(self, chunk: bytes, waited_ms: float = 0) -> None:
        contents = self.progress.contents
        self._read(chunk)
        self.idle_ms = self.idle_ms + waited_ms if self.progress.contents == contents else 0

    def passes(self, chunk: bytes) -> bool:
        """Whether `chunk` is checked now, and may go to the caller as it is."""
        return False

    def take(self) -> bytes:
        taken = bytes(self._held)
        self._held.clear()
        return taken

    @abstractmethod
    def end(self) -> None:
        """The server has ended the reply."""

    @abstractmethod
    def survives_a_break(self) -> bool:
        """The connection broke or fell silent. If all that matters had come, the check ends."""

    @abstractmethod
    def _read(self, chunk: bytes) -> None: ...

    def _reject(self, code: str | None, problem: str, said: object = None) -> None:
        self.rejection, self.is_over = Rejection(code, problem, said), True

    def _reject_as_too_large(self, limit: int) -> None:
        self._held.clear()
        self._reject("UNSUPPORTED_REPLY_SIZE", f"More than {limit >> 20} MiB of it had to be held")


class ErrorBody(Check):
    """Collects the body of an error status. A part of it will do."""

    def end(self) -> None:
        self.is_ready = self.is_over = True

    def survives_a_break(self) -> bool:
        self.end()
        return True

    def _read(self, chunk: bytes) -> None:
        self._held += chunk
        if len(self._held) >= MAX_ERROR_BYTES:
            self.end()


class BodyCheck(Check):
    """WIRE-2."""

    def __init__(self, wire: WireFormat) -> None:
        super().__init__()
        self._wire = wire

    def end(self) -> None:
        content = bytes(self._held)
        try:
            body = as_object(loads(content))
        except ValueError:
            if not self.progress.contents:
                return self._reject("EMPTY_RESPONSE", "The reply is blank")
            if content.lstrip().startswith(b"{"):  # its text is the model's, and no evidence
                return self._reject("STREAM_CLOSED", "The reply is cut short or not valid JSON")
            return self._reject("SERVER", "The reply is not JSON", _as_evidence(content))
        if error := self._wire.error_in(body):
            return self._reject(None, "The reply is an error", error)
        if not self._wire.is_reply(body):
            return self._reject("SERVER", f"The reply is no {self._wire.name}", body)
        self.is_ready = self.is_over = True
        return None

    def survives_a_break(self) -> bool:
        self.end()
        return self.rejection is None

    def _read(self, chunk: bytes) -> None:
        self._held += chunk
        if chunk.strip():  # servers keep a slow request alive with blank lines
            self.progress.add_content()
        if len(self._held) > MAX_BODY_BYTES:
            self._reject_as_too_large(MAX_BODY_BYTES)


class StreamCheck(Check):
    """WIRE-3 to WIRE-6."""

    def __init__(self, wire: WireFormat, *, is_live: bool, has_choices: bool = False) -> None:
        super().__init__()
        self.progress.has_choices = has_choices
        self._wire, self._is_live = wire, is_live
        self._splitter = FrameSplitter()

    def passes(self, chunk: bytes) -> bool:
        """Nearly every chunk of a live stream is one event with only text. It need not be fed."""
        progress = self.progress
        if self._splitter.pending or progress.has_last_event or progress.has_choices:
            return False
        head, _, payload = chunk.partition(b"data:")
        if not payload.endswith(b"}\n\n") or (head and not _ONE_NAME.fullmatch(head)):
            return False
        try:
            text = b'"error"' not in payload and self._wire.only_text(orjson.loads(payload))
        except (AttributeError, LookupError, TypeError, ValueError):
            return False
        if not (text and isinstance(text, str)):
            return False
        progress.add_content(text)
        self.idle_ms = 0
        return True

    def end(self) -> None:
        rest = self._splitter.pending.strip()
        if rest and (rest.endswith(b"}") or not self.progress.is_whole()):
            self._read(b"\n\n")  # some servers leave out the last blank line
        if self.is_over or self.survives_a_break():
            return
        if self.progress.has_begun:
            self._reject("STREAM_CLOSED", "The stream ended before its last event")
        else:
            self._reject("EMPTY_RESPONSE", f"The stream holds no {self._wire.name}")

    def survives_a_break(self) -> bool:
        if self.progress.is_whole():
            self.is_ready = self.is_over = True
        return self.is_over

    def _read(self, chunk: bytes) -> None:
        progress = self.progress
        for frame in () if progress.has_last_event else self._splitter.frames(chunk):
            self._read_frame(frame)
            if self.is_over or progress.has_last_event:
                break
        if len(self._held) + len(self._splitter.pending) > MAX_STREAM_BYTES:
            self._reject_as_too_large(MAX_STREAM_BYTES)
        elif self._is_live and progress.contents and not self.is_over:
            self.is_ready = True

    def _read_frame(self, frame: bytes) -> None:
        (name, payload, stray), progress = read_event(frame), self.progress
        if stray:
            return self._reject_unframed(stray, frame)
        if payload.startswith(b"[DONE]"):
            if not self._wire.ends_with_done:
                return None
            progress.has_last_event = True
        elif (data := _json_object(payload)) is not None:
            if error := self._wire.error_in(data) or (name == b"error" and data):
                if self.is_ready and data.get("error"):  # every SDK raises its own error for this
                    self._held += frame
                return self._reject(None, "The stream carries an error", error)
            assert self._wire.read_event
            self._wire.read_event(data, progress)
        elif name == b"error":
            return self._reject(
                None, "The stream carries an error", payload.decode(errors="replace")
            )
        elif payload and name not in _KEEP_ALIVES:
            return self._reject("STREAM_CLOSED", "An event of the stream is torn")
        else:
            return None  # a keep-alive. SDKs fail on some, so none is passed on
        if progress.has_stopped_in_a_call:
            return self._reject("STREAM_CLOSED", "The arguments of a tool call are cut short")
        if progress.has_last_event:
            if not progress.is_whole():
                code = "STREAM_CLOSED" if progress.has_begun else "EMPTY_RESPONSE"
                return self._reject(code, "The stream's last event came before its end")
            self.is_ready = True
        self._held += frame
        return None

    def _reject_unframed(self, stray: bytes, frame: bytes) -> None:
        body = _json_object(frame)
        if body and (error := self._wire.error_in(body)):
            self._reject(None, "The stream carries an error", error)
        elif self.progress.has_begun:
            self._reject("STREAM_CLOSED", "An event of the stream is torn")
        else:
            self._reject("SERVER", "The reply is not a stream", body or _as_evidence(stray))


def _json_object(content: bytes) -> Json | None:
    try:
        value = loads(content) if content else None
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _as_evidence(content: bytes) -> bytes | None:
    """A stream that came in place of a body holds the model's words, which prove nothing."""
    is_a_stream = content.lstrip().startswith((b"data:", b"event:", b":", b"{"))
    return None if is_a_stream else content[:MAX_ERROR_BYTES]
