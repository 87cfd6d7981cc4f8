"""A model request as it goes to a fallback, in the same format (FALL-6)."""

import re
from urllib.parse import quote

from ..json_codec import as_object, dumps, loads
from .format import WireFormat
from .requests import MODEL_IN_PATH

# All that another host gets. Any other header may hold a credential, under any name.
_HARMLESS_HEADER = re.compile(
    r"accept(?:-encoding)?|content-type|user-agent|anthropic-(?:version|beta)|openai-beta"
    r"|x-stainless-[\w-]+|x-goog-api-client"
)
_OF_THE_KEY = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_OF_THE_ACCOUNT = ("openai-organization", "openai-project")
_OF_THE_REQUEST = ("host", "content-length", "idempotency-key")
HARMLESS_QUERY = ("alt", "api-version", "beta")

Headers = list[tuple[str, str]]


def rerouted_path(wire: WireFormat, path: str, model: str, base_path: str | None) -> str:
    """`base_path` is that of the fallback's base URL, as its SDK would be given it."""
    if base_path is not None:
        _, colon, method = path.rpartition("/")[2].partition(":")
        endpoint = wire.endpoint.format(method=colon + method)
        version = re.match(r"/v\d\w*", endpoint)
        base_path = base_path.rstrip("/")
        has_version = version and re.search(r"/v\d\w*\Z", base_path)
        path = base_path + (endpoint[version.end() :] if version and has_version else endpoint)
    if in_path := MODEL_IN_PATH.search(path):
        return path[: in_path.start(1)] + quote(model, safe="@") + path[in_path.end(1) :]
    return path


def rerouted_body(content: bytes, model: str) -> bytes:
    body = as_object(loads(content))
    return dumps({**body, "model": model}) if "model" in body else content


def rerouted_headers(
    wire: WireFormat, headers: Headers, key: str | None, *, is_same_host: bool
) -> Headers:
    """Names are in lower case. Without a `key`, only the same host gets the primary's."""
    dropped = (*_OF_THE_REQUEST, *((*_OF_THE_KEY, *_OF_THE_ACCOUNT) if key else ()))
    kept = [
        (name, value)
        for name, value in headers
        if name not in dropped and (is_same_host or _HARMLESS_HEADER.fullmatch(name))
    ]
    name, _, scheme = wire.key_header.partition(": ")
    if key and "api-key" in dict(headers):  # Azure
        kept.append(("api-key", key))
    return [*kept, (name, scheme + key)] if key else kept
