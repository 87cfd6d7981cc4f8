"""One sending of a request, up to the head of its reply."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2

from ...core.wire.requests import ModelRequest
from .reply import Reply, stall


class Try:
    """`progress_timeout_ms` is 0 for none."""

    def __init__(
        self,
        request: httpx2.Request,
        asked: ModelRequest,
        progress_timeout_ms: int,
        *,
        is_live: bool,
        is_to_a_fallback: bool,
    ) -> None:
        self.request, self.is_to_a_fallback = request, is_to_a_fallback
        self.reply: Reply | None = None
        self._asked, self._is_live = asked, is_live
        self._timeout_ms = progress_timeout_ms
        own_s = request.extensions.get("timeout", {}).get("read")
        is_sooner = own_s is None or progress_timeout_ms < own_s * 1000
        self._times_reads = asked.is_streamed and progress_timeout_ms > 0 and is_sooner

    @contextmanager
    def sending(self, trace: Callable[..., Any]) -> Iterator[httpx2.Request]:
        """A read timeout is what notices a stream that is silent."""
        request, given = self.request, self.request.extensions
        request.extensions = {**given, "trace": trace}
        if self._times_reads:
            timeouts = {**given.get("timeout", {}), "read": self._timeout_ms / 1000}
            request.extensions["timeout"] = timeouts
        try:
            yield request
        except httpx2.ReadTimeout as error:
            raise self.explained(error) from error.__cause__
        finally:
            request.extensions = given

    def replied(self, upstream: httpx2.Response) -> Reply:
        if self.is_to_a_fallback:
            # The client takes the reply for the primary's. It would follow a redirect with the
            # primary's key, and send it these cookies.
            for name in ("location", "set-cookie"):
                upstream.headers.pop(name, None)
        self.reply = Reply(
            upstream,
            self.request,
            self._asked,
            self._timeout_ms,
            is_live=self._is_live,
            may_redirect=not self.is_to_a_fallback,
        )
        return self.reply

    def explained(self, error: Exception) -> Exception:
        is_a_stall = isinstance(error, httpx2.ReadTimeout) and self._times_reads
        return stall(self._timeout_ms) if is_a_stall else error
