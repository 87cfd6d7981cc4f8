import gc
import io
import json
import linecache
import tokenize
import traceback
import weakref

import pytest

from dsh_lifeline.adapters.python_errors import describe_exception


def raised(function):
    try:
        function()
    except BaseException as exception:
        return exception
    raise AssertionError("it did not raise")


def chain():
    try:
        try:
            json.loads("{")
        except ValueError:
            {}["key"]
    except KeyError as cause:
        error = RuntimeError("two\nlines")
        error.add_note("a note")
        raise error from cause


def size(error):
    relatives = filter(None, (error.cause, error.context, *error.members))
    return 1 + sum(map(size, relatives))


def test_chain():
    error = describe_exception(raised(chain))
    assert (error.name, error.message, error.notes) == ("RuntimeError", "two\nlines", ("a note",))
    assert [frame.function for frame in error.frames] == ["chain", "raised"]
    assert error.context is None
    assert error.cause.context.name == "json.decoder.JSONDecodeError"


def test_stack_is_the_traceback_without_source_lines():
    exception = raised(chain)
    printed = "".join(traceback.format_exception(exception)).splitlines()
    expected = [line for line in printed if not line.startswith("    ")]
    stack = describe_exception(exception).stack.replace("in JSONDecoder.", "in ")
    assert stack.splitlines() == expected


def test_codes(tmp_path):
    assert describe_exception(raised((tmp_path / "gone").read_text)).code == "ENOENT"
    assert describe_exception(SystemExit(3)).code == "3"
    assert describe_exception(ValueError()).code is None


def test_syntax_error_points_at_its_file():
    frame = describe_exception(raised(lambda: compile("\n(", "bad.py", "exec"))).frames[0]
    assert (frame.file, frame.line) == ("bad.py", 2)


def test_reads_no_file(monkeypatch):
    exception, opened = raised(chain), []
    linecache.clearcache()
    with monkeypatch.context() as patch:
        for name in ("builtins.open", "os.stat"):
            patch.setattr(name, lambda *arguments, **_: opened.append(arguments))
        for module in (io, tokenize):
            patch.setattr(module, "open", lambda *arguments, **_: opened.append(arguments))
        describe_exception(exception)
    assert opened == []


def test_keeps_no_local_alive():
    references = []

    def fail():
        local = io.StringIO()
        references.append(weakref.ref(local))
        raise ValueError(local)

    error = describe_exception(raised(fail))
    gc.collect()
    assert error.frames[0].function.endswith("fail")
    assert references[0]() is None


@pytest.mark.parametrize("fault", [RuntimeError, SystemExit])
def test_broken_exception(fault):
    def broken(_):
        raise fault

    members = {"__str__": broken, "code": property(broken), "__notes__": property(broken)}
    error = describe_exception(type("Broken", (Exception,), members)())
    assert error.name.endswith("Broken")
    assert error.message == "<str() failed>"


def test_cycle():
    first, second = ValueError("first"), ValueError("second")
    first.__cause__, second.__context__ = second, first
    assert size(describe_exception(first)) == 2


def test_runaway_recursion_keeps_both_ends():
    def recurse():
        recurse()

    error = describe_exception(raised(recurse))
    assert len(error.frames) == 100
    assert error.frames[-1].function == "raised"
    assert f"[{error.omitted_frames} frames left out]" in error.stack


def test_with_the_callers_stack_nearly_full():
    def recurse(depth):
        try:
            return recurse(depth + 1)
        except RecursionError as exception:
            return describe_exception(exception)

    assert recurse(0).name == "RecursionError"


def test_long_chain_and_huge_group_are_bounded():
    error = ValueError()
    for _ in range(5000):
        error = ExceptionGroup("nested", [error, error])
    assert size(describe_exception(error)) == 32

    wide = describe_exception(ExceptionGroup("wide", [KeyError(n) for n in range(100_000)]))
    assert [member.message for member in wide.members] == [str(n) for n in range(15)]
    assert wide.omitted_errors == 100_000 - 15
    assert "KeyError: 14" in wide.stack
