"""A small agent on the openai client that outlasts outages and leaves a capsule for each failure.

    OPENAI_API_KEY=... python agent_loop.py MODEL "What does README.md say?"

Set OPENAI_BASE_URL for another provider. The model can read any file below the current folder.
"""

import json
import sys
from pathlib import Path

from openai import OpenAI

from dsh_lifeline import FailureCapsules, ModelFailure, Reconnect, events

MAX_STEPS = 20
READ_FILE = {
    "name": "read_file",
    "description": "Read a text file of the project.",
    "parameters": {"type": "object", "properties": {"path": {"type": "string"}}},
}


def read_file(path):
    file = Path(path).resolve()
    if not file.is_relative_to(Path.cwd().resolve()):
        raise PermissionError(f"{path} is outside the project")
    return file.read_text()


def run_tool(session, function):
    """A tool's failure gets its capsule, and then goes back to the model as text."""
    try:
        with session.tool_call(function.name, function.arguments) as call:
            call.result = read_file(**json.loads(function.arguments))
    except Exception as error:
        return f"Error: {error}"
    return call.result


def run_turn(session, ask, prompt):
    messages = [{"role": "user", "content": prompt}]
    with session.turn():
        session.record(events.UserMessage(prompt))
        for _ in range(MAX_STEPS):
            reply = ask(messages)
            session.record(events.AssistantMessage(reply.content or ""))
            if not reply.tool_calls:
                return reply.content
            messages.append(reply)
            for call in reply.tool_calls:
                result = run_tool(session, call.function)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        raise RuntimeError(f"no answer after {MAX_STEPS} steps")


def main(model, prompt):
    with (
        OpenAI(max_retries=0) as client,  # its own retries would multiply with ours
        FailureCapsules(on_capsule=lambda done: print(done.path, file=sys.stderr)) as capsules,
        Reconnect(capsules=capsules) as reconnect,
    ):

        @reconnect
        def ask(messages):
            tools = [{"type": "function", "function": READ_FILE}]
            completion = client.chat.completions.create(model=model, messages=messages, tools=tools)
            reply = completion.choices[0].message
            if not reply.content and not reply.tool_calls:
                raise ModelFailure("EMPTY_RESPONSE")
            return reply

        print(run_turn(capsules.session(), ask, prompt))


if __name__ == "__main__":
    main(*sys.argv[1:])
