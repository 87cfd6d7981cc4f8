"""`create_agent(..., middleware=[ToolErrorCapsules()])`"""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage, convert_to_openai_messages
from langchain_core.tools import ToolException
from langgraph.errors import GraphBubbleUp

from ...core.wire.chat import CHAT
from ...core.wire.format import Call, Item
from ..embed.capsule_future import NO_CAPSULE, CapsuleFuture
from ..embed.failure_capsules import FailureCapsules
from .tool_errors import ToolErrors

Result = TypeVar("Result")


class ToolErrorCapsules(AgentMiddleware[Any, Any]):
    """Packs what a tool raises, and each result that is marked as an error."""

    def __init__(self, capsules: FailureCapsules | None = None) -> None:
        super().__init__()
        self._errors = ToolErrors(capsules)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        try:
            result = handler(request)
        except Exception as error:
            self._pack(request, error).wait()
            raise
        self._pack(request, result).wait()
        return result

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        try:
            result = await handler(request)
        except Exception as error:
            await self._pack(request, error).wait_async()
            raise
        await self._pack(request, result).wait_async()
        return result

    def _pack(self, request: ToolCallRequest, outcome: object) -> CapsuleFuture:
        if isinstance(outcome, ToolMessage) and outcome.status == "error":
            outcome = ToolException(str(outcome.text))  # the exception itself is gone by now
        if not isinstance(outcome, Exception) or isinstance(outcome, GraphBubbleUp):
            return NO_CAPSULE
        asked = request.tool_call
        call = Call(asked["id"] or "", asked["name"], asked["args"])
        return self._errors.pack(call, outcome, _conversation(request))


def _conversation(request: ToolCallRequest) -> Iterator[Item]:
    messages = convert_to_openai_messages(request.state["messages"])
    yield from CHAT.conversation({"messages": messages})
