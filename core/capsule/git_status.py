"""Reads `git status --porcelain`, and shortens it by giving a crowded folder one line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from .generated_files import GENERATED_FOLDERS

UNTRACKED = "untracked"

_PATH = r'"(?:[^"\\]|\\.)*+"|[^ "][^ ]*'
_LINE = re.compile(rf"([ MTADRCU?!]{{2}}) (?:({_PATH}) -> )?(.+)")
_STATES = {
    "?": UNTRACKED,
    "R": "renamed",
    "C": "copied",
    "D": "deleted",
    "A": "added",
    "T": "type changed",
    "M": "modified",
}
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_CONTROLS = bytes.maketrans(b"abtnvfr", b"\a\b\t\n\v\f\r")

_FILE_COUNT = re.compile(r"/ \((\d{1,9}) files\)\Z")
_MOST_GENERATED_LINES = 10
_DEEPEST_FOLDER = 8


@frozen
class Change:
    """`state` is a word such as `modified` or `untracked`."""

    state: str
    path: str


def changed_files(status: str) -> Iterator[Change]:
    return (Change(_state(line[1]), unquoted(line[3])) for line in _lines(status))


def renames(status: str) -> Iterator[tuple[str, str]]:
    """Each old path with its new one."""
    return ((unquoted(line[2]), unquoted(line[3])) for line in _lines(status) if line[2])


def unquoted(path: str) -> str:
    """Git writes an unusual name as a C string of bytes."""
    if len(path) < 2 or path[0] != '"' or path[-1] != '"':
        return path
    escaped = path[1:-1].encode(errors="replace")
    return _ESCAPE.sub(_unescaped, escaped).decode(errors="replace")


def folded(status: str, most_lines: int) -> str:
    """A folder with over `most_lines` of one state gets one, as `?? logs/ (1200 files)`.

    The deepest folders go first, so `app/new.py` outlasts `app/logs`. Generated ones go sooner.
    """
    lines, moves, by_code = list[str](), list[str](), defaultdict(list)
    for text in filter(None, status.split("\n")):
        line = _LINE.fullmatch(text)
        if line and not line[2]:
            by_code[line[1]].append(line[3].removeprefix('"').removesuffix('"'))
        else:
            (moves if line else lines).append(text)
    for code, paths in by_code.items():
        for path in _folded(paths, "", most_lines):
            needs_quotes = "\\" in path or " " in _FILE_COUNT.sub("", path)
            lines.append(f'{code} "{path}"' if needs_quotes else f"{code} {path}")
    return "".join(f"{line}\n" for line in (*lines, *moves))


def _folded(paths: list[str], folder: str, most_lines: int) -> list[str]:
    """All `paths` start with `folder`, which is empty or ends in a slash."""
    by_subfolder = defaultdict(list)
    for path in paths:
        by_subfolder[path[: path.find("/", len(folder)) + 1]].append(path)
    kept = by_subfolder.pop("", [])
    for subfolder, inside in by_subfolder.items():
        is_generated = subfolder[len(folder) : -1] in GENERATED_FOLDERS
        is_crowded = len(inside) > (_MOST_GENERATED_LINES if is_generated else most_lines)
        lines = inside
        if not is_generated and len(inside) > 1 and subfolder.count("/") < _DEEPEST_FOLDER:
            lines = _folded(inside, subfolder, most_lines)
            is_crowded = len(lines) > most_lines
        kept += [f"{subfolder} ({sum(map(file_count, inside))} files)"] if is_crowded else lines
    return kept


def file_count(path: str) -> int:
    """Of a folder that has one line. Any other path is one file."""
    count = _FILE_COUNT.search(path)
    return int(count[1]) if count else 1


def _lines(status: str) -> Iterator[re.Match[str]]:
    return filter(None, map(_LINE.fullmatch, status.split("\n")))


def _state(code: str) -> str:
    if "U" in code or code in ("AA", "DD"):
        return "conflict"
    return next((state for letter, state in _STATES.items() if letter in code), "ignored")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 8)]) if len(code) == 3 else code.translate(_CONTROLS)
