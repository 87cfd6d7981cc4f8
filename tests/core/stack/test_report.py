import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dsh_lifeline.core.stack import (
    ErrorInfo,
    Excerpt,
    Frame,
    ResolvedFrame,
    StackTrace,
    stack_entries,
)

FRAME = ResolvedFrame(Frame("n", "out.js", 1, 40), Frame("pay", "a.ts", 8, 3), Excerpt(7, "a\nb"))
TRACE = StackTrace(
    ErrorInfo("TypeError", "E_PAY", "no \ud800 card"),
    (FRAME, ResolvedFrame(Frame(None, "node:fs", 1, 1), unresolved="not a local file")),
    cause=StackTrace(ErrorInfo(message="declined")),
)


def test_json():
    document = json.loads(stack_entries(TRACE)["stack-trace.json"])
    assert document["message"] == "no ? card"
    assert document["cause"]["message"] == "declined"
    assert document["frames"][0] == {
        "function": "n",
        "file": "out.js",
        "line": 1,
        "column": 40,
        "original": {"function": "pay", "file": "a.ts", "line": 8, "column": 3},
        "source": {"firstLine": 7, "text": "a\nb"},
        "unresolved": None,
        "library": False,
    }


def test_markdown():
    text = stack_entries(TRACE)["stack-trace.md"].decode()
    assert "TypeError: no ? card\ncode: E_PAY\n" in text
    assert "  1  pay (a.ts:8:3)\n       ran as n (out.js:1:40)\n" in text
    assert "  2  node:fs:1:1  [library]\n       [not a local file]\n" in text
    assert "Frame 1 is at line 8. From line 7:\n\n```text\na\nb\n```" in text
    assert "## Error, cause\n\n```text\ndeclined\n```" in text


@pytest.mark.parametrize(
    ("file", "is_library"),
    [
        ("/work/app/.venv/lib/python3.12/site-packages/openai/_base_client.py", True),
        ("/usr/lib/python3/dist-packages/yaml/parser.py", True),
        ("/opt/conda/lib/python3.13t/asyncio/runners.py", True),
        ("C:\\Python312\\Lib\\json\\decoder.py", True),
        ("file:///work/app/node_modules/undici/index.js", True),
        ("node:internal/process/task_queues", True),
        ("<frozen runpy>", True),
        ("/work/app/lib/python_tools/run.py", False),
        ("/work/app/src/my_site-packages.py", False),
        ("C:\\work\\app\\lib\\agent.py", False),
        ("<stdin>", False),
    ],
)
def test_a_frame_is_the_users_or_a_librarys(file, is_library):
    assert ResolvedFrame(Frame("f", file, 1)).library is is_library


@given(st.lists(st.sampled_from(["`", "```", "\n", "\r", "~~~", " ", "<img>", "# "])).map("".join))
def test_failure_text_stays_text(text):
    def structure(text):
        place = Frame(text, text, 1, 1)
        frame = ResolvedFrame(place, place, Excerpt(1, text))
        trace = StackTrace(ErrorInfo(text, text, text, notes=(text,)), (frame,))
        tokens = MarkdownIt().parse(stack_entries(trace)["stack-trace.md"].decode())
        return [(token.type, token.type == "fence" or token.content) for token in tokens]

    assert structure(text) == structure("plain")
