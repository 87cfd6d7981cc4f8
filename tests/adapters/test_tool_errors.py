"""The tool errors that each framework swallows, with the real frameworks."""

import asyncio
import json

import pytest

from support.embedding import Capsules
from support.wire.agents import PROMPT, Run
from support.wire.formats import Calls
from support.wire.framework_agents import LangChainOpenAI, OpenAIAgents, PydanticAI
from support.wire.server import ANSWER, Asked, WireServer

pytestmark = pytest.mark.frameworks


class FailingRun(Run):
    error = None

    def add(self, a: int, b: int) -> int:
        """Add two numbers."""
        raise self.error


def with_pydantic_ai(run, capsules):
    from pydantic_ai import ModelRetry

    from dsh_lifeline.adapters.frameworks.pydantic_ai import ToolErrorCapsules

    run.agent_options["capabilities"] = [ToolErrorCapsules(capsules)]
    run.error = ModelRetry("the adder is jammed")
    return PydanticAI()


def with_openai_agents(run, capsules):
    from agents import RunConfig

    from dsh_lifeline.adapters.frameworks.openai_agents import ToolErrorCapsules

    errors = ToolErrorCapsules(capsules)
    run.run_options = {"hooks": errors, "run_config": RunConfig(tool_error_formatter=errors)}
    run.error = OverflowError("the adder is jammed")
    return OpenAIAgents()


def with_langchain(run, capsules):
    from langchain.agents.middleware import ToolRetryMiddleware

    from dsh_lifeline.adapters.frameworks.langchain import ToolErrorCapsules

    swallowing = ToolRetryMiddleware(max_retries=0, on_failure="continue")
    run.agent_options["middleware"] = [swallowing, ToolErrorCapsules(capsules)]
    run.error = OverflowError("the adder is jammed")
    return LangChainOpenAI()


SETUPS = [with_pydantic_ai, with_openai_agents, with_langchain]


def play(agent, run, is_async):
    return asyncio.run(agent.run_async(run)) if is_async else agent.run(run)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("setup", SETUPS)
def test_a_swallowed_error_is_packed_and_the_run_goes_on(setup, is_async):
    packed = Capsules()
    with WireServer() as server:
        run = FailingRun(server.url)
        play(setup(run, packed.capsules), run, is_async)
    [path] = packed.capsules.paths
    capsule = packed.entries(path)
    assert run.seen == ANSWER
    assert capsule["failure.json"]["kind"] == "tool-error"
    assert all(text in capsule["diagnosis.md"] for text in (PROMPT, "add", "the adder is jammed"))
    assert "FailingRun.add" in json.dumps(capsule["stack-trace.json"])
    assert [event["type"] for event in capsule["timeline.jsonl"]].count("tool/call") == 1


@pytest.mark.parametrize("setup", SETUPS)
def test_a_tool_that_succeeds_leaves_no_capsule(setup):
    packed = Capsules()
    with WireServer() as server:
        run = FailingRun(server.url)
        agent = setup(run, packed.capsules)
        run = Run(server.url, agent_options=run.agent_options, run_options=run.run_options)
        agent.run(run)
    assert (run.tool_runs, packed.written()) == ([(2, 3)], [])


@pytest.mark.parametrize("setup", [with_pydantic_ai, with_langchain])
def test_an_error_that_ends_the_run_has_one_capsule_in_the_hosts_turn(setup):
    packed = Capsules()

    async def in_a_turn(agent, run):
        async with packed.session.turn():
            await agent.run_async(run)

    with WireServer() as server:
        run = FailingRun(server.url)
        agent, run.error = setup(run, None), OverflowError("too large")
        if setup is with_langchain:
            del run.agent_options["middleware"][0]
        with pytest.raises(OverflowError):
            asyncio.run(in_a_turn(agent, run))
    [capsule] = packed.written()
    assert (capsule["failure.json"]["kind"], capsule["failure.json"]["sessionId"]) == (
        "tool-error",
        "s",
    )


def test_langchain_results_that_are_marked_as_errors_are_packed():
    packed = Capsules()
    with WireServer() as server:
        run = FailingRun(server.url)
        agent = with_langchain(run, packed.capsules)
        run.agent_options["middleware"].reverse()
        agent.run(run)
    assert "the adder is jammed" in packed.written()[0]["failure.json"]["summary"]


@pytest.mark.parametrize("setup", SETUPS)
def test_the_runs_earlier_calls_are_in_the_capsule(setup):
    class SecondFails(FailingRun):
        def add(self, a: int, b: int) -> int:
            """Add two numbers."""
            if a > 2:
                raise self.error
            return 987654

    def calls_again(asked):
        whole = json.dumps(asked.wire.whole(Calls("add", {"a": 7, "b": 8})))
        asked.reply(200, whole.replace("call_1", "call_2").replace("item_1", "item_2").encode())

    packed = Capsules()
    with WireServer(Asked.answer, calls_again) as server:
        run = SecondFails(server.url)
        setup(run, packed.capsules).run(run)
    assert "987654" in json.dumps(packed.written()[0]["timeline.jsonl"])
