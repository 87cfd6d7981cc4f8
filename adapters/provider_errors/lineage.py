"""Recognises exceptions by the names of their classes, and follows one to the next."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

REQUESTS = (
    *("_request", "request", "response._request", "response.request", "request_info"),
    "response.response_stream._request",  # google-genai, inside a stream
)
"""Where an exception may hold the HTTP request behind it."""

_MAX_LINKS = 32

_LIBRARIES = frozenset(
    {"aiohttp", "anthropic", "anyio", "google", "httpcore", "httpcore2", "httpx", "httpx2"}
    | {"litellm", "openai", "requests", "urllib", "urllib3"}
)
_FORKS = {"httpx2": "httpx", "httpcore": "httpx", "httpcore2": "httpx"}


def class_names(exception: BaseException) -> list[str]:
    """`package.Class` for its class and each base, most specific first."""
    return [f"{_package(cls.__module__)}.{cls.__name__}" for cls in type(exception).__mro__]


def text_of(exception: BaseException) -> str:
    try:
        return str(exception)
    except Exception:  # a broken `__str__` does not make it any less of a failure
        return ""


def values_at(owner: object, paths: Iterable[str]) -> Iterator[Any]:
    """What is at each of the dotted `paths`, unless it is missing or empty."""
    return filter(None, (reduce(member, path.split("."), owner) for path in paths))


def member(owner: object, name: str) -> Any:
    return owner.get(name) if isinstance(owner, Mapping) else getattr(owner, name, None)


def underlying(exception: BaseException) -> Iterator[BaseException]:
    """`exception`, then what a library wrapped in it, and so on."""
    link: BaseException | None = exception
    for _ in range(_MAX_LINKS):
        if link is None:
            return
        yield link
        link = link.__cause__ or _held(link) or _caught_by_a_library(link)


def _held(exception: BaseException) -> BaseException | None:
    """urllib, requests and aiohttp pass the original as an argument."""
    return next((arg for arg in exception.args if isinstance(arg, BaseException)), None)


def _caught_by_a_library(exception: BaseException) -> BaseException | None:
    """Libraries often omit `from`. A context that the caller was handling is unrelated."""
    context = exception.__context__
    if context is None or context.__traceback__ is None:
        return None
    module = context.__traceback__.tb_frame.f_globals.get("__name__")
    libraries = {*_LIBRARIES, _package(type(exception).__module__)}
    return context if _package(module) in libraries else None


def _package(module: object) -> str:
    package = str(module).partition(".")[0]
    return _FORKS.get(package, package)
