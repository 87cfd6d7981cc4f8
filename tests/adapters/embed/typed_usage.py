"""Checked by mypy and never run. Each `type: ignore` is a misuse that it has to catch."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import assert_type

from dsh_lifeline import (
    Failure,
    FailureCapsules,
    Plugin,
    Reconnect,
    Session,
    classify,
    events,
)
from dsh_lifeline.adapters.testing import (
    FakeGit,
    ManualClock,
    MemoryFileSystem,
    ScriptedEventSource,
)


def listener(event: events.RetryEvent) -> None:
    if isinstance(event, events.RetryScheduled):
        assert_type(event.failure, Failure)


capsules = FailureCapsules(
    output_dir=Path("out"),
    plugins=["a", Plugin("b", "b")],
    on_capsule=lambda capsule: assert_type(capsule.path, Path),
    clock=ManualClock(),
    files=MemoryFileSystem(),
    git=FakeGit(),
)
capsules.consume(ScriptedEventSource().session("a"))
reconnect = Reconnect(max_retries=None, on_event=listener, classifier=classify, capsules=capsules)
Reconnect(max_delay=5)  # type: ignore[call-arg]
reconnect.configure(retry_quota="yes")  # type: ignore[arg-type]
FailureCapsules(max_events="80")  # type: ignore[arg-type]


class Agent:
    @reconnect
    def ask(self, prompt: str, *, tokens: int = 1) -> str:
        return prompt * tokens

    @reconnect.route("other")
    async def count(self) -> int:
        return 1

    @reconnect
    def stream(self) -> Iterator[str]:
        yield ""

    @reconnect
    async def stream_async(self) -> AsyncIterator[bytes]:
        yield b""


async def use(agent: Agent) -> None:
    assert_type(agent.ask("hi", tokens=2), str)
    agent.ask(1)  # type: ignore[arg-type]
    assert_type(await agent.count(), int)
    assert_type(next(agent.stream()), str)
    assert_type(await anext(agent.stream_async()), bytes)
    for attempt in reconnect:
        with attempt:
            assert_type(attempt.number, int)
    async for attempt in reconnect.route(("provider", "model")):
        with attempt:
            pass
    async with capsules, capsules.session() as session, session.turn() as turn:
        assert_type(session, Session)
        session.record(events.UserMessage("hi"))
        session.record({"type": "note"})
        session.record("note")  # type: ignore[arg-type]
    assert_type(await turn.capsule, Path | None)
    assert_type(session.report(ValueError()).result(), Path | None)


def a_tool_call_swallows_nothing(session: Session) -> int:
    with session.tool_call("add"):
        return 1
