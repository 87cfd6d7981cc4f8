"""A cancelled wait for a capsule costs the host neither its exception nor the cancellation."""

import asyncio

import pytest

from support.embedding import Capsules, HeldGit, settle


async def failing_call(session):
    async with session.tool_call("edit"):
        raise KeyError


def run_while_git_hangs(main):
    git = HeldGit()
    rig = Capsules(git=git)
    try:
        return asyncio.run(main(rig.session))
    finally:
        git.go_on.set()
        assert set(rig.kinds()) == {"tool-error"}


def test_a_task_group_gets_every_error_though_it_cancels_the_waits():
    async def fail_later():
        await settle()
        raise OSError

    async def main(session):
        async with asyncio.TaskGroup() as group:
            for work in (failing_call(session), failing_call(session), fail_later()):
                group.create_task(work)

    with pytest.raises(ExceptionGroup) as raised:
        run_while_git_hangs(main)
    assert [type(each) for each in raised.value.exceptions] == [OSError, KeyError, KeyError]


def test_a_timeout_during_the_wait_neither_replaces_the_error_nor_strikes_later():
    async def main(session):
        with pytest.raises(KeyError):
            async with asyncio.timeout(0.01):
                await failing_call(session)
        await settle()
        return asyncio.current_task().cancelling()

    assert run_while_git_hangs(main) == 0


def test_a_cancellation_during_the_wait_arrives_at_the_next_await():
    async def main(session):
        with pytest.raises(TimeoutError):  # noqa: PT012
            async with asyncio.timeout(0.01):
                with pytest.raises(KeyError):
                    await failing_call(session)
                await asyncio.Event().wait()

    run_while_git_hangs(main)


def test_so_does_one_that_was_pending_as_the_wait_began():
    async def main(session):
        asyncio.current_task().cancel()
        with pytest.raises(KeyError):
            await failing_call(session)
        await settle()

    with pytest.raises(asyncio.CancelledError):
        run_while_git_hangs(main)
