"""One try's reply, from its head to its end. The transports read, and this does the rest."""

import time
from collections.abc import Callable
from typing import Any

import httpx2

from ...core.wire.checks import BodyCheck, Check, ErrorBody, StreamCheck
from ...core.wire.requests import ModelRequest
from ...core.wire.verdict import rejected
from ..provider_errors.model_failure import error_for

OF_THE_BODY = ("content-encoding", "content-length")


class Reply:
    """`upstream` is still open. `progress_timeout_ms` is 0 for none."""

    def __init__(
        self,
        upstream: httpx2.Response,
        request: httpx2.Request,
        asked: ModelRequest,
        progress_timeout_ms: int,
        *,
        is_live: bool,
        may_redirect: bool,
    ) -> None:
        self.upstream = upstream
        self.source: Any = upstream.stream
        """What is read from and closed. It is `upstream` only if that has to be decoded."""
        if upstream.is_closed or "content-encoding" in upstream.headers:
            self.source = upstream
        self.is_a_stream = upstream.is_success and asked.is_streamed
        self.check: Check
        if not upstream.is_success:
            self.check = ErrorBody()
        elif asked.is_streamed:
            self.check = StreamCheck(asked.format, is_live=is_live, has_choices=asked.has_choices)
        else:
            self.check = BodyCheck(asked.format)
        self._request = request
        self._least_error_status = 400 if may_redirect else 300
        self._progress_timeout_ms = progress_timeout_ms
        self.read_began = 0.0
        """Only time spent reading counts towards a stall: a consumer may be slow."""
        self.is_closed = False
        self.on_close: Callable[[], None] = lambda: None

    def received(self, chunk: bytes | None) -> None:
        """None is the end. Raises if the reply has failed."""
        check = self.check
        if check.is_over:
            return
        if chunk is None:
            check.end()
        else:
            check.feed(chunk, (time.monotonic() - self.read_began) * 1000)
            if 0 < self._progress_timeout_ms <= check.idle_ms and not check.is_over:
                self.broke(stall(self._progress_timeout_ms))
        if check.rejection:
            now_ms = time.time_ns() // 1_000_000
            raise error_for(rejected(check.rejection, self.upstream.headers, now_ms))

    def broke(self, error: Exception) -> None:
        """Raises `error`, unless the reply was whole before it."""
        if not self.check.survives_a_break():
            self.check.rejection = None
            raise error

    def response(self, stream: httpx2.SyncByteStream | httpx2.AsyncByteStream) -> httpx2.Response:
        """`upstream` with what has been checked as its body."""
        response = self.upstream
        if self.source is response:
            headers = self.headers_without(*OF_THE_BODY)
            response = httpx2.Response(
                response.status_code, headers=headers, stream=stream, extensions=response.extensions
            )
        response.stream = stream
        return response

    def whole(self) -> httpx2.Response:
        """Of a reply that is over. An error status is raised."""
        response = self.response(httpx2.ByteStream(self.check.take()))
        if response.status_code >= self._least_error_status:
            response.request = self._request
            response.read()
            text = f"HTTP {response.status_code}"
            raise httpx2.HTTPStatusError(text, request=self._request, response=response)
        return response

    def headers_without(self, *names: str) -> list[tuple[bytes, bytes]]:
        return [each for each in self.upstream.headers.raw if each[0].lower().decode() not in names]


def stall(timeout_ms: int) -> httpx2.ReadTimeout:
    return httpx2.ReadTimeout(f"No content came for {timeout_ms / 1000:g} s (progressTimeoutMs)")
