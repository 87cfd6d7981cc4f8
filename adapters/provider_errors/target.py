"""Where the request behind a client's exception went, for the provider's support."""

import re
from contextlib import suppress

from ...core.capsule.target import Target, target_of
from ...core.json_codec import as_object, as_text, loads_or_none
from ...core.wire.requests import MODEL_IN_PATH
from .lineage import REQUESTS, underlying, values_at

_MODEL_MEMBER = re.compile(rb'"model": ?"([\w./:@-]+)"')
_LONGEST_PARSED_BODY, _END_BYTES = 4 * 2**20, 2**18


def target_behind(exception: BaseException | None, route: str | None = None) -> Target:
    url = model = client = None
    for link in underlying(exception) if exception else ():
        with suppress(Exception):  # a foreign exception's properties can raise anything
            model = model or _text(link, "model", "model_name")
        # Frameworks make up a request for their own errors, so the innermost is the real one.
        with suppress(Exception):
            request = next(values_at(link, REQUESTS))
            url = str(request.url)
            client = request.headers.get("user-agent")
            model = _model_in(request, url) or model
    return target_of(route, model, url, client)


def _model_in(request: object, url: str) -> str | None:
    if in_path := MODEL_IN_PATH.search(url):
        return in_path[1]
    body = next(values_at(request, ("_content", "body")), None)
    body = body.encode() if isinstance(body, str) else body
    if not isinstance(body, bytes):
        return None
    if len(body) > _LONGEST_PARSED_BODY:  # the name stands before or after the conversation
        ends = body[:_END_BYTES] + body[-_END_BYTES:]
        return next((name.decode() for name in _MODEL_MEMBER.findall(ends)), None)
    return as_text(as_object(loads_or_none(body)).get("model"))


def _text(exception: BaseException, *names: str) -> str | None:
    return next(filter(None, map(as_text, values_at(exception, names))), None)
