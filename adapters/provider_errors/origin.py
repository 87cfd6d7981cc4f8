"""Whether an exception that no `Reconnect` has seen came from a model request.

A database, a lock and any web service raise the same timeouts and statuses as a provider.
"""

import re
from contextlib import suppress

from .exceptions import members
from .lineage import class_names, underlying
from .model_failure import ModelFailure
from .network import is_network_error
from .target import target_behind

_MODEL_CLIENT = re.compile(
    r"(?:openai|anthropic|litellm|mistralai|ollama|groq|cohere|pydantic_ai|agents|langchain\w*)\."
    r"|\w+\.(?:API|Model)(?:Connection|Timeout)Error"
)
_MODEL_ENDPOINT = re.compile(r"/(?:completions|v1/(?:messages|responses|embeddings)|api/chat)\Z")


def is_from_a_model_request(exception: BaseException) -> bool:
    with suppress(Exception):  # a foreign exception's properties can raise anything
        return any(_has_sign(wrapper or member, member) for member, wrapper in members(exception))
    return False


def _has_sign(outer: BaseException, cause: BaseException) -> bool:
    names = (name for link in underlying(outer) for name in class_names(link))
    if isinstance(cause, ModelFailure) or any(map(_MODEL_CLIENT.match, names)):
        return True
    target = target_behind(outer)
    if target.endpoint:
        return bool(target.model or _MODEL_ENDPOINT.search(target.endpoint))
    return not is_network_error(cause)  # a status on a class of the host's own client
