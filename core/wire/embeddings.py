"""Embeddings, of OpenAI's kind and of Gemini's."""

import re
from collections.abc import Iterator

from ..json_codec import as_object
from .format import Item, Json, Message, WireFormat, content_text, error_member, objects


def _conversation(request: Json) -> Iterator[Item]:
    contents = (
        as_object(each.get("content")) for each in objects(request.get("requests", [request]))
    )
    texts = [request.get("input"), *(content.get("parts") for content in contents)]
    yield Message("user", content_text(texts))


EMBEDDINGS = WireFormat(
    "list of embeddings",
    re.compile(r"(?:/embeddings/?|:embedContent|:batchEmbedContents)\Z"),
    is_request=lambda body: (
        ("input" in body and "model" in body) or "content" in body or "requests" in body
    ),
    is_reply=lambda body: any(
        isinstance(body.get(key), list | dict) for key in ("data", "embedding", "embeddings")
    ),
    error_in=error_member,
    conversation=_conversation,
)
