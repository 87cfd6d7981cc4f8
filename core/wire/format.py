"""What there is to know about one wire format."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import frozen

from ..events import LoggedResult
from ..json_codec import as_array, as_object, as_text
from .progress import Progress

Json = Mapping[str, Any]


@frozen
class Message:
    """`role` is `system`, `user` or `assistant`."""

    role: str
    text: str


@frozen
class Call:
    call_id: str
    name: str
    arguments: object


Item = Message | Call | LoggedResult


@frozen
class WireFormat:
    name: str
    path: re.Pattern[str]
    """Found in the path of its requests."""
    is_request: Callable[[Json], bool]
    """Other services have such paths too."""
    is_reply: Callable[[Json], bool]
    """Whether a body that was not streamed has the shape of an answer."""
    error_in: Callable[[Json], object]
    """The error that a body or an event reports, if it reports one."""
    conversation: Callable[[Json], Iterable[Item]]
    read_event: Callable[[Json, Progress], None] | None = None
    only_text: Callable[[Any], object] = lambda event: None
    """A shortcut: the text of an event that says nothing else. It may raise for any other."""
    endpoint: str = ""
    """What its SDK appends to a base URL. A format without one has no fallbacks."""
    key_header: str = "authorization: Bearer "
    ends_with_done: bool = False
    """Its last event is `[DONE]`."""


def objects(value: object) -> list[Json]:
    return [item for item in as_array(value) if isinstance(item, dict)]


def error_member(body: Json) -> object:
    """Nearly every server has `error`. Without it, the body itself may be marked as one."""
    if body.get("error"):
        return body["error"]
    return body if "error" in (body.get("type"), body.get("object")) else None


def content_text(content: object) -> str:
    """Of a text or a list of parts. Any other part, such as an image, is named and left out."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(content_text, content)))
    if not isinstance(content, dict):
        return as_text(content) or ""
    part = as_object(content)
    text = as_text(part.get("text"))
    return f"[{as_text(part.get('type')) or next(iter(part), 'part')}]" if text is None else text


def role_of(message: Json) -> str:
    role = as_text(message.get("role")) or "user"
    return {"developer": "system", "model": "assistant"}.get(role, role)
