"""Embeddings, of OpenAI's kind and of Gemini's."""

import re
from collections.abc import Iterator

from attrs import evolve

from ..json_codec import as_object
from .format import Item, Json, Message, WireFormat, content_text, error_member, objects


def _gemini_texts(request: Json) -> Iterator[Item]:
    for each in objects(request.get("requests", [request])):
        yield Message("user", content_text(as_object(each.get("content")).get("parts")))


EMBEDDINGS = WireFormat(
    "list of embeddings",
    re.compile(r"/embeddings/?\Z"),
    is_request=lambda body: "input" in body and "model" in body,
    is_reply=lambda body: any(
        isinstance(body.get(key), list | dict) for key in ("data", "embedding", "embeddings")
    ),
    error_in=error_member,
    conversation=lambda request: [Message("user", content_text(request.get("input")))],
)
GEMINI_EMBEDDINGS = evolve(
    EMBEDDINGS,
    path=re.compile(r":(?:embedContent|batchEmbedContents)\Z"),
    is_request=lambda body: "content" in body or "requests" in body,
    conversation=_gemini_texts,
)
