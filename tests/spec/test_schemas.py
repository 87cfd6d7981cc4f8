"""Real capsules and real traffic against the published schemas."""

import json
import sys
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator, ValidationError

from dsh_lifeline.adapters.conformance.programs import BuiltIn
from dsh_lifeline.adapters.conformance.runner import run_vector
from dsh_lifeline.adapters.conformance.suite import load_vectors
from dsh_lifeline.adapters.demo.provider import LoopbackProvider
from dsh_lifeline.adapters.demo.replies import CallTool, HttpError
from support.harness import Stage, entries_of

SCHEMAS = Path(__file__).parents[2] / "docs/spec/schemas"
RECORDS = ("manifest", "failure", "retries", "runtime", "redaction-report")


def closed(schema):
    """Others may add fields, but all that we write must be described."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "properties" in schema else inner


@cache
def validator(name):
    schema = json.loads((SCHEMAS / f"{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(closed(schema))


def validate_capsule(path):
    entries = entries_of(path)
    for name in RECORDS:
        validator(name).validate(json.loads(entries[f"{name}.json"]))


def validate_lines(name, lines):
    messages = [json.loads(line) for line in lines]
    for message in messages:
        validator(name).validate(message)
    return {message["type"] for message in messages}


def test_all_that_we_say_in_the_vectors_follows_the_schemas():
    shapes = {}

    class Watched(BuiltIn):
        def receive(self, deadline):
            if line := super().receive(deadline):
                message = json.loads(line)
                shape = message["type"], message.get("kind"), *map(type, message.values())
                if shapes.setdefault(shape, line) is line and "path" in message:
                    validate_capsule(message["path"])
            return line

    for vector in load_vectors():
        run_vector(vector, Watched, 30)
    described = validator("program-message").schema["oneOf"]
    seen = validate_lines("program-message", shapes.values())
    assert seen == {each["properties"]["type"]["const"] for each in described}


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("host-message", {"type": "ping"}),
        ("host-message", {"type": "configure", "id": 1, "row": "other"}),
        ("program-message", {"type": "resubmit", "request": "a", "retry": "1"}),
        ("failure", {"kind": "odd", "sessionId": "s", "time": 1, "summary": ""}),
        ("redaction-report", {"total": 1, "byRule": {"token": "one"}}),
    ],
)
def test_the_schemas_refuse_what_is_wrong(name, wrong):
    with pytest.raises(ValidationError):
        validator(name).validate(wrong)


@pytest.mark.dsh
def test_what_passes_in_real_dsh_follows_the_schemas(tmp_path):
    told, said = tmp_path / "told", tmp_path / "said"
    with LoopbackProvider() as provider:
        stage = Stage(tmp_path, provider)
        stage.configure(reconnect={"maxDelayMs": 1000})
        tee = 'tee -a "$1" | "$0" -P -m dsh_lifeline serve | tee -a "$2"'
        stage.replace_python("/bin/sh", "-c", tee, sys.executable, str(told), str(said))
        missing_file = CallTool("read", {"file_path": "missing.txt"})
        provider.script += [*[HttpError(503)] * 3, missing_file, HttpError(401, "Bad key")]
        stage.run()

    assert validate_lines("host-message", told.read_bytes().splitlines()) >= {
        *("configure", "request-failed", "request-succeeded", "host-described"),
        *("session-opened", "event", "agent-error"),
    }
    heard = validate_lines("program-message", said.read_bytes().splitlines())
    assert heard >= {"configured", "wait", "resubmit", "give-up"}
    assert "error" not in heard
    assert stage.kinds() == ["tool-error", "turn-error"]
    for capsule in stage.capsules():
        validate_capsule(capsule)
