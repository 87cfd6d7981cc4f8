"""The real SDKs on our HTTP client, with a manual clock and capsules on fakes."""

import anthropic
import openai

from dsh_lifeline import async_http_client, http_client
from support.embedding import Capsules, Retries

from .agents import KEY

HELLO = [{"role": "user", "content": "Hello"}]


class Stack:
    """`settings` are the `Reconnect`'s."""

    def __init__(self, server, *, streams="live", capsules=None, **settings):
        self.url, self.streams = server.url, streams
        self.packed = Capsules(**capsules or {})
        self.packed.session.close()
        self.retries = Retries(capsules=self.packed.capsules, **settings)
        self.reconnect = self.retries.reconnect
        self.http = http_client(self.reconnect, streams=streams)
        self.openai = openai.OpenAI(base_url=f"{self.url}/v1", api_key=KEY, http_client=self.http)
        self.anthropic = anthropic.Anthropic(base_url=self.url, api_key=KEY, http_client=self.http)

    def async_openai(self):
        http = async_http_client(self.reconnect, streams=self.streams)
        return openai.AsyncOpenAI(base_url=f"{self.url}/v1", api_key=KEY, http_client=http)

    def ask(self, messages=HELLO, **more):
        return self.openai.chat.completions.create(model="m", messages=messages, **more)

    def read(self, messages=HELLO, **more):
        chunks = self.ask(messages, stream=True, **more)
        return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)

    def on_disk(self):
        """The entries of each capsule, with no flush."""
        return [self.packed.entries(path) for path in self.packed.capsules.paths]
