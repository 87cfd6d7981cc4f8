"""The agent of `agents.py` in each framework."""

import asyncio
import os

from . import formats
from .agents import KEY, PROMPT

os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false")


class _AsyncAtHeart:
    """Its synchronous API runs the asynchronous one, so it takes an asynchronous client."""

    takes_async_client = True

    def run(self, run):
        loop = asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        try:
            self.run_on_loop(run)
        finally:
            if run.http:
                loop.run_until_complete(run.http.aclose())
            loop.close()
            asyncio.set_event_loop(None)


class PydanticAI(_AsyncAtHeart):
    wire = formats.CHAT

    def run_on_loop(self, run):
        agent = self._agent(run)
        if run.is_streamed:
            agent.run_sync(PROMPT, event_stream_handler=self._handler(run))
        else:
            run.seen = agent.run_sync(PROMPT).output

    async def run_async(self, run):
        if run.is_streamed:
            await self._agent(run).run(PROMPT, event_stream_handler=self._handler(run))
        else:
            run.seen = (await self._agent(run).run(PROMPT)).output

    def _handler(self, run):
        from pydantic_ai import PartDeltaEvent, PartStartEvent, TextPart, TextPartDelta

        async def show(_, events):
            async for event in events:
                match event:
                    case PartStartEvent(part=TextPart(content=text)):
                        run.seen += text
                    case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                        run.seen += text

        return show

    def _agent(self, run):
        from pydantic_ai import Agent
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        provider = OpenAIProvider(openai_client=run.openai(is_async=True))
        model = OpenAIChatModel("m", provider=provider, **run.model_options)
        return Agent(model, tools=[run.add], **run.agent_options)


class OpenAIAgents(_AsyncAtHeart):
    wire = formats.RESPONSES

    def run_on_loop(self, run):
        from agents import Runner

        if run.is_streamed:  # it has no synchronous stream
            asyncio.get_event_loop().run_until_complete(self.run_async(run))
        else:
            run.seen = Runner.run_sync(self._agent(run), PROMPT, **run.run_options).final_output

    async def run_async(self, run):
        from agents import Runner

        if not run.is_streamed:
            run.seen = (await Runner.run(self._agent(run), PROMPT, **run.run_options)).final_output
            return
        events = Runner.run_streamed(self._agent(run), PROMPT, **run.run_options).stream_events()
        async for event in events:
            if getattr(getattr(event, "data", None), "type", "") == "response.output_text.delta":
                run.seen += event.data.delta

    def _agent(self, run):
        from agents import Agent, OpenAIResponsesModel, function_tool

        model = OpenAIResponsesModel("m", run.openai(is_async=True))
        return Agent(name="a", model=model, tools=[function_tool(run.add)], **run.agent_options)


class LangChainOpenAI:
    wire = formats.CHAT

    def run(self, run):
        agent = self._agent(run, "http_client")
        if not run.is_streamed:
            run.seen = agent.invoke({"messages": PROMPT})["messages"][-1].text
        for message, _ in agent.stream(**self._streaming()) if run.is_streamed else ():
            self._show(run, message)

    async def run_async(self, run):
        agent = self._agent(run, "http_async_client")
        if run.is_streamed:
            async for message, _ in agent.astream(**self._streaming()):
                self._show(run, message)
        else:
            run.seen = (await agent.ainvoke({"messages": PROMPT}))["messages"][-1].text

    def model(self, run, **client):
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(model="m", base_url=f"{run.url}/v1", api_key=KEY, **client, **run.options)

    def _streaming(self):
        return {"input": {"messages": PROMPT}, "stream_mode": "messages"}

    def _show(self, run, message):
        run.seen += message.text if message.type != "tool" else ""

    def _agent(self, run, argument):
        from langchain.agents import create_agent

        model = self.model(run, **{argument: run.http} if run.http else {})
        return create_agent(model, [run.add], **run.agent_options)


class LangChainAnthropic(LangChainOpenAI):
    wire = formats.MESSAGES

    def model(self, run, **client):
        from langchain_anthropic import ChatAnthropic

        return ChatAnthropic(model="m", base_url=run.url, api_key=KEY, **client, **run.options)


FRAMEWORKS = (PydanticAI(), OpenAIAgents(), LangChainOpenAI(), LangChainAnthropic())
