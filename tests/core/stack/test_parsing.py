import traceback

import pytest

from dsh_lifeline.core.stack import ErrorInfo, Frame
from dsh_lifeline.core.stack.parsing import with_parsed_stack


def parsed(stack, message=""):
    return with_parsed_stack(ErrorInfo(message=message, stack=stack))


@pytest.mark.parametrize(
    ("text", "frame"),
    [
        ("run (/a/b.js:1:2)", Frame("run", "/a/b.js", 1, 2)),
        ("/a (copy)/b.js:1:2", Frame(None, "/a (copy)/b.js", 1, 2)),
        ("async file:///a/b.mjs:1:2", Frame(None, "file:///a/b.mjs", 1, 2)),
        ("async A.b [as c] (/a (1)/b.js:1:2)", Frame("A.b [as c]", "/a (1)/b.js", 1, 2)),
        (r"new A (C:\Apps (x86)\b.js:1:2)", Frame("new A", r"C:\Apps (x86)\b.js", 1, 2)),
        ("Array.map (<anonymous>)", Frame("Array.map", "<anonymous>")),
        ("async Promise.all (index 0)", Frame("Promise.all", "index 0")),
        ("eval (eval at f (/a.js:1:2), <anonymous>:3:4)", Frame("eval", "<anonymous>", 3, 4)),
        ("f (node:fs:1:2) {", Frame("f", "node:fs", 1, 2)),
        ("f (/a.js:7)\r", Frame("f", "/a.js", 7)),
    ],
)
def test_v8_frames(text, frame):
    assert parsed(f"Error: x\n    at {text}\n").frames == (frame,)


@pytest.mark.parametrize("link", ["Caused by: ", "  [cause]: "])
def test_v8_causes(link):
    error = parsed(
        f"Error: top\n    at a.js:1:1\n{link}TypeError [ERR_X]: two\nlines\n    at b.js:2:2\n"
        f"  code: 'ERR_X'\n{link}password: not a class"
    )
    assert error.frames == (Frame(None, "a.js", 1, 1),)
    assert (error.cause.name, error.cause.code) == ("TypeError", "ERR_X")
    assert error.cause.message == "two\nlines"
    assert error.cause.frames == (Frame(None, "b.js", 2, 2),)
    assert error.cause.cause == ErrorInfo(message="password: not a class")


def test_stack_quoted_in_the_message_is_not_ours():
    message = "Command failed\n    at theirs.js:1:1\nCaused by: theirs"
    error = parsed(f"Error: {message}\n    at ours.js:1:1", message)
    assert [frame.file for frame in error.frames] == ["ours.js"]
    assert error.cause is None


def test_stack_of_frames_alone_keeps_its_first():
    assert len(parsed("    at load (a.js:1:1)\n    at b.js:1:1", "load").frames) == 2


def test_long_stacks_and_chains_are_bounded():
    frames = "".join(f"\n    at a.js:{line}:1" for line in range(1, 1001))
    error = parsed("Error" + frames + "\nCaused by: Error: again" * 5000)
    assert [frame.line for frame in error.frames] == [*range(1, 51), *range(951, 1001)]
    assert error.omitted_frames == 900
    causes = 0
    while error.cause:
        error, causes = error.cause, causes + 1
    assert (causes, error.omitted_errors) == (31, 5000 - 31)


def test_python_traceback_text():
    def innermost():
        raise KeyError("first")

    def fail():
        try:
            try:
                innermost()
            except KeyError:
                int("second")
        except ValueError as cause:
            raise RuntimeError("third") from cause

    with pytest.raises(RuntimeError) as caught:
        fail()
    error = parsed("".join(traceback.format_exception(caught.value)))
    assert [frame.function for frame in error.frames] == ["fail", "test_python_traceback_text"]
    assert error.cause.name == "ValueError"
    first = error.cause.context
    assert (first.name, first.message) == ("KeyError", "'first'")
    assert first.frames[0] == Frame("innermost", __file__, innermost.__code__.co_firstlineno + 1)
