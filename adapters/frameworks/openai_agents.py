"""`Runner.run(..., hooks=errors, run_config=RunConfig(tool_error_formatter=errors))`"""

import weakref
from collections.abc import Iterator
from typing import Any

from agents import RunContextWrapper, RunHooks, ToolErrorFormatterArgs
from agents.tool_context import ToolContext

from ...core.wire.format import Call, Item
from ...core.wire.responses import RESPONSES
from ..embed.failure_capsules import FailureCapsules
from .tool_errors import ToolErrors


class ToolErrorCapsules(RunHooks[Any]):
    """Packs what a function tool raises, and leaves the message for the model as it is.

    Only the error formatter is shown the exception, and only the hooks the conversation.
    """

    def __init__(self, capsules: FailureCapsules | None = None) -> None:
        self._errors = ToolErrors(capsules)
        # By the id of a run's `usage`: nothing else is shared by all of its contexts.
        self._requests: dict[int, dict[str, Any]] = {}

    async def on_llm_start(
        self, context: RunContextWrapper[Any], agent: Any, system_prompt: Any, input_items: Any
    ) -> None:
        run = id(context.usage)
        if run not in self._requests:
            weakref.finalize(context.usage, self._requests.pop, run, None)
        self._requests[run] = {"instructions": system_prompt, "input": list(input_items)}

    async def __call__(self, failed: ToolErrorFormatterArgs[Any]) -> None:
        if failed.error is not None:
            await self.pack(failed.run_context, failed.error)

    async def pack(self, context: RunContextWrapper[Any], error: BaseException) -> None:
        """For a tool's own `failure_error_function`, which takes the formatter's place."""
        call = Call("", "unknown", None)
        if isinstance(context, ToolContext):
            call = Call(context.tool_call_id, context.tool_name, context.tool_arguments)
        await self._errors.pack(call, error, self._conversation(context)).wait_async()

    def _conversation(self, context: RunContextWrapper[Any]) -> Iterator[Item]:
        request = self._requests.get(id(context.usage), {"input": context.turn_input})
        yield from RESPONSES.conversation(request)
