"""The keys and sign-ins that DSH keeps in a file, and so not in the environment."""

from collections.abc import Iterator
from pathlib import Path

from ...core.json_codec import as_object
from ...core.redaction import secret_env_values
from .patch_file import read_yaml


def stored_secrets(path: Path) -> tuple[str, ...]:
    """The secret values in DSH's `.credentials.yaml`. A file that DSH cannot use holds none."""
    try:
        store = as_object(read_yaml(path))
        named = list(_named_texts([store.get("refs"), store.get("records")]))
    except (OSError, ValueError, RecursionError):
        return ()
    return tuple(secret for name, text in named for secret in secret_env_values({name: text}))


def _named_texts(value: object) -> Iterator[tuple[str, str]]:
    """Any text here is a key, whatever its name. Only a record's `env` also holds settings."""
    if isinstance(value, str):
        yield "API_KEY", value
    elif isinstance(value, list):
        for item in value:
            yield from _named_texts(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            if name == "env" and isinstance(item, dict):
                yield from ((str(variable), str(text)) for variable, text in item.items())
            else:
                yield from _named_texts(item)
