"""The HTTP client against the bare SDK, with a provider on loopback in another process."""

import asyncio
import functools
import multiprocessing
import os
import time

import anthropic
import openai
from measure import interleaved, report

from dsh_lifeline import async_http_client, http_client
from support.wire.formats import Says
from support.wire.server import Asked, WireServer

CHUNKS = 10_000


@functools.cache
def long_stream(wire):
    frames = [*wire.stream(Says("word " * CHUNKS)).frames, b""]
    return b"".join(b"%x\r\n%b\r\n" % (len(each), each) for each in frames)


def serve(urls):
    def answer(asked):
        if asked.body["model"] != "long":
            return Asked.answer(asked)
        asked.send_stream([], end=False)
        asked.close_connection = False
        return asked.wfile.write(long_stream(asked.wire))

    with WireServer() as server:
        server.step_for = lambda asked: answer
        urls.put(server.url)
        time.sleep(3600)


def conversation(size):
    """New words each time, in messages of up to 5 KB."""
    count = max(size // 5000, 1)
    return [{"role": "user", "content": os.urandom(size // count // 2).hex()} for _ in range(count)]


def sync_actions(create):
    def first_token(messages):
        with create(model="m", messages=messages, stream=True) as stream:
            next(chunk for chunk in stream if "The" in repr(chunk))
            stopped = time.perf_counter()
            list(stream)
        return time.perf_counter() - stopped

    return {
        "a call": lambda messages: create(model="m", messages=messages) and 0,
        "the first token": first_token,
        "10,000 chunks": lambda messages: sum(
            0 for _ in create(model="long", messages=messages, stream=True)
        ),
    }


def async_actions(create, loop):
    async def read(messages):
        async for _ in await create(model="long", messages=messages, stream=True):
            pass

    run = loop.run_until_complete
    return {
        "a call": lambda messages: run(create(model="m", messages=messages)) and 0,
        "10,000 chunks": lambda messages: run(read(messages)) or 0,
    }


def compare(label, bare, ours, names=None):
    for name in names or bare:
        for size in (200, 1_000_000):
            excluded, is_long = [0.0], "chunks" in name
            rounds = 7 if is_long else 300 if size < 1000 else 60
            fresh = [conversation(size) for _ in range(2 * rounds + 2)]

            def timed(action, excluded=excluded, fresh=fresh):
                excluded[0] += action(fresh.pop())

            theirs, our = interleaved(
                functools.partial(timed, bare[name]),
                functools.partial(timed, ours[name]),
                rounds=rounds,
                clock=lambda excluded=excluded: time.perf_counter() - excluded[0],
            )
            detail = f"{our * 1000:.2f} ms against {theirs * 1000:.2f}"
            title = f"{label}, {name}, {'1 MB' if size > 1000 else 'short'}"
            report(title, our / theirs, at_most=1.2 if is_long else 1.1, detail=detail)


def main():
    urls = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(urls,), daemon=True).start()
    address = {"base_url": urls.get(), "api_key": "unused"}

    def chat(http):
        return sync_actions(openai.OpenAI(http_client=http, **address).chat.completions.create)

    def messages(http):
        create = anthropic.Anthropic(http_client=http, **address).messages.create
        return sync_actions(functools.partial(create, max_tokens=9))

    def async_chat(http, loop=asyncio.new_event_loop()):  # noqa: B008
        client = openai.AsyncOpenAI(http_client=http, **address)
        return async_actions(client.chat.completions.create, loop)

    compare("openai", chat(None), chat(http_client()))
    compare(
        "openai, buffered", chat(None), chat(http_client(streams="buffered")), ["10,000 chunks"]
    )
    compare("openai, async", async_chat(None), async_chat(async_http_client()))
    compare("anthropic", messages(None), messages(http_client()))


if __name__ == "__main__":
    main()
