"""A model on loopback that plays one step for each request, and then answers well.

A step is a function of an `Asked`. Given tools, the model calls `add` once before it answers.
"""

import contextlib
import json
import select
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .formats import Calls, Says, format_at

ANSWER = "The sum of two and three is five."
CALL = Calls("add", {"a": 2, "b": 3})


class WireServer:
    def __init__(self, *steps):
        self.steps, self.requests = list(steps), []
        self.closing = threading.Event()
        self.hung_up = threading.Semaphore(0)
        """Released when a client leaves before its reply has ended."""
        self.arrived = threading.Semaphore(0)
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), Asked)
        self._http.model = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def step_for(self, asked):
        with self._lock:
            self.requests.append(asked.record())
            self.arrived.release()
            return self.steps.pop(0) if self.steps else Asked.answer

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, *_):
        self.model.hung_up.release()


class Asked(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.content = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.body = {}
        with contextlib.suppress(ValueError):
            self.body = json.loads(self.content)
        self.wire = format_at(self.path)
        self.is_streamed = bool(self.body.get("stream")) or "streamGenerate" in self.path
        wants_call = self.body.get("tools") and not self.wire.has_tool_result(self.body)
        self.turn = CALL if wants_call else Says(ANSWER)
        self.server.model.step_for(self)(self)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass

    def record(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        return {
            "path": self.path,
            "headers": headers,
            "body": self.body,
            "peer": self.client_address,
        }

    @property
    def stream(self):
        return self.wire.stream(self.turn)

    def answer(self):
        if self.is_streamed:
            self.send_stream(self.stream.frames)
        else:
            self.reply(200, self.wire.whole(self.turn))

    def reply(self, status, body, headers=None, kind="application/json"):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.head(status, {"content-type": kind, "content-length": len(content), **(headers or {})})
        self.wfile.write(content)

    def send_stream(self, chunks, end=True, kind="text/event-stream"):
        self.head(200, {"content-type": kind, "transfer-encoding": "chunked"})
        self.send_chunks(chunks)
        if end:
            self.wfile.write(b"0\r\n\r\n")
        self.close_connection = not end

    def send_chunks(self, chunks):
        for chunk in chunks:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))

    def head(self, status, headers):
        self.send_response_only(status)
        request_id = f"req-{len(self.server.model.requests)}"
        for name, value in {"x-request-id": request_id, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.connection.close()
        self.close_connection = True

    def hang(self, keep_alive=b""):
        """Until the client or the server goes."""
        self.close_connection = True
        with contextlib.suppress(OSError):
            while not select.select([self.connection], [], [], 0.02)[0]:
                if self.server.model.closing.is_set():
                    return
                self.send_chunks([keep_alive] if keep_alive else [])
        self.server.model.hung_up.release()
