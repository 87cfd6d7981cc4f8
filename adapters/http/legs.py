"""The ways that one model request can go: as it was given, and to each fallback."""

import os
from collections.abc import Callable

import httpx2
from attrs import Factory, define

from ...core.retry.route import route_key
from ...core.settings.fallback import Fallback
from ...core.wire.requests import ModelRequest
from ...core.wire.rerouting import HARMLESS_QUERY, rerouted_body, rerouted_headers, rerouted_path
from .credentials import key_digest

_SHOWN_DIGITS = 4  # enough to tell keys apart, and too few to test a guess of one


@define
class Leg:
    """Its route is the host, the model and a digest of the key."""

    head: httpx2.Request
    """A fallback's has no body: most are never sent."""
    model: str | None
    digest: str = Factory(lambda self: key_digest(self.head), takes_self=True)

    @property
    def host_and_model(self) -> str:
        host = self.head.url.netloc.decode()
        return f"{host}/{self.model}" if self.model else host

    @property
    def route(self) -> tuple[str, str]:
        """Its name and its key."""
        place = self.host_and_model
        return f"{place}#{self.digest[:_SHOWN_DIGITS]}", route_key(place, self.digest)

    def request(self, given: httpx2.Request) -> httpx2.Request:
        if self.head is given:
            return given
        kept = {name: given.extensions[name] for name in ("timeout",) if name in given.extensions}
        content = rerouted_body(given.content, self.model or "")
        headers = [each for each in self.head.headers.multi_items() if each[0] != "content-length"]
        return httpx2.Request(
            "POST", self.head.url, headers=headers, content=content, extensions=kept
        )


def legs(
    request: httpx2.Request,
    asked: ModelRequest,
    fallbacks: tuple[Fallback, ...],
    skip: Callable[[str, str], None],
) -> list[Leg]:
    """The primary first. Embeddings of another model would be of no use, so they have no more."""
    found = [Leg(request, asked.model)]
    for fallback in fallbacks if asked.format.endpoint else ():
        try:
            leg = Leg(_head(request, asked, fallback), fallback.model)
        except (ValueError, httpx2.InvalidURL) as problem:  # FALL-5
            skip(fallback.model, str(problem))
        else:
            if all(leg.route != each.route for each in found):
                found.append(leg)
    return found


def _key(fallback: Fallback) -> str | None:
    if fallback.api_key or not fallback.api_key_env:
        return fallback.api_key
    key = os.environ.get(fallback.api_key_env, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ValueError("the variable that its api_key_env names holds no key")
    return key


def _head(given: httpx2.Request, asked: ModelRequest, fallback: Fallback) -> httpx2.Request:
    if fallback.provider:
        raise ValueError("a provider is for DSH; give a base_url instead")
    base = httpx2.URL(fallback.base_url) if fallback.base_url else None
    is_same_host = base is None or (base.scheme, base.netloc) == (
        given.url.scheme,
        given.url.netloc,
    )
    key = _key(fallback)
    query = [
        (name, value)
        for name, value in given.url.params.multi_items()
        if name in HARMLESS_QUERY or (is_same_host and not (key and name == "key"))
    ]
    path = given.url.raw_path.decode().partition("?")[0]
    path = rerouted_path(asked.format, path, fallback.model, base.path if base else None)
    url = (base or given.url).copy_with(raw_path=path.encode()).copy_merge_params(tuple(query))
    fields = given.headers.multi_items()
    headers = rerouted_headers(asked.format, fields, key, is_same_host=is_same_host)
    return httpx2.Request("POST", url, headers=headers)
