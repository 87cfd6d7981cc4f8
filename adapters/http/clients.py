"""httpx2 clients with our transports, and with the defaults of the SDKs' own."""

from collections.abc import Callable
from functools import partial
from typing import Any

import httpx2

from ..embed.reconnect import Reconnect
from .transports import AsyncTransport, Streams, Transport

# Those of openai and anthropic. httpx's own timeout of 5 s would cut off most models.
_SDK_DEFAULTS: dict[str, Any] = {
    "timeout": httpx2.Timeout(600, connect=5),
    "limits": httpx2.Limits(max_connections=1000, max_keepalive_connections=100),
    "follow_redirects": True,
}


def http_client(
    reconnect: Reconnect | None = None, *, streams: Streams = "live", **httpx_options: Any
) -> httpx2.Client:
    """A client for a model SDK. It retries until a reply is whole, and packs what fails for good.

    A `reconnect` brings its settings and its capsules, or none. `"live"` streams are passed on as
    they come, so a failure after the first content raises; `"buffered"` ones are held until whole.
    """
    client = httpx2.Client(**_SDK_DEFAULTS | httpx_options)
    _wrap_transports(client, partial(Transport, reconnect=reconnect, streams=streams))
    return client


def async_http_client(
    reconnect: Reconnect | None = None, *, streams: Streams = "live", **httpx_options: Any
) -> httpx2.AsyncClient:
    """`http_client` for asyncio."""
    client = httpx2.AsyncClient(**_SDK_DEFAULTS | httpx_options)
    _wrap_transports(client, partial(AsyncTransport, reconnect=reconnect, streams=streams))
    return client


def _wrap_transports(client: Any, wrap: Callable[[Any], Transport | AsyncTransport]) -> None:
    """Afterwards, since a client that is given a transport ignores proxies and TLS options."""
    client._transport = wrap(client._transport)
    client._mounts = {pattern: each and wrap(each) for pattern, each in client._mounts.items()}
    for transport in filter(None, (client._transport, *client._mounts.values())):
        transport.for_url = client._transport_for_url
