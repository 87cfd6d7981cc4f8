"""`Agent(..., capabilities=[ToolErrorCapsules()])`"""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_ai import RunContext, exceptions, messages
from pydantic_ai.capabilities import AbstractCapability

from ...core.events import LoggedResult
from ...core.wire.format import Call, Item, Message
from ..embed.failure_capsules import FailureCapsules
from .tool_errors import ToolErrors

_NO_FAILURES = (exceptions.SkipToolExecution, exceptions.CallDeferred, exceptions.ApprovalRequired)
_WRAPPERS = (exceptions.ToolRetryError, exceptions.ToolFailedError)


class ToolErrorCapsules(AbstractCapability[Any]):
    """Packs what a tool raises, `ModelRetry` too. The run goes on as it would have."""

    def __init__(self, capsules: FailureCapsules | None = None) -> None:
        super().__init__()
        self._errors = ToolErrors(capsules)

    async def wrap_tool_execute(
        self, ctx: RunContext[Any], *, call: Any, tool_def: Any, args: Any, handler: Any
    ) -> Any:
        try:
            return await handler(args)
        except _NO_FAILURES:
            raise
        except Exception as error:
            raised = (isinstance(error, _WRAPPERS) and error.__cause__) or error
            await self._errors.pack(_call(call), raised, _conversation(ctx.messages)).wait_async()
            raise


def _call(part: messages.BaseToolCallPart) -> Call:
    return Call(part.tool_call_id, part.tool_name, part.args)


def _conversation(history: Sequence[messages.ModelMessage]) -> Iterator[Item]:
    requests = [each for each in history if isinstance(each, messages.ModelRequest)]
    yield from (Message("system", each.instructions or "") for each in requests[-1:])
    for part in (part for message in history for part in message.parts):
        match part:
            case messages.SystemPromptPart():
                yield Message("system", part.content)
            case messages.UserPromptPart():
                for each in [part.content] if isinstance(part.content, str) else part.content:
                    yield Message("user", each if isinstance(each, str) else f"[{each.kind}]")
            case messages.TextPart():
                yield Message("assistant", part.content)
            case messages.BaseToolCallPart():
                yield _call(part)
            case messages.BaseToolReturnPart():
                yield LoggedResult(part.tool_call_id, False, part.model_response_str())
            case messages.RetryPromptPart():
                yield LoggedResult(part.tool_call_id, True, part.model_response())
