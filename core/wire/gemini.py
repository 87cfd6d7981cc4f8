"""Gemini's `generateContent`, on its own API and on Vertex AI."""

import re
from collections import Counter
from collections.abc import Iterator

from ..events import LoggedResult
from ..json_codec import as_array, as_object, as_text, dumps, plain_text
from .format import (
    Call,
    Item,
    Json,
    Message,
    WireFormat,
    content_text,
    error_member,
    objects,
    role_of,
)
from .progress import Progress


def _is_blocked(body: Json) -> bool:
    return bool(as_object(body.get("promptFeedback")).get("blockReason"))


def _is_reply(body: Json) -> bool:
    return not body.keys().isdisjoint(("candidates", "promptFeedback", "usageMetadata"))


def _read_event(event: Json, progress: Progress) -> None:
    if _is_blocked(event):
        progress.stop()
    for candidate in objects(event.get("candidates")):
        index = candidate.get("index")
        progress.begin(index)
        for part in objects(as_object(candidate.get("content")).get("parts")):
            if part.get("text") != "":
                progress.add_content(part.get("text"), index)
        if candidate.get("finishReason"):
            progress.stop(choice=index)


def _conversation(request: Json) -> Iterator[Item]:
    """Calls need have no id. The nth result of a function then belongs to its nth call."""
    counts = Counter[tuple[str, str]]()

    def call_id(kind: str, fields: Json) -> str:
        name = plain_text(fields.get("name"))
        counts[kind, name] += 1
        return plain_text(fields.get("id")) or f"{name}-{counts[kind, name]}"

    system = as_object(request.get("systemInstruction") or request.get("system_instruction"))
    yield Message("system", content_text(as_array(system.get("parts"))))
    for content in objects(request.get("contents")):
        for part in objects(content.get("parts")):
            if call := as_object(part.get("functionCall") or part.get("function_call")):
                yield Call(call_id("call", call), plain_text(call.get("name")), call.get("args"))
            elif result := as_object(part.get("functionResponse") or part.get("function_response")):
                response = as_object(result.get("response"))
                only_text = as_text(*response.values()) if len(response) == 1 else None
                text = only_text or dumps(response).decode()
                yield LoggedResult(call_id("result", result), "error" in response, text)
            else:
                yield Message(role_of(content), content_text(part))


GEMINI = WireFormat(
    "generated content",
    re.compile(r":(?:streamG|g)enerateContent\Z"),
    is_request=lambda body: "contents" in body,
    is_reply=_is_reply,
    error_in=error_member,
    conversation=_conversation,
    endpoint="/v1beta/models/model{method}",
    key_header="x-goog-api-key: ",
    read_event=_read_event,
)
