"""Every transient fault, through the real SDKs and frameworks."""

import pytest

from support.wire.agents import SDKS, Run
from support.wire.faults import AFTER_CONTENT
from support.wire.framework_agents import FRAMEWORKS
from support.wire.matrix import cases, is_right, reconnect_for
from support.wire.server import ANSWER

pytestmark = pytest.mark.matrix

CASES = cases([*SDKS, *FRAMEWORKS])
STREAMED = [case for case in CASES if case.is_streamed]


def comes_late(case):
    return case.fault in AFTER_CONTENT


@pytest.mark.parametrize(
    ("streams", "case"),
    [("buffered", case) for case in CASES]
    + [("live", case) for case in STREAMED if not comes_late(case)],
    ids=str,
)
def test_the_fault_is_not_seen(streams, case):
    with case.server() as server:
        run = Run(server.url, case.our_client(streams, reconnect_for(server)), case.is_streamed)
        case.play(run)
    assert is_right(run), run
    assert len(server.requests) >= 4


@pytest.mark.parametrize("step", ["call", "answer"])
@pytest.mark.parametrize("case", [*filter(comes_late, STREAMED)], ids=str)
def test_a_live_stream_that_fails_after_content_raises_or_ends_right(case, step):
    with case.server() as server:
        server.steps = server.steps[:1] if step == "call" else server.steps[1:]
        run = Run(server.url, case.our_client("live", reconnect_for(server)), is_streamed=True)
        try:
            case.play(run)
        except Exception as error:
            raised = error
        else:  # the content and the fault were read together, or the framework tried again
            assert is_right(run), run
            return
    assert not isinstance(raised, AttributeError | LookupError | TypeError | ValueError)
    assert ANSWER.startswith(run.seen)
    assert run.tool_runs == ([] if step == "call" else [(2, 3)])
    assert len(server.requests) == (1 if step == "call" else 2)
