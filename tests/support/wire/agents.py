"""One small agent for each SDK: it runs `add` when the model calls it, and answers.

Each takes a `Run`, and leaves there what its user has seen.
"""

import json

from attrs import Factory, define

from . import formats

PROMPT = "Add two and three."
KEY = "sk-" + "t3Xq9vB2mK7pL4wZ8nR5cY1d"
SCHEMA = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}


@define
class Run:
    """`http` is the client to use, or None for the SDK's own. `options` go to the SDK.

    `agent_options` go to a framework's agent, `run_options` to its run, and `model_options` to
    pydantic-ai's model.
    """

    url: str
    http: object = None
    is_streamed: bool = False
    options: dict = Factory(dict)
    agent_options: dict = Factory(dict)
    run_options: dict = Factory(dict)
    model_options: dict = Factory(dict)
    seen: str = ""
    tool_runs: list = Factory(list)

    def add(self, a: int, b: int) -> int:
        """Add two numbers."""
        self.tool_runs.append((a, b))
        return a + b

    def openai(self, *, is_async):
        import openai

        kind = openai.AsyncOpenAI if is_async else openai.OpenAI
        return kind(base_url=f"{self.url}/v1", api_key=KEY, http_client=self.http, **self.options)

    def anthropic(self, *, is_async):
        import anthropic

        kind = anthropic.AsyncAnthropic if is_async else anthropic.Anthropic
        return kind(base_url=self.url, api_key=KEY, http_client=self.http, **self.options)

    def genai(self, *, is_async):
        from google import genai

        client = {"httpx_async_client" if is_async else "httpx_client": self.http}
        options = {"base_url": self.url, **client, **self.options}
        return genai.Client(api_key=KEY, http_options=options)


class _Loop:
    """An agent written by hand on an SDK."""

    def run(self, run):
        create, messages = self.method(run, is_async=False), self.opening()
        while True:
            reply, arguments = create(**self.request(run, messages)), []
            for piece in reply if run.is_streamed else [reply]:
                self.take(run, piece, arguments)
            if not arguments:
                return
            messages += self._tool_run(run, "".join(arguments))

    async def run_async(self, run):
        create, messages = self.method(run, is_async=True), self.opening()
        while True:
            reply, arguments = await create(**self.request(run, messages)), []
            if run.is_streamed:
                async for piece in reply:
                    self.take(run, piece, arguments)
            else:
                self.take(run, reply, arguments)
            if not arguments:
                return
            messages += self._tool_run(run, "".join(arguments))

    def opening(self):
        return [{"role": "user", "content": PROMPT}]

    def _tool_run(self, run, arguments):
        return self.exchange(arguments, str(run.add(**json.loads(arguments))))


class OpenAIChat(_Loop):
    wire = formats.CHAT

    def method(self, run, *, is_async):
        return run.openai(is_async=is_async).chat.completions.create

    def request(self, run, messages):
        tools = [{"type": "function", "function": {"name": "add", "parameters": SCHEMA}}]
        return {"model": "m", "messages": messages, "tools": tools, "stream": run.is_streamed}

    def take(self, run, piece, arguments):
        said = piece.choices[0].delta if run.is_streamed else piece.choices[0].message
        run.seen += said.content or ""
        arguments += [call.function.arguments for call in said.tool_calls or ()]

    def exchange(self, arguments, result):
        function = {"name": "add", "arguments": arguments}
        return [
            {"role": "assistant", "tool_calls": [{"id": "call_1", "function": function}]},
            {"role": "tool", "tool_call_id": "call_1", "content": result},
        ]


class OpenAIResponses(_Loop):
    wire = formats.RESPONSES

    def method(self, run, *, is_async):
        return run.openai(is_async=is_async).responses.create

    def request(self, run, messages):
        tools = [{"type": "function", "name": "add", "parameters": SCHEMA}]
        return {"model": "m", "input": messages, "tools": tools, "stream": run.is_streamed}

    def take(self, run, piece, arguments):
        if not run.is_streamed:
            run.seen += piece.output_text
            arguments += [item.arguments for item in piece.output if item.type == "function_call"]
        elif piece.type == "response.output_text.delta":
            run.seen += piece.delta
        elif piece.type == "response.function_call_arguments.delta":
            arguments.append(piece.delta)

    def exchange(self, arguments, result):
        return [
            {"type": "function_call", "call_id": "call_1", "name": "add", "arguments": arguments},
            {"type": "function_call_output", "call_id": "call_1", "output": result},
        ]


class Anthropic(_Loop):
    wire = formats.MESSAGES

    def method(self, run, *, is_async):
        return run.anthropic(is_async=is_async).messages.create

    def request(self, run, messages):
        tools = [{"name": "add", "input_schema": SCHEMA}]
        request = {"model": "m", "max_tokens": 99, "messages": messages, "tools": tools}
        return request | {"stream": run.is_streamed}

    def take(self, run, piece, arguments):
        for part in [getattr(piece, "delta", None)] if run.is_streamed else piece.content:
            run.seen += getattr(part, "text", "")
            if hasattr(part, "partial_json") or hasattr(part, "input"):
                arguments.append(getattr(part, "partial_json", None) or json.dumps(part.input))

    def exchange(self, arguments, result):
        call = {"type": "tool_use", "id": "call_1", "name": "add", "input": json.loads(arguments)}
        answer = {"type": "tool_result", "tool_use_id": "call_1", "content": result}
        return [{"role": "assistant", "content": [call]}, {"role": "user", "content": [answer]}]


class Gemini(_Loop):
    wire = formats.GEMINI

    def method(self, run, *, is_async):
        client = run.genai(is_async=is_async)
        name = "generate_content_stream" if run.is_streamed else "generate_content"
        # The client closes when it is collected.
        return lambda **request: getattr((client.aio if is_async else client).models, name)(
            **request
        )

    def opening(self):
        return [{"role": "user", "parts": [{"text": PROMPT}]}]

    def request(self, run, messages):
        tools = [{"function_declarations": [{"name": "add", "parameters_json_schema": SCHEMA}]}]
        return {"model": "m", "contents": messages, "config": {"tools": tools}}

    def take(self, run, piece, arguments):
        for part in piece.candidates[0].content.parts:
            run.seen += part.text or ""
            if part.function_call:
                arguments.append(json.dumps(part.function_call.args))

    def exchange(self, arguments, result):
        call = {"function_call": {"name": "add", "args": json.loads(arguments)}}
        answer = {"function_response": {"name": "add", "response": {"result": result}}}
        return [{"role": "model", "parts": [call]}, {"role": "user", "parts": [answer]}]


SDKS = (OpenAIChat(), OpenAIResponses(), Anthropic(), Gemini())
