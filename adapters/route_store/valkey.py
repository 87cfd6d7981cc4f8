"""A `RouteStore` in Valkey or Redis 6.2 and later, for many hosts.

A route is a sorted set, the one type that can both add to a number and raise it.
"""

import time
from collections.abc import Mapping
from typing import Any

import orjson
import valkey

from ...ports.outbound.route_store import Change, Numbers

_PREFIX = "dsh-lifeline:1:"
_INDEX = f"{_PREFIX}routes"  # each by the time at which it expires
_INDEX_EXPIRES_S = 7 * 86_400
_TIMEOUT_S = 1.0
# Publishes {route: numbers} from within the change's transaction, so that a member which is killed
# cannot leave a change untold. The scores stay text, since cjson would round them.
_ANNOUNCE = """
local found, fields = redis.call('ZRANGE', KEYS[1], 0, -1, 'WITHSCORES'), {}
for i = 1, #found, 2 do fields[#fields + 1] = cjson.encode(found[i]) .. ':' .. found[i + 1] end
local numbers = '{' .. table.concat(fields, ',') .. '}'
redis.call('PUBLISH', ARGV[1], '{' .. cjson.encode(ARGV[2]) .. ':' .. numbers .. '}')
"""


class ValkeyRouteStore:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": _TIMEOUT_S, "socket_connect_timeout": _TIMEOUT_S}
        client: Any = valkey.Valkey.from_url(url, decode_responses=True, **timeouts)
        self._client = client
        # Channels, unlike keys, are common to all databases of a server.
        self._channel = f"{_PREFIX}news:{self._client.get_connection_kwargs().get('db', 0)}"
        self._subscription = self._client.pubsub()
        try:
            self._subscription.subscribe(self._channel)
            if self._subscription.get_message(timeout=_TIMEOUT_S) is None:
                raise TimeoutError("the server did not answer")
            self._offset_ms = self.now_ms() - time.monotonic() * 1000
        except BaseException:
            self.close()
            raise

    def now_ms(self) -> float:
        seconds, microseconds = self._client.time()
        return float(seconds * 1000 + microseconds / 1000)

    def update(self, route: str, change: Change) -> Numbers:
        key, together = _PREFIX + route, self._client.pipeline()
        if change.put:
            together.zadd(key, change.put)
        if change.at_least:
            together.zadd(key, change.at_least, gt=True)
        for name, amount in change.add.items():
            together.zincrby(key, amount, name)
        now_ms = time.monotonic() * 1000 + self._offset_ms
        together.zadd(_INDEX, {route: now_ms + change.expires_in_ms})
        if change.announce:
            together.eval(_ANNOUNCE, 1, key, self._channel, route)
            together.zremrangebyscore(_INDEX, 0, now_ms).expire(_INDEX, _INDEX_EXPIRES_S)
        together.pexpire(key, change.expires_in_ms).zrange(key, 0, -1, withscores=True)
        return dict(together.execute()[-1])

    def read_all(self) -> Mapping[str, Numbers]:
        routes, together = self._client.zrange(_INDEX, 0, -1), self._client.pipeline()
        for route in routes:
            together.zrange(_PREFIX + route, 0, -1, withscores=True)
        found = zip(routes, together.execute(), strict=True)
        return {route: dict(pairs) for route, pairs in found if pairs}

    def news(self, timeout_s: float) -> Mapping[str, Numbers]:
        message = self._subscription.get_message(timeout=timeout_s)
        return orjson.loads(message["data"]) if message and message["type"] == "message" else {}

    def close(self) -> None:
        self._subscription.close()
        self._client.close()
