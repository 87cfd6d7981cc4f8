"""Classifies a reply, given as such or carried by a client's exception."""

import time
from collections.abc import Mapping
from typing import Any

from ...core.classify import classify_reply
from ...core.failure import Failure
from .lineage import class_names, text_of

_CARRIERS = frozenset(
    {
        "aiohttp.ClientResponseError",
        "anthropic.APIError",
        "google.APIError",
        "httpx.HTTPStatusError",
        "openai.APIError",
        "requests.HTTPError",
        "urllib.HTTPError",
    }
)


def classify_response(
    status: int | None, headers: Mapping[Any, Any] | list[tuple[Any, Any]] | None, body: object
) -> Failure:
    """Classify a failed reply. `body` is text, bytes or parsed JSON; `status` is None for an
    error that came without one, as inside a stream."""
    now_ms = time.time_ns() // 1_000_000
    status = _as_status(status)
    try:
        fields = dict(headers) if isinstance(headers, list) else headers
        return classify_reply(status, fields, body, now_ms)
    except Exception:  # a foreign mapping can raise anything, and must not hide the failure
        return classify_reply(status, None, None, now_ms)


def carries_reply(exception: BaseException) -> bool:
    return any(
        name in _CARRIERS or name.endswith(".APIStatusError") for name in class_names(exception)
    )


def carried_failure(exception: BaseException) -> Failure:
    response = getattr(exception, "response", None)
    headers = (
        getattr(exception, "litellm_response_headers", None)
        or getattr(response, "headers", None)
        or getattr(exception, "headers", None)
    )
    body = (
        getattr(exception, "body", None)
        or getattr(exception, "details", None)
        # Only what is already read: `content` and `text` would go to the network.
        or getattr(response, "_content", None)
        or getattr(exception, "message", None)
        or text_of(exception)
    )
    return classify_response(_status(exception, response), headers, body)


def _status(exception: BaseException, response: object) -> int | None:
    places = [(exception, "status_code"), (response, "status_code")]
    if not hasattr(exception, "body"):  # where there is one, `code` is the provider's own
        places = [(exception, "status"), (exception, "code"), *places]
    statuses = (_as_status(getattr(owner, name, None)) for owner, name in places)
    return next(filter(None, statuses), None)


def _as_status(value: object) -> int | None:
    if isinstance(value, str) and len(value) == 3 and value.isdecimal():
        value = int(value)
    return int(value) if isinstance(value, int) and 100 <= value <= 999 else None
