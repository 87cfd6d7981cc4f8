"""The one line of an error or of a command's output that says what failed."""

import re
from itertools import pairwise

_REACH = 400  # characters of a line that are looked at
_SHORT_MESSAGE_LINES = 8

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# What the harness, or a cut, has added.
_MARK = re.compile(r"\[(?:stderr|exit code:|Command finished|cut\b|output truncated)[^\]]*\]")
_OF_A_COMMAND = re.compile(r"^\[(?:stderr\]|exit code:|Command finished)", re.MULTILINE)
# These tell that something failed, before or after the line that tells what.
_WRAP_UP = re.compile(
    r"(?i)^g?make(?:\[\d+\])?: |^traceback |^npm (?:err!|error)(?: (?:code|errno|syscall|path|$))"
    r"|complete log of this run|could not compile|aborting due to|ld returned|elifecycle"
    r"|(?:command|build|compilation|test result:|tests?|process|task|step) (?:has )?failed\W*$"
    r"|command (?:failed|'.*' returned)|exit(?:ed with)? (?:code|status) -?\d+\W*$"
    r"|\d+ (?:errors?|failed|failing|failures?)\b|^fail(?:ed)?\W*$|^fail\t"
    r"|^[=_-]{3,} \w[\w ]* [=_-]+$"
    r"|^(?:\w*warning|note|hint|help)\b|\d+ fixable |^at |^file \"|^raise |^throw "
    r"|\": [{\[]$|^[\d ]*[{}\[\]],?$|^(?:<[^<>]*>)+$"  # the frame of a JSON body or a web page
)
# The most exact first.
_SIGNS = (
    re.compile(
        r"^(?:E +|Caused by: |Uncaught )?[\w.$]*(?:Error|Exception)(?: \[\w+\])?: \S"
        r"|(?:^|[\s:])(?i:error|fatal|panic)(?: [A-Z]+\d+|\[\w+\])?: +\S|panicked at |^E {2,}\S"
        r'|^"(?:message|msg|detail)": "|<title>[45]\d\d '
    ),
    re.compile(r"\b(?:FAIL(?:ED|URE)?|ERROR|FATAL|CRITICAL)\b|ERR!|^npm error |^[✕✖✗●] "),
    re.compile(
        r"(?i)\b(?:errors?|exception|fail(?:ed|s|ure)|cannot|can't|could not|couldn't|unable to"
        r"|not found|no such|denied|refused|rejected|invalid|missing|timed out|killed|fault)\b"
        r"|(?-i:[a-z](?:Error|Exception))\b|错误|失败|异常|无法|找不到"
    ),
    re.compile(r"^[A-Z]{1,5}\d{3,4} |^\S+:\d+:\d+: (?!warning|note)"),  # a linter's finding
)
_PYTEST_DETAIL = re.compile(r"E(?: {2}|\Z)")
_POINTER = re.compile(r"[\^~ ]+")
_GOES_ON = re.compile(
    r":(?: \|-?)?\Z|\AError (?:executing|calling|running) tool \S+\Z|validation errors? for \S+\Z"
)
_MOST_JOINED_LINES = 3


def decisive_line(text: str) -> str:
    """A program ends on its cause. A message may begin with it."""
    stripped = (_COLOUR.sub("", line).strip() for line in text.split("\n"))
    lines = [line for line in stripped if line and not _MARK.fullmatch(line)]
    if not lines:
        return ""
    start = _decisive_index(lines, is_of_a_command=bool(_OF_A_COMMAND.search(text)))
    said = [lines[start]]
    if _GOES_ON.search(said[0]) and (cause := _error_below(lines, start)):
        return f"{said[0]} {cause}"
    for line in lines[start + 1 : start + _MOST_JOINED_LINES]:
        if not _GOES_ON.search(said[-1]):
            break
        said.append(line)
    return " ".join(said)


def sounds_like_an_error(line: str) -> bool:
    """Unlike any other output, and unlike a line that only tells that something failed."""
    line = line[:_REACH]
    return any(sign.search(line) for sign in _SIGNS) and not _WRAP_UP.search(line)


def _error_below(lines: list[str], start: int) -> str | None:
    """A parser quotes its input and points into it, before it says what is wrong."""
    below = lines[start + 1 : start + _SHORT_MESSAGE_LINES]
    return next((line for pointer, line in pairwise(below) if _POINTER.fullmatch(pointer)), None)


def _decisive_index(lines: list[str], *, is_of_a_command: bool) -> int:
    telling = [index for index in range(len(lines)) if _is_telling(lines, index)]
    if not telling:
        return len(lines) - 1
    is_message = telling[0] == 0 and not is_of_a_command
    if is_message and any(sign.search(lines[0][:_REACH]) for sign in _SIGNS):
        return 0
    for sign in _SIGNS:
        for index in reversed(telling):
            if sign.search(lines[index][:_REACH]):
                return index
    is_short = len(lines) <= _SHORT_MESSAGE_LINES
    heads_a_list = telling[0] == 0 and lines[0].endswith(":")
    return 0 if is_short and (is_message or heads_a_list) else telling[-1]


def _is_telling(lines: list[str], index: int) -> bool:
    """Of the lines that pytest marks with `E`, the first is the error and the rest explain it."""
    is_detail = index and all(map(_PYTEST_DETAIL.match, lines[index - 1 : index + 1]))
    return not is_detail and not _WRAP_UP.search(lines[index][:_REACH])
