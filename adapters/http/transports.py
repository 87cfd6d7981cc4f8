"""The transports, which wrap any other of httpx2."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Literal, Self
from weakref import WeakSet

import httpx2

from ...core.settings import SettingsError
from ...core.wire.requests import model_request
from ..embed.calls import call, call_async
from ..embed.defaults import RECONNECT
from ..embed.process_hooks import after_fork
from ..embed.reconnect import Reconnect
from ..embed.route import CLOSED
from .credentials import in_the_head
from .exchange import Exchange
from .repeats import refuse_a_repeat
from .sockets import CONNECTED, Sockets, shut_down
from .streams import AsyncReader, Reader
from .tries import Try

Streams = Literal["live", "buffered"]

_CLIENT_CLOSED = "the HTTP client was closed"


class _Transport:
    def __init__(self, reconnect: Reconnect | None, streams: Streams) -> None:
        if streams not in ("live", "buffered"):
            raise SettingsError(f'streams must be "live" or "buffered", got {streams!r}')
        if not isinstance(reconnect, Reconnect | None):
            raise SettingsError(f"reconnect must be a Reconnect, got {type(reconnect).__name__}")
        self._context = (reconnect or RECONNECT)._context
        self._is_live = streams == "live"
        self._sockets = Sockets()
        self._last_key = ""
        self.for_url: Callable[[httpx2.URL], object] | None = None
        self._forget_exchanges()
        after_fork(self, _Transport._forget_exchanges)
        self._context.on_close[self] = partial(_Transport._interrupt, reason=CLOSED)

    def _exchange(self, request: httpx2.Request) -> Exchange | None:
        """None for a request that asks no model, or whose body could not be sent again."""
        if request.method != "POST" or not isinstance(request.stream, httpx2.ByteStream):
            return None
        asked = model_request(request.url.raw_path.decode(), request.read())
        if asked is None:
            return None
        refuse_a_repeat(request)
        exchange = Exchange(self._context, request, asked, is_live=self._is_live)
        with self._lock:
            self._exchanges.add(exchange)
        if exchange.legs[0].digest != self._last_key and (capsules := self._context.capsules):
            self._last_key = exchange.legs[0].digest  # a tool's error may quote the key too
            capsules.context.service.add_credentials(in_the_head(request))
        return exchange

    def _way_for(self, sent: Try) -> Self:
        """A fallback's host may need another proxy than the primary's, or none."""
        if not (sent.is_to_a_fallback and self.for_url):
            return self
        way = self.for_url(sent.request.url)
        return way if isinstance(way, type(self)) else self

    def _passed_on(self, response: httpx2.Response) -> httpx2.Response:
        """A model request may be the next to use its connection."""
        self._sockets.add(response.extensions.get("network_stream"))
        return response

    def _traced(self, exchange: Exchange, event: str, facts: Mapping[str, Any]) -> None:
        if event.endswith(CONNECTED):
            self._sockets.add(facts.get("return_value"))
            if exchange.interruption:
                shut_down(facts.get("return_value"))

    def _interrupt(self, reason: str) -> None:
        with self._lock:
            exchanges = [each for each in self._exchanges if each.is_open]
        for exchange in exchanges:
            exchange.interrupt(reason)
        if exchanges:
            self._sockets.shut_down_all()

    def _forget_exchanges(self) -> None:
        self._exchanges: WeakSet[Exchange] = WeakSet()
        self._lock = threading.RLock()


class Transport(_Transport, httpx2.BaseTransport):
    """Sends through `transport`, by default a plain one. The arguments are `http_client`'s."""

    def __init__(
        self,
        transport: httpx2.BaseTransport | None = None,
        reconnect: Reconnect | None = None,
        *,
        streams: Streams = "live",
    ) -> None:
        super().__init__(reconnect, streams)
        self._inner = httpx2.HTTPTransport() if transport is None else transport

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange = self._exchange(request)
        if exchange is None:
            return self._passed_on(self._inner.handle_request(request))
        try:
            return call(exchange, partial(self._try, exchange))
        except Exception as error:
            return exchange.final_response(error)
        finally:
            exchange.conclude()

    def close(self) -> None:
        self._interrupt(_CLIENT_CLOSED)
        self._inner.close()

    def __enter__(self) -> Self:
        self._inner.__enter__()
        return self

    def _try(self, exchange: Exchange) -> httpx2.Response:
        callers = exchange.request.extensions.get("trace")

        def trace(event: str, facts: Mapping[str, Any]) -> None:
            self._traced(exchange, event, facts)
            if callers:
                callers(event, facts)

        sent = exchange.next_try()
        with sent.sending(trace) as request:
            upstream = self._way_for(sent)._inner.handle_request(request)
        return Reader(exchange, sent, upstream).response()


class AsyncTransport(_Transport, httpx2.AsyncBaseTransport):
    """`Transport` for asyncio."""

    def __init__(
        self,
        transport: httpx2.AsyncBaseTransport | None = None,
        reconnect: Reconnect | None = None,
        *,
        streams: Streams = "live",
    ) -> None:
        super().__init__(reconnect, streams)
        self._inner = httpx2.AsyncHTTPTransport() if transport is None else transport

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        exchange = self._exchange(request)
        if exchange is None:
            return self._passed_on(await self._inner.handle_async_request(request))
        try:
            return await call_async(exchange, partial(self._try, exchange))
        except Exception as error:
            return exchange.final_response(error)
        finally:
            await exchange.conclude_async()

    async def aclose(self) -> None:
        self._interrupt(_CLIENT_CLOSED)
        await self._inner.aclose()

    async def __aenter__(self) -> Self:
        await self._inner.__aenter__()
        return self

    async def _try(self, exchange: Exchange) -> httpx2.Response:
        callers = exchange.request.extensions.get("trace")

        async def trace(event: str, facts: Mapping[str, Any]) -> None:
            self._traced(exchange, event, facts)
            if callers:
                await callers(event, facts)

        sent = exchange.next_try()
        with sent.sending(trace) as request:
            upstream = await self._way_for(sent)._inner.handle_async_request(request)
        return await AsyncReader(exchange, sent, upstream).response()
