"""Where a model request went: what a provider's support asks for."""

import re

from attrs import frozen

from ..json_codec import as_text
from .excerpt import excerpt

_NAME_BYTES = 512
_CREDENTIALS_OR_QUERY = re.compile(r"(?<=://)[^/]*@|[?#].*", re.DOTALL)


@frozen
class Target:
    """`route` is the harness's name for it, and `client` the library with its version."""

    route: str | None = None
    model: str | None = None
    endpoint: str | None = None
    client: str | None = None


def target_of(
    route: object = None, model: object = None, url: object = None, client: object = None
) -> Target:
    endpoint = _CREDENTIALS_OR_QUERY.sub("", as_text(url) or "")
    return Target(*map(short_name, (route, model, endpoint, client)))


def short_name(value: object) -> str | None:
    return excerpt(as_text(value) or "", _NAME_BYTES) or None
