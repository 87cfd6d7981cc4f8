import pytest

from dsh_lifeline.core.capsule.triggers import event_trigger
from dsh_lifeline.core.settings import CapsuleSettings


def text(words):
    return [{"type": "text", "text": words}]


def result(words="boom", *, failed=True, code="E1", old_format=False, **envelope):
    message = {"content": text(words), "isError": failed}
    if old_format:
        message = {"content": [{"type": "tool-result", "toolCallId": "c", **message}]}
    data = {"turn": 2, "step": 3, "message": message}
    if failed:
        data["error"] = {"name": "ToolError", "code": code}
    return {"type": "tool/result", "seq": 9, "time": 5, "data": data, **envelope}


def turn_end(kind):
    return {"type": "turn/end", "seq": 9, "time": 5, "data": {"turn": 2, "reason": {"kind": kind}}}


def trigger_of(event, **settings):
    return event_trigger("s", event, CapsuleSettings(**settings), now_ms=77)


@pytest.mark.parametrize("old_format", [False, True])
def test_a_tool_error_in_each_log_format(old_format):
    trigger = trigger_of(result("boom\nmore", old_format=old_format))
    assert (trigger.kind, trigger.time, trigger.turn, trigger.step) == ("tool-error", 5, 2, 3)
    assert (trigger.event_seq, trigger.summary) == (9, "Tool failed (E1): boom")
    assert trigger.error.message == "boom\nmore"
    assert trigger_of(result(failed=False, old_format=old_format)) is None


@pytest.mark.parametrize(
    ("event", "settings", "kind"),
    [
        (result(), {"trigger_on_tool_error": False}, None),
        (result(), {"ignore_tool_error_codes": ["E1"]}, None),
        (result(), {"ignore_tool_error_codes": ["E2"]}, "tool-error"),
        (result(surfaceOp="append"), {}, "tool-error"),
        (result(surfaceOp={"op": "replace", "start": 1}), {}, None),
        (result(code="TOOL_OUTCOME_UNKNOWN"), {}, None),
        (result(code="ABORTED"), {}, None),
        (result(code="ABORTED_BEFORE_DISPATCH"), {"trigger_on_aborted": True}, None),
        (result("x\n[exit code: 2]", failed=False), {}, None),
        (result("x\n[exit code: 2]", failed=False), {"trigger_on_shell_exit": True}, "tool-error"),
        (result("[exit code: 2]\nquoted", failed=False), {"trigger_on_shell_exit": True}, None),
        (turn_end("completed"), {}, None),
        (turn_end("max-tokens"), {}, None),
        (turn_end("error"), {}, "turn-error"),
        (turn_end("blocked"), {}, "turn-blocked"),
        (turn_end("interrupted"), {}, "turn-interrupted"),
        (turn_end("error"), {"trigger_on_turn_failure": False}, None),
        (turn_end("aborted"), {}, None),
        (
            turn_end("aborted"),
            {"trigger_on_aborted": True, "trigger_on_turn_failure": False},
            "turn-aborted",
        ),
    ],
)
def test_which_events_trigger(event, settings, kind):
    trigger = trigger_of(event, **settings)
    assert (trigger and trigger.kind) == kind


@pytest.mark.parametrize("data", [None, 3, [], {"message": []}, {"reason": {"kind": []}}])
@pytest.mark.parametrize("kind", ["tool/result", "turn/end"])
def test_data_of_any_shape_is_no_failure(kind, data):
    assert trigger_of({"type": kind, "seq": 1, "data": data}) is None
