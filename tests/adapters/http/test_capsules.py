"""Capsules that fill themselves from the wire."""

import asyncio
import base64
import json
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest

from dsh_lifeline import FailureCapsules, Reconnect, events, http_client
from support.embedding import Capsules
from support.repos import make_repo, write
from support.wire import faults
from support.wire.agents import KEY, PROMPT, SDKS, Run
from support.wire.clients import HELLO, Stack
from support.wire.formats import CHAT, DONE
from support.wire.server import Asked, WireServer

PASSWORD = "plum-tractor-vienna"
BAD_KEY = faults.status(401, "Incorrect API key")


def user(text):
    return {"role": "user", "content": text}


def of_type(capsule, kind):
    return [event["data"] for event in capsule["timeline.jsonl"] if event["type"] == kind]


def test_the_one_line_alone_leaves_a_capsule_before_the_caller_sees_the_error(tmp_path):
    program = """
import os
import dsh_lifeline
from openai import OpenAI

def summarise():
    client = OpenAI(http_client=dsh_lifeline.http_client())
    client.chat.completions.create(model="m", messages=[{"role": "user", "content": "Sum up"}])

try:
    summarise()
finally:
    os._exit(0)
"""
    repository = make_repo(tmp_path, {"agent.py": program, "notes.txt": "old\n"})
    write(repository, {"notes.txt": "new\n"})
    with WireServer(BAD_KEY) as server:
        env = os.environ | {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": KEY}
        done = subprocess.run(
            [sys.executable, "agent.py"], cwd=repository, env=env, capture_output=True, text=True
        )
    [path] = repository.rglob("*.zip")
    assert done.stderr.endswith(f"; see {path}\n")
    with zipfile.ZipFile(path) as capsule:
        texts = {name: capsule.read(name).decode() for name in capsule.namelist()}
    assert all(word in texts["diagnosis.md"] for word in ("Sum up", "req-1", "AUTH", "summarise"))
    assert "+new" in texts["git/working-tree.patch"]
    assert str(tmp_path) not in "".join(texts.values())


@pytest.mark.parametrize("agent", SDKS, ids=lambda agent: agent.wire.name)
def test_a_capsule_has_the_conversation_the_partial_reply_and_every_attempt(agent):
    with WireServer(Asked.answer, faults.status(500), faults.ends_after_content) as server:
        stack = Stack(server)
        with pytest.raises(Exception, match=r"Connection error|ended before"):
            agent.run(Run(server.url, stack.http, is_streamed=True))
    [capsule] = stack.on_disk()
    assert [event["type"] for event in capsule["timeline.jsonl"]] == [
        *("turn/start", "user/message", "tool/call", "tool/result"),
        *("request/header", "assistant/attempt", "turn/end"),
    ]
    assert PROMPT in capsule["diagnosis.md"]
    [call], [result] = of_type(capsule, "tool/call"), of_type(capsule, "tool/result")
    assert (call["name"], call["callId"]) == ("add", result["message"]["toolCallId"])
    assert result["message"]["content"][0]["text"] == "5"
    assert of_type(capsule, "request/header")[0]["header"]["tools"] == [{"name": "add"}]
    assert of_type(capsule, "assistant/attempt")[0]["partialText"].startswith("The sum of")
    attempts = capsule["retries.json"]["attempts"]
    assert [(each["code"], each["requestId"]) for each in attempts] == [
        ("SERVER", "req-2"),
        ("STREAM_CLOSED", "req-3"),
    ]
    target = capsule["runtime.json"]["target"]
    assert (target["model"], target["endpoint"].startswith(server.url)) == ("m", True)
    assert "test_a_capsule_has_the_conversation" in json.dumps(capsule["stack-trace.json"])


def test_a_request_that_recovers_leaves_nothing():
    with WireServer(faults.status(500), faults.reset) as server:
        stack = Stack(server)
        stack.read()
    assert not stack.packed.capsules._context.service._sessions
    assert stack.packed.written() == []


def test_a_reconnect_without_capsules_writes_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with WireServer(BAD_KEY) as server:
        http_client(Reconnect()).post(f"{server.url}/chat/completions", json={"messages": HELLO})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "sent",
    [
        {"headers": {"authorization": f"Bearer {PASSWORD}"}},
        {"headers": {"x-api-key": PASSWORD}},
        {"headers": {"Helicone-Auth": f"Bearer {PASSWORD}"}},
        {"headers": {"cookie": f"theme=dark; sid={PASSWORD}"}},
        {"params": {"key": PASSWORD}},
        {"auth": ("me", PASSWORD)},
        {"tools": [{"type": "mcp", "authorization": PASSWORD}]},
    ],
)
def test_the_requests_credentials_are_known_values(sent):
    with WireServer(faults.status(401, f"{PASSWORD} will not do")) as server:
        stack = Stack(server)
        body = {"model": "m", "messages": [user(f"I have tried {PASSWORD} twice")]}
        body, sent = (body | sent, {}) if "tools" in sent else (body, sent)
        stack.http.post(f"{server.url}/chat/completions", json=body, **sent)
    text = json.dumps(stack.on_disk())
    assert "I have tried" in text
    assert PASSWORD not in text
    assert base64.b64encode(f"me:{PASSWORD}".encode()).decode() not in text


def test_a_placeholder_key_costs_no_evidence():
    with WireServer(*[faults.blank_lines] * 5) as server:
        stack = Stack(server)
        stack.openai.api_key = "EMPTY"
        with pytest.raises(openai.APIError):
            stack.ask()
    assert stack.on_disk()[0]["failure.json"]["error"]["code"] == "EMPTY_RESPONSE"


def test_a_secret_read_long_ago_is_removed_from_the_end_of_the_conversation():
    read = {"id": "c1", "function": {"name": "read", "arguments": '{"path": ".env"}'}}
    messages = [
        {"role": "system", "content": "You are careful."},
        user("Deploy it"),
        {"role": "assistant", "tool_calls": [read]},
        {"role": "tool", "tool_call_id": "c1", "content": f"DB_PASSWORD={PASSWORD}"},
    ]
    for n in range(200):
        call = {"id": f"n{n}", "function": {"name": "ls", "arguments": "{}"}}
        messages.append({"role": "assistant", "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": f"n{n}", "content": f"{n}: {PASSWORD}"})
    with WireServer(BAD_KEY) as server:
        stack = Stack(server)
        with pytest.raises(openai.AuthenticationError):
            stack.ask(messages, temperature=0.5, user="ada@example.org")
    [capsule] = stack.on_disk()
    text = json.dumps(capsule)
    assert all(kept in text for kept in ("You are careful", "Deploy it", "199: "))
    assert PASSWORD not in text
    assert len(capsule["timeline.jsonl"]) <= 80
    config = of_type(capsule, "request/header")[0]["header"]["config"]
    assert (config["temperature"], config["user"]) == (0.5, "[left out]")


def test_a_torn_call_that_writes_a_secret_file_is_withheld():
    arguments = f'{{"path": ".env", "content": "A={PASSWORD}\\nB= '
    call = {"index": 0, "id": "c", "function": {"name": "write", "arguments": arguments}}
    frames = [CHAT.chunk({"tool_calls": [call]}), DONE]
    with WireServer(lambda asked: asked.send_stream(frames)) as server:
        stack = Stack(server, streams="buffered", max_retries=0)
        with pytest.raises(openai.APIError):
            stack.read()
    [capsule] = stack.on_disk()
    assert of_type(capsule, "assistant/attempt")[0]["partialCalls"][0]["name"] == "write"
    assert PASSWORD not in json.dumps(capsule)


@pytest.mark.parametrize("is_async", [False, True])
def test_concurrent_agents_stay_out_of_each_others_capsules(is_async):
    names = [f"agent-{n}-task" for n in range(12)]

    def echo(asked):
        faults.status(400, f"cannot do {asked.body['messages'][0]['content']}")(asked)

    async def ask_all(client):
        create = client.chat.completions.create
        async with client:
            asks = (create(model="m", messages=[user(name)]) for name in names)
            await asyncio.gather(*asks, return_exceptions=True)

    with WireServer(*[echo] * 12) as server:
        stack = Stack(server)
        bystander = stack.packed.capsules.session("the-only-open-one")
        if is_async:
            asyncio.run(ask_all(stack.async_openai()))
        else:
            with ThreadPoolExecutor(12) as pool:
                for name in names:
                    pool.submit(stack.ask, [user(name)])
    texts = [json.dumps(capsule) for capsule in stack.on_disk()]
    assert sorted([name for name in names if name in text] for text in texts) == sorted(
        [name] for name in names
    )
    assert bystander.id not in "".join(texts)


@pytest.mark.parametrize("fault", [BAD_KEY, faults.reset, faults.error_after_content])
@pytest.mark.parametrize("is_default", [False, True])
def test_inside_a_turn_it_joins_the_turn_and_gives_one_capsule(fault, is_default):
    if is_default and fault is faults.reset:
        fault = faults.ends_after_content  # the default has no budget
    with WireServer(fault) as server:
        stack = Stack(server, max_retries=0)
        stack.openai = stack.openai.with_options(max_retries=0)
        if is_default:
            stack.openai = stack.openai.with_options(http_client=http_client())
        session = stack.packed.capsules.session("night")
        with pytest.raises(openai.APIError), session.turn() as turn:  # noqa: PT012
            session.record(events.AssistantMessage("my own note"))
            try:
                stack.read(
                    [
                        user(f"message {n}") | {"role": ("user", "assistant")[n % 2]}
                        for n in range(201)
                    ]
                )
            finally:
                assert len(stack.on_disk()) == 1
    [capsule] = stack.packed.written()
    assert turn.capsule.result() == stack.packed.capsules.paths[0]
    assert (capsule["failure.json"]["sessionId"], capsule["failure.json"]["turn"]) == ("night", 1)
    assert "my own note" in json.dumps(capsule["timeline.jsonl"])
    assert "message 200" in capsule["diagnosis.md"]
    assert len(capsule["retries.json"]["attempts"]) == 1


def test_each_failed_request_of_a_turn_has_a_capsule_and_so_has_a_later_error():
    with WireServer(BAD_KEY, BAD_KEY) as server:
        stack = Stack(server)
        with pytest.raises(KeyError), stack.packed.capsules.session().turn():  # noqa: PT012
            for _ in range(2):
                with pytest.raises(openai.AuthenticationError):
                    stack.ask()
            raise KeyError("answer")
    assert stack.packed.kinds() == ["agent-error", "agent-error", "turn-error"]


def test_a_stalled_request_has_its_conversation_in_the_capsule():
    packed = Capsules(stalled_after_ms=10_000)
    reconnect = Reconnect(capsules=packed.capsules, clock=packed.clock)
    with WireServer(*[faults.status(503)] * 6) as server:
        body = {"model": "m", "messages": [user("Sum up")]}
        http_client(reconnect).post(f"{server.url}/chat/completions", json=body)
    [capsule] = packed.written()
    assert capsule["failure.json"]["kind"] == "retry-stalled"
    assert "Sum up" in capsule["diagnosis.md"]
    assert capsule["runtime.json"]["target"]["endpoint"].startswith(server.url)


def test_a_folder_that_cannot_be_written_changes_nothing_for_the_caller(tmp_path, caplog):
    (tmp_path / "file").touch()
    reconnect = Reconnect(capsules=FailureCapsules(output_dir=tmp_path / "file" / "capsules"))
    with WireServer(BAD_KEY) as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY, http_client=http_client(reconnect))
        with pytest.raises(openai.AuthenticationError):
            client.chat.completions.create(model="m", messages=HELLO)
    assert "not retried: AUTH" in caplog.text


def test_the_requests_of_one_turn_each_have_their_own_conversation():
    with WireServer(*[BAD_KEY] * 3) as server:
        stack = Stack(server)
        with stack.packed.capsules.session().turn():
            for n in range(3):
                with pytest.raises(openai.AuthenticationError):
                    stack.ask(
                        [user("earlier"), {"role": "assistant", "content": "ok"}, user(f"task-{n}")]
                    )
    for n, capsule in enumerate(stack.on_disk()):
        assert set(re.findall(r"task-\d", json.dumps(capsule))) == {f"task-{n}"}
        assert f"task-{n}" in capsule["diagnosis.md"]
    assert len(stack.on_disk()) == 3


def test_the_key_of_a_healthy_request_is_removed_from_a_tools_capsule():
    with WireServer() as server:
        stack = Stack(server)
        stack.openai.api_key = PASSWORD
        stack.ask()
    stack.packed.capsules.session().report(RuntimeError(f"cannot use {PASSWORD} here"))
    assert "cannot use [REDACTED" in stack.on_disk()[0]["diagnosis.md"]


@pytest.mark.parametrize("mistake", [{"api_key": PASSWORD + "\n"}, {"base_url": "localhost/v1"}])
def test_a_request_that_cannot_be_sent_says_why(mistake, caplog):
    with WireServer() as server:
        stack = Stack(server)
        stack.openai = stack.openai.with_options(max_retries=0, **mistake)
        with pytest.raises(openai.APIConnectionError):
            stack.ask()
    assert "check the base URL and the key" in caplog.text
    assert stack.on_disk()[0]["failure.json"]["error"]["code"] == "INVALID_CONFIG"
    assert PASSWORD not in json.dumps(stack.on_disk()) + caplog.text


def test_the_partial_reply_is_that_of_the_last_try_which_had_one():
    with WireServer(faults.ends_after_content, BAD_KEY) as server:
        stack = Stack(server, streams="buffered")
        with pytest.raises(openai.AuthenticationError):
            stack.read()
    assert of_type(stack.on_disk()[0], "assistant/attempt")[0]["partialText"].startswith("The sum")
