"""One way to call each real client, with its own retries off.

`pieces` and `async_pieces` yield the text of a reply: once, or as it streams. Each client is
imported on first use, so a test pays only for the one it calls.
"""

import asyncio
import contextlib
import functools
import os
import ssl

from attrs import frozen

_KEY = "dummy"
_MESSAGES = [{"role": "user", "content": "hi"}]


@functools.cache
def _tls():
    """Loading the system's certificates for each client would take longer than the test."""
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _http_options():
    return {"verify": _tls(), "trust_env": False}


class _OpenAI:
    def open(self, url, timeout, is_async):
        import openai

        client = openai.AsyncOpenAI if is_async else openai.OpenAI
        http = openai.DefaultAsyncHttpxClient if is_async else openai.DefaultHttpxClient
        return _without_retries(client, http, url, timeout)

    def send(self, client, stream):
        return client.chat.completions.create(model="m", messages=_MESSAGES, stream=stream)

    def text(self, reply, stream):
        choice = reply.choices[0]
        return (choice.delta if stream else choice.message).content


class _Anthropic:
    def open(self, url, timeout, is_async):
        import anthropic

        client = anthropic.AsyncAnthropic if is_async else anthropic.Anthropic
        http = anthropic.DefaultAsyncHttpxClient if is_async else anthropic.DefaultHttpxClient
        return _without_retries(client, http, url, timeout)

    def send(self, client, stream):
        return client.messages.create(model="m", max_tokens=9, messages=_MESSAGES, stream=stream)

    def text(self, reply, stream):
        if stream:
            return reply.delta.text if reply.type == "content_block_delta" else None
        return reply.content[0].text


def _without_retries(client, http, url, timeout):
    return client(
        base_url=url,
        api_key=_KEY,
        timeout=timeout,
        max_retries=0,
        http_client=http(**_http_options()),
    )


class _Gemini:
    def open(self, url, timeout, is_async):
        import httpx2
        from google import genai

        options = {
            "base_url": url,
            "timeout": int(timeout * 1000),
            "client_args": _http_options(),
            "async_client_args": {**_http_options(), "ssl": _tls()},
            # Left to choose aiohttp, it sleeps and retries once after a reset, whatever it is told.
            "httpx_async_client": httpx2.AsyncClient(**_http_options()),
        }
        # `Client` closes its connections when collected, so it has to outlive its `aio`.
        owner = genai.Client(api_key=_KEY, vertexai=False, http_options=options)
        if is_async:
            owner.aio.owner = owner
        return owner.aio if is_async else owner

    def send(self, client, stream):
        method = client.models.generate_content_stream if stream else client.models.generate_content
        return method(model="m", contents="hi")

    def text(self, reply, stream):
        return reply.text


def offline_litellm():
    """The litellm module, kept from fetching its tables from the internet."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    import litellm

    litellm.suppress_debug_info = True
    return litellm


@frozen
class _LiteLLM(_OpenAI):
    route: str

    def open(self, url, timeout, is_async):
        litellm = offline_litellm()
        call = litellm.acompletion if is_async else litellm.completion
        options = {"api_base": url, "api_key": _KEY, "timeout": timeout, "max_retries": 0}
        return contextlib.nullcontext(functools.partial(call, **options))

    def send(self, client, stream):
        return client(model=f"{self.route}/m", messages=_MESSAGES, stream=stream)


_LIBRARIES = {
    "openai": _OpenAI(),
    "anthropic": _Anthropic(),
    "gemini": _Gemini(),
    "litellm-openai": _LiteLLM("openai"),
    "litellm-anthropic": _LiteLLM("anthropic"),
    "litellm-gemini": _LiteLLM("gemini"),
}


@frozen
class Client:
    library: str
    stream: bool
    is_async: bool

    def __str__(self):
        how = "async" if self.is_async else "sync"
        return f"{self.library}-{how}-{'stream' if self.stream else 'whole'}"

    def pieces(self, url, timeout=10):
        library = _LIBRARIES[self.library]
        with library.open(url, timeout, is_async=False) as client:
            reply = library.send(client, self.stream)
            for part in reply if self.stream else [reply]:
                if text := library.text(part, self.stream):
                    yield text

    async def async_pieces(self, url, timeout=10):
        library = _LIBRARIES[self.library]
        async with library.open(url, timeout, is_async=True) as client:
            reply = await library.send(client, self.stream)
            if not self.stream:
                yield library.text(reply, False)
                return
            async for part in reply:
                if text := library.text(part, True):
                    yield text

    def ask(self, url, timeout=10):
        return "".join(self.pieces(url, timeout))

    async def ask_async(self, url, timeout=10):
        return "".join([text async for text in self.async_pieces(url, timeout)])

    def run(self, url, timeout=10):
        """The whole reply, through the sync or the async client as `is_async` says."""
        if self.is_async:
            return asyncio.run(self.ask_async(url, timeout))
        return self.ask(url, timeout)


_ALL = [
    Client(library, stream, is_async)
    for library in _LIBRARIES
    for stream in (False, True)
    for is_async in (False, True)
]
CLIENTS = [client for client in _ALL if not client.library.startswith("litellm")]
LITELLM_CLIENTS = [client for client in _ALL if client not in CLIENTS]
