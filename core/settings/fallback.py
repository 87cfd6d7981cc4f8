"""One entry of `fallbacks`."""

import re
import reprlib
from collections.abc import Mapping

from attrs import field, fields_dict, frozen

from ..naming import camel_case

_BASE_URL = re.compile(r"https?://(?:[^\s/?#@:]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?(?:/[^\s?#]*)?")


@frozen(kw_only=True)
class Fallback:
    """What is left out is the primary's. `provider` is for DSH, the rest for the HTTP client."""

    model: str
    provider: str | None = None
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    api_key_env: str | None = None


_NAMES = {key: name for name in fields_dict(Fallback) for key in (name, camel_case(name))}
_KEYS = ", ".join(map(camel_case, fields_dict(Fallback)))


def read_fallback(entry: object) -> Fallback:
    """From a mapping or a model's name, or `ValueError`. No message shows a value."""
    if isinstance(entry, Fallback):
        return entry
    entry = {"model": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, Mapping):
        raise ValueError(f"it must be a model's name, or a mapping with the keys {_KEYS}")
    values = {}
    for key, value in entry.items():
        if key not in _NAMES:
            raise ValueError(f"unknown key {reprlib.repr(key)}; the keys are {_KEYS}")
        if value is not None:
            if not (isinstance(value, str) and value.strip() and value.strip().isprintable()):
                raise ValueError(f"{key} must be one line of text")
            values[_NAMES[key]] = value.strip()
    if "model" not in values:
        raise ValueError("it needs a model")
    if not _BASE_URL.fullmatch(values.get("base_url", "http://unset")):
        raise ValueError("baseUrl must be an http:// or https:// URL, with no password or query")
    if not values.get("api_key", "").isascii():
        raise ValueError("apiKey has a character that no key has, such as a curly quote")
    if "provider" in values and values.keys() != {"provider", "model"}:
        raise ValueError("a provider of DSH has its own URL and key")
    return Fallback(**values)
