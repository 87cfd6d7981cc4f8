"""Where in the user's code a failure was, without the line numbers and folders that change."""

import re

from ...stack import ErrorInfo, Frame, ResolvedFrame, StackTrace
from ...stack.parsing import PYTHON_HEADER, with_parsed_stack
from ..privacy.command_words import file_name

# As pytest, unittest, go, cargo, TAP and jest name one.
_FAILED_TEST = re.compile(
    r"^(?:FAILED \S+?::(?:\w+::)*|_{3,} (?:\w+\.)?(?=test)|(?:FAIL|ERROR): (?=test)| *--- FAIL: "
    r"|---- (?=\S+ stdout))([\w:]+)|^(?:not ok \d+ - | *[●✕✖×] (?!failing tests))(\D[^\n(]{0,200})",
    re.MULTILINE,
)
# The cause is the installation, wherever it is first noticed.
_MISSING_MODULE = re.compile("No module named|Cannot find (?:module|package)")
_TYPED_IN = ("<stdin>", "<string>", "[eval]", "[stdin]")


def place_in_stack(trace: StackTrace | None) -> str:
    own = trace.user_frames if trace else []
    return _named(own[0].original or own[0].frame) if own else ""


def place_in_output(output: str, error_line: str) -> str:
    """The last test that failed, or else the top frame of a stack that a program printed."""
    if _MISSING_MODULE.search(error_line):
        return ""
    if tests := _FAILED_TEST.findall(output):
        return "".join(tests[-1]).strip()
    printed = output[max(output.rfind(PYTHON_HEADER), 0) :]
    frames = with_parsed_stack(ErrorInfo(stack=printed)).frames
    in_files = (ResolvedFrame(each) for each in frames if each.file not in _TYPED_IN)
    return place_in_stack(StackTrace(ErrorInfo(), tuple(in_files)))


def _named(frame: Frame) -> str:
    return f"{frame.function or ''} ({file_name(frame.file or '')})".lstrip()
