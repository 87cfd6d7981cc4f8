"""A tool call as a reader wants it: what it acted on first, and its bulk apart."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from attrs import frozen

from ..caching import cached_property
from ..json_codec import as_object, dumps, loads_embedded, plain_text
from ..wording import counted

COMMAND_KEYS = ("command", "cmd", "script", "argv")

# The first that a call has is its main argument. Failing these, its first short text is.
_MAIN_KEYS = (*COMMAND_KEYS, "file_path", "filePath", "path", "url", "query", "pattern", "code")
_SHORT_CHARS = 300
_ONE_LINE_CHARS = 80


@frozen(slots=False)
class ToolCall:
    """`arguments` is the text that the model wrote, which is usually a JSON object."""

    name: str
    arguments: str

    @cached_property
    def fields(self) -> Mapping[str, Any]:
        """Empty unless the arguments are an object."""
        with suppress(ValueError):
            return as_object(loads_embedded(self.arguments))
        return {}

    @property
    def main(self) -> str:
        """Such as the command, or the file's path."""
        key = self._main_key
        return plain_text(self.fields[key]) if key is not None else self._loose_text

    @property
    def others(self) -> dict[str, str]:
        main = self._main_key
        return {key: plain_text(value) for key, value in self.fields.items() if key != main}

    @property
    def others_in_short(self) -> list[str]:
        """Such as "offset: 20" and "content: (320 lines)"."""
        return [
            f"{name}: {value if is_short(value) else f'({size_of(value)})'}"
            for name, value in self.others.items()
        ]

    @property
    def brief(self) -> str:
        """Still JSON, in which a redactor sees each value's name. A long value is only measured."""
        arguments = self.arguments
        if self.fields and len(arguments) > _SHORT_CHARS:
            sizes = {k: f"[{size_of(v)}]" for k, v in self.others.items() if len(v) > _SHORT_CHARS}
            main = {key: self.fields[key] for key in [self._main_key] if key is not None}
            arguments = dumps({**main, **self.fields, **sizes}).decode()
        return f"{self.name} {arguments}"

    @cached_property
    def _main_key(self) -> str | None:
        fields = self.fields
        short = (k for k, v in fields.items() if isinstance(v, str) and 0 < len(v) <= _SHORT_CHARS)
        return next((key for key in _MAIN_KEYS if fields.get(key)), next(short, None))

    @property
    def _loose_text(self) -> str:
        return "" if self.fields or self.arguments == "{}" else self.arguments


def read_call(data: Mapping[str, Any]) -> ToolCall:
    """From the data of a `tool/call` event."""
    return ToolCall(plain_text(data.get("name")), plain_text(data.get("arguments")))


def is_short(value: str) -> bool:
    return len(value) <= _ONE_LINE_CHARS and "\n" not in value


def size_of(text: str) -> str:
    lines = text.removesuffix("\n").count("\n") + 1
    return counted(lines, "line") if lines > 1 else counted(len(text), "character")
