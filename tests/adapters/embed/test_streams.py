"""Decorated generators, after their first item."""

import asyncio

import pytest

from dsh_lifeline import ModelFailure
from support.embedding import Model, Retries, outage


def talk(model, log):
    try:
        heard = yield model.ask()
        while heard != "fail":
            try:
                heard = yield heard
            except KeyError:
                heard = "caught"
        raise ModelFailure("STREAM_CLOSED")
    finally:
        log.append("closed")


async def async_talk(model, log):
    stream = talk(model, log)
    try:
        item = next(stream)
        while True:
            try:
                item = stream.send((yield item))
            except KeyError as error:
                item = stream.throw(error)
    finally:
        stream.close()


class Blocking:
    """An async generator behind the methods of a plain one."""

    def __init__(self, stream, runner):
        async def awaited(step):
            return await step

        self.send = lambda value: runner.run(awaited(stream.asend(value)))
        self.throw = lambda error: runner.run(awaited(stream.athrow(error)))
        self.close = lambda: runner.run(awaited(stream.aclose()))


@pytest.fixture
def rig():
    return Retries()


@pytest.fixture(params=["sync", "async"])
def started(request, rig):
    """A stream that has failed once and then delivered its first item."""
    model, log = Model(*outage()), []
    with asyncio.Runner() as runner:
        if request.param == "sync":
            stream = rig.reconnect(talk)(model, log)
        else:
            stream = Blocking(rig.reconnect(async_talk)(model, log), runner)
        assert stream.send(None) == "answer"
        log.clear()
        yield stream, model, log


def test_the_first_item_is_the_recovery(started, rig):
    assert rig.story == ["Scheduled", "Started", "Recovered"]
    assert rig.is_at_rest()


def test_send_throw_and_close_reach_the_generator(started):
    stream, _, log = started
    assert (stream.send("echo"), stream.throw(KeyError()), log) == ("echo", "caught", [])
    stream.close()
    assert log == ["closed"]


def test_a_failure_after_output_is_raised_and_says_why(started, rig):
    stream, model, _ = started
    with pytest.raises(ModelFailure, match="STREAM_CLOSED came after output was delivered"):
        stream.send("fail")
    assert (model.calls, rig.story[-1]) == (2, "Abandoned")


def test_what_the_consumer_throws_in_is_not_the_models_failure(started):
    with pytest.raises(ModelFailure) as raised:
        started[0].throw(ModelFailure("SERVER"))
    assert not hasattr(raised.value, "__notes__")


@pytest.mark.parametrize("items", [[], [1, 2]])
def test_the_return_value_is_kept(rig, items):
    @rig.reconnect
    def stream():
        yield from items
        return "usage"

    def consumer():
        yield (yield from stream())

    assert list(consumer()) == [*items, "usage"]


def test_a_block_around_a_decorated_stream_may_start_over(rig):
    model = Model(*outage())

    @rig.reconnect
    def stream():
        yield "the "
        yield model.ask()

    for attempt in rig.reconnect:
        with attempt:
            text = "".join(stream())
    assert (text, attempt.number) == ("the answer", 2)


def test_closing_a_generator_inside_an_attempt_ends_the_request(rig):
    def stream(model):
        for attempt in rig.reconnect:
            with attempt:
                yield model.ask()

    pieces = stream(Model(*outage()))
    next(pieces)
    pieces.close()
    assert rig.story[-1] == "Abandoned"
    assert rig.is_at_rest()
