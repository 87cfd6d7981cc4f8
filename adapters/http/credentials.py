"""The credentials of an HTTP request."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import httpx2

from ...core.redaction import secret_env_values
from ...core.wire.timeline import secret_parameters

_KEY_HEADERS = (b"authorization", b"x-api-key", b"api-key", b"x-goog-api-key")
_SECRET_NAME = re.compile(r"(?i)auth|key|token|secret|passw|sig(?:nature)?\b|credential|cookie")
_SURELY_NO_WORD = 8  # local servers are given such keys as "EMPTY", whose removal costs evidence


def key_digest(request: httpx2.Request) -> str:
    """Limits and quotas belong to a key, so two keys make two routes."""
    keys = [value for name, value in request.headers.raw if name.lower() in _KEY_HEADERS]
    if request.url.query:
        keys.append(request.url.params.get("key", "").encode())
    return hashlib.sha256(b"\n".join(keys)).hexdigest()


def credentials(request: httpx2.Request) -> tuple[str, ...]:
    return in_the_head(request) + _values(secret_parameters(request.content, _SECRET_NAME.search))


def in_the_head(request: httpx2.Request) -> tuple[str, ...]:
    fields = [*request.headers.multi_items(), *request.url.params.multi_items()]
    named = [value for name, value in fields if _SECRET_NAME.search(name)]
    return _values([*named, request.url.password])


def _values(fields: Iterable[str]) -> tuple[str, ...]:
    values = dict.fromkeys(part for each in fields for part in _parts(each))
    return tuple(
        v for v in values if len(v) >= _SURELY_NO_WORD or secret_env_values({"API_KEY": v})
    )


def _parts(value: str) -> Iterator[str]:
    """Without a scheme such as `Bearer`, and each cookie by itself."""
    scheme, _, rest = value.strip().partition(" ")
    secret = rest.strip() if rest and scheme.isalpha() else value.strip()
    yield secret
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(secret).decode().partition(":")
            yield password or user
    elif "=" in secret.rstrip("="):
        yield from (pair.partition("=")[2].strip() for pair in re.split("[;,]", secret))
