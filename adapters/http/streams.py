"""Reads a reply from the network: up to where the caller may have it, and then for the caller."""

import time
from collections.abc import AsyncIterator, Iterator

import httpx2

from ...core.retry.policy import Obstacle
from ..embed.request import TrackedRequest
from ..provider_errors import ModelFailure
from .exchange import Exchange
from .reply import Reply
from .sockets import shut_down
from .tries import Try


class _Reader:
    def __init__(self, exchange: Exchange, sent: Try, upstream: httpx2.Response) -> None:
        self.reply: Reply = sent.replied(upstream)
        self._exchange, self._try = exchange, sent
        self._is_reading = False

    def _begin_read(self) -> None:
        if self._exchange.interruption:  # for a transport with no socket to shut down
            raise httpx2.ReadError(self._exchange.interruption)
        self._is_reading = True
        self.reply.read_began = time.monotonic()

    def _checked(self, chunk: bytes | None) -> bytes:
        self.reply.received(chunk)
        return self.reply.check.take()

    def _failed_late(self, error: Exception) -> Exception:
        """Output has been delivered, so the failure stands. Returns what the caller is to get."""
        exchange = self._exchange
        if not exchange.interruption:
            request = TrackedRequest(exchange, exchange.context.last_give_up)
            request.raised(error, Obstacle.OUTPUT_DELIVERED)
        is_ours = isinstance(error, ModelFailure)
        return httpx2.RemoteProtocolError(str(error)) if is_ours else error

    def _closing(self) -> None:
        """Another thread or task may be reading. In HTTP/2, other requests share its socket."""
        upstream, self.reply.is_closed = self.reply.upstream, True
        self.reply.on_close()
        if self._is_reading:
            self._exchange.interrupt("the stream was closed")
            if upstream.http_version != "HTTP/2":
                shut_down(upstream.extensions.get("network_stream"))


class Reader(_Reader, httpx2.SyncByteStream):
    def __init__(self, exchange: Exchange, sent: Try, upstream: httpx2.Response) -> None:
        super().__init__(exchange, sent, upstream)
        source = self.reply.source
        self._chunks = upstream.iter_bytes() if source is upstream else iter(source)

    def response(self) -> httpx2.Response:
        """Raises if the reply fails before the caller may have any of it."""
        check = self.reply.check
        try:
            while not check.is_ready:
                self.reply.received(self._read())
        except BaseException:
            self.close()
            raise
        if self.reply.is_a_stream:
            return self.reply.response(self)
        self.close()
        return self.reply.whole()

    def __iter__(self) -> Iterator[bytes]:
        check = self.reply.check
        try:
            yield check.take()
            while not check.is_over:
                chunk = self._read()
                yield chunk if chunk and check.passes(chunk) else self._checked(chunk)
        except Exception as error:
            raised = self._failed_late(error)
            self._exchange.conclude()
        else:
            return
        yield check.take()
        raise raised

    def close(self) -> None:
        self._closing()
        self.reply.source.close()

    def _read(self) -> bytes | None:
        try:
            self._begin_read()
            return next(self._chunks, None)
        except Exception as error:
            self.reply.broke(self._try.explained(error))
            return None
        finally:
            self._is_reading = False


class AsyncReader(_Reader, httpx2.AsyncByteStream):
    def __init__(self, exchange: Exchange, sent: Try, upstream: httpx2.Response) -> None:
        super().__init__(exchange, sent, upstream)
        source = self.reply.source
        self._chunks = upstream.aiter_bytes() if source is upstream else aiter(source)

    async def response(self) -> httpx2.Response:
        check = self.reply.check
        try:
            while not check.is_ready:
                self.reply.received(await self._read())
        except BaseException:
            await self.aclose()
            raise
        if self.reply.is_a_stream:
            return self.reply.response(self)
        await self.aclose()
        return self.reply.whole()

    async def __aiter__(self) -> AsyncIterator[bytes]:
        check = self.reply.check
        try:
            yield check.take()
            while not check.is_over:
                chunk = await self._read()
                yield chunk if chunk and check.passes(chunk) else self._checked(chunk)
        except Exception as error:
            raised = self._failed_late(error)
            await self._exchange.conclude_async()
        else:
            return
        yield check.take()
        raise raised

    async def aclose(self) -> None:
        self._closing()
        await self.reply.source.aclose()

    async def _read(self) -> bytes | None:
        try:
            self._begin_read()
            return await anext(self._chunks, None)
        except Exception as error:
            self.reply.broke(self._try.explained(error))
            return None
        finally:
            self._is_reading = False
