import json

import pytest

from dsh_lifeline.core.json_codec import TOO_DEEP, dumps, loads
from dsh_lifeline.core.redaction import redact_text


def test_a_lone_surrogate_is_read_and_written_as_valid_json():
    value = loads(rb'{"text": "a\ud83db", "n": 1}')
    assert json.loads(dumps(value)) == {"text": "a?b", "n": 1}


def test_only_the_deep_part_is_cut():
    deep = b"[" * 100_000 + b'"]]"' + b"]" * 100_000
    value = loads(b'{"before": "[[", "deep": ' + deep + b', "after": true}')
    assert (value["before"], value["after"]) == ("[[", True)
    assert TOO_DEEP.encode() in dumps(value)


@pytest.mark.parametrize("content", [b"", b"{", b"[" * 100_000, b'{"a": "\\', b"\xff"])
def test_broken_json_is_a_value_error(content):
    with pytest.raises(ValueError, match=r"line 1"):
        loads(content)


def test_anything_can_be_written():
    cycle = {"big": 2**70, 3: {b"x"}}
    cycle["self"] = cycle
    assert json.loads(dumps(cycle)) == {"big": str(2**70), "3": ["x"], "self": TOO_DEEP}


def test_names_in_bytes_stay_readable_to_the_redactor():
    value = {b"password": b"q7Zk2m", "headers": [(b"x-api-key", bytearray(b"q7Zk2mXw9Lp4"))]}
    assert json.loads(redact_text(dumps(value).decode())) == {
        "password": "[REDACTED-1]",
        "headers": [["x-api-key", "[REDACTED-2]"]],
    }
