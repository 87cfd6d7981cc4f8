"""Recognises a model request by its path and its body (WIRE-1)."""

import re

from attrs import frozen

from ..json_codec import as_object, as_text, loads
from .chat import CHAT
from .embeddings import EMBEDDINGS, GEMINI_EMBEDDINGS
from .format import WireFormat
from .gemini import GEMINI
from .messages import MESSAGES
from .responses import RESPONSES

FORMATS = (CHAT, RESPONSES, MESSAGES, GEMINI, EMBEDDINGS, GEMINI_EMBEDDINGS)
# Some base URLs end in `/models`, and what follows is then the endpoint.
MODEL_IN_PATH = re.compile(
    r"/(?:models?|deployments)/(?!(?:chat/completions|responses|embeddings|v1/messages)(?:\?|\Z))"
    r"([^/:?]+)"
)


@frozen
class ModelRequest:
    format: WireFormat
    model: str | None
    is_streamed: bool
    has_choices: bool
    """It asks for several answers."""


def model_request(target: str, content: bytes) -> ModelRequest | None:
    """What a POST asks of a model, if anything. `target` is its path and query."""
    path, _, query = target.partition("?")
    wire = next((each for each in FORMATS if each.path.search(path)), None)
    try:
        body = as_object(loads(content)) if wire else {}
    except ValueError:
        return None
    if wire is None or not wire.is_request(body):
        return None
    is_streamed = body.get("stream") is True
    if ":streamGenerateContent" in path:
        if "alt=sse" not in query.split("&"):  # a JSON array, which no SDK asks for
            return None
        is_streamed = True
    in_path = MODEL_IN_PATH.search(path)
    model = in_path[1] if in_path else as_text(body.get("model"))
    count = body.get("n") or as_object(body.get("generationConfig")).get("candidateCount")
    return ModelRequest(wire, model, is_streamed and bool(wire.read_event), count not in (None, 1))
