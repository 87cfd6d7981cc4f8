"""A scripted provider on loopback that speaks the OpenAI, Anthropic and Gemini wire formats.

The path picks the format and the request says whether to stream, so one script serves every
client:

    with ProviderServer(Error(529), Reset(), Answer("hi")) as server: ...
"""

import contextlib
import json
import re
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from attrs import Factory, frozen


@frozen
class Answer:
    """A good reply. A stream delivers it a word at a time."""

    text: str = "hello there"


@frozen
class Error:
    """An HTTP error. `body` is text or JSON; by default, the format's own error for `status`."""

    status: int
    body: object = None
    headers: dict = Factory(dict)


@frozen
class StreamError:
    """A 200 stream that delivers `after`, then the error that goes with `status`."""

    status: int = 529
    message: str = "scripted failure"
    after: str = ""


@frozen
class Cut:
    """A 200 whose connection closes inside the body; a stream first delivers `after`."""

    after: str = ""


@frozen
class EarlyEnd:
    """A well-framed 200 stream that stops after `after`, with no closing event."""

    after: str = ""


@frozen
class Reset:
    """A TCP reset in place of a reply."""


@frozen
class Hang:
    """Silence until the server closes; with `after`, in a stream that has delivered that."""

    after: str | None = None


@frozen
class Request:
    path: str
    headers: dict
    body: dict


class ProviderServer:
    """Plays one step per request. The last step repeats."""

    def __init__(self, *steps):
        self._lock = threading.Lock()
        self.closing = threading.Event()
        self.script(*steps)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.provider = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def script(self, *steps):
        """Replace the script and forget the recorded requests."""
        with self._lock:
            self._steps = steps or (Answer(),)
            self.requests = []

    def next_step(self, request):
        with self._lock:
            self.requests.append(request)
            return self._steps[min(len(self.requests), len(self._steps)) - 1]

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


def _event(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data)}\n\n"


class _OpenAI:
    def whole(self, text):
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return self._completion("chat.completion", choice)

    def opening(self):
        return []

    def piece(self, text):
        return _event(self._completion("chat.completion.chunk", {"delta": {"content": text}}))

    def closing(self):
        last = self._completion("chat.completion.chunk", {"delta": {}, "finish_reason": "stop"})
        return [_event(last), "data: [DONE]\n\n"]

    def error(self, status, message):
        kind = {401: "invalid_api_key", 429: "rate_limit_exceeded"}.get(status)
        kind = kind or ("server_error" if status >= 500 else "invalid_request_error")
        return {"error": {"type": kind, "code": kind, "message": message}}

    def error_event(self, status, message):
        return _event(self.error(status, message))

    def _completion(self, kind, choice):
        choices = [{"index": 0, **choice}]
        return {"id": "c1", "object": kind, "created": 1, "model": "m", "choices": choices}


class _Anthropic:
    def whole(self, text):
        content = [{"type": "text", "text": text}]
        return {**self._message(), "content": content, "stop_reason": "end_turn"}

    def opening(self):
        block = {"type": "text", "text": ""}
        return [
            _event({"type": "message_start", "message": self._message()}, named=True),
            _event({"type": "content_block_start", "index": 0, "content_block": block}, named=True),
        ]

    def piece(self, text):
        delta = {"type": "text_delta", "text": text}
        return _event({"type": "content_block_delta", "index": 0, "delta": delta}, named=True)

    def closing(self):
        end = {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}
        return [
            _event({"type": "content_block_stop", "index": 0}, named=True),
            _event({"type": "message_delta", **end}, named=True),
            _event({"type": "message_stop"}, named=True),
        ]

    def error(self, status, message):
        kinds = {401: "authentication_error", 429: "rate_limit_error", 529: "overloaded_error"}
        kind = kinds.get(status, "api_error" if status >= 500 else "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message}}

    def error_event(self, status, message):
        return _event(self.error(status, message), named=True)

    def _message(self):
        usage = {"input_tokens": 1, "output_tokens": 1}
        identity = {"id": "m1", "type": "message", "role": "assistant", "model": "m"}
        return {**identity, "content": [], "usage": usage}


class _Gemini:
    def whole(self, text):
        return self._candidate(text, finishReason="STOP")

    def opening(self):
        return []

    def piece(self, text):
        return _event(self._candidate(text))

    def closing(self):
        return [_event(self.whole(""))]

    def error(self, status, message):
        kind = {401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}.get(status)
        kind = kind or ("UNAVAILABLE" if status >= 500 else "INVALID_ARGUMENT")
        return {"error": {"code": status, "message": message, "status": kind}}

    def error_event(self, status, message):
        return _event(self.error(status, message))

    def _candidate(self, text, **more):
        usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
        content = {"role": "model", "parts": [{"text": text}]}
        return {"candidates": [{"content": content, **more}], "usageMetadata": usage}


def _format_of(path):
    if "generatecontent" in path.lower():
        return _Gemini()
    return _Anthropic() if "/messages" in path else _OpenAI()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.server.provider.next_step(Request(self.path, headers, body))
        self.close_connection = True
        streaming = body.get("stream") or "streamGenerateContent" in self.path
        with contextlib.suppress(ConnectionError):  # the client may have given up
            self._play(step, _format_of(self.path), streaming)

    def log_message(self, *_):
        pass

    def _play(self, step, wire, streaming):
        match step:
            case Answer(text) if streaming:
                self._stream(wire, text, *wire.closing(), "")
            case Answer(text):
                self._reply(200, wire.whole(text), {})
            case Error(status, body, headers):
                content = wire.error(status, "scripted failure") if body is None else body
                self._reply(status, content, headers)
            case StreamError(status, message, after):
                self._stream(wire, after, wire.error_event(status, message), "")
            case Cut(after):
                self._stream(wire, after)
            case EarlyEnd(after):
                self._stream(wire, after, "")
            case Hang(after):
                if after is not None:
                    self._stream(wire, after)
                self.server.provider.closing.wait()
            case Reset():
                abort_on_close = struct.pack("ii", 1, 0)
                self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, abort_on_close)
                self.connection.close()
            case _:
                raise TypeError(f"not a step: {step!r}")

    def _reply(self, status, body, headers):
        is_text = isinstance(body, str)
        content = (body if is_text else json.dumps(body)).encode()
        kind = "text/plain; charset=utf-8" if is_text else "application/json"
        self._head(status, {"content-type": kind, "content-length": len(content), **headers})
        self.wfile.write(content)

    def _stream(self, wire, text, *more):
        """An empty string in `more` is the chunk that ends the body."""
        self._head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        for event in [*wire.opening(), *map(wire.piece, re.findall(r"\s*\S+", text)), *more]:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(event.encode()), event.encode()))

    def _head(self, status, headers):
        self.send_response_only(status)
        for name, value in {"connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
