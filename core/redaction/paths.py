"""The home folder and the workspace, in every spelling of a path.

A match holds whole escapes only, so replacing it keeps JSON valid.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from .finding import utf8
from .multi_search import searcher
from .syntax import BACKSLASH, pattern, starts_word

_SEPARATOR = r"(?:/|\\++/|\\++|%2[fF]|%5[cC])"
_SEPARATOR_STARTS = (b"/", b"\\", b"%2", b"%5", b"-")
_ENDS_NAME = r"(?![\w-]|\.\w)"
_ROOT = pattern(r"(?:(?<!\\)\\*/|%2[fF]|-)\Z")
_DRIVE = pattern(
    r"(?<!\\)(?:(?:[A-Za-z](?::|%3[aA])|(?:/mnt|/cygdrive)?/[a-z])?"
    rf"{_SEPARATOR}|(?:[A-Za-z]-)?-)\Z"
)
_WINDOWS = re.compile(r"[A-Za-z]:|\\\\")
_HOME = re.compile(r"/(?:home|Users)/[^/]+|(?i:[A-Z]:[\\/]Users)[\\/][^\\/]+")
_PLAIN_START = re.compile(r"[A-Za-z0-9._-]*")
_PLAIN_PATH = re.compile(r"(?:/[\w.-]+)+\Z", re.ASCII)
_PLAIN_ROOTS = frozenset(bytes([byte]) + b"/" for byte in b" \"'(=\n")
# With few different first bytes the search would stop at each `h`. These make it use SIMD instead.
_DECOYS = [bytes([byte]) * 4 for byte in range(0xF8, 0xFC)]


class _Folder(NamedTuple):
    match_names: Callable[[bytes, int], re.Match[bytes] | None]
    depth: int
    on_windows: bool
    placeholder: bytes


class Folders:
    """Replaces folders with their placeholders. Of two that match, the first one listed wins."""

    def __init__(self, placeholders: Sequence[tuple[str, bytes]]) -> None:
        self._folders: list[_Folder] = []
        keywords: set[bytes] = set()
        for path, placeholder in placeholders:
            on_windows = _WINDOWS.match(path) is not None
            if parts := re.findall(r"[^\\/]+", re.sub(r"\A[A-Za-z]:", "", path)):
                names = _names_pattern(parts, on_windows)
                self._folders.append(_Folder(names.match, len(parts), on_windows, placeholder))
                keywords.update(_keywords(parts, on_windows))
        plain = _plain_spellings(placeholders[0][0]) if placeholders else []
        self._plain_count = len(plain)
        self._search = searcher([*plain, *sorted(keywords), *_DECOYS])

    def replace(self, data: bytes) -> tuple[bytes, list[bytes]]:
        """The new text, and the placeholders that were put in."""
        pieces: list[bytes] = []
        position = 0
        for index, first, end in self._search(data) if self._folders else ():
            if (
                index < self._plain_count
                and first > position
                and data[first - 2 : first] in _PLAIN_ROOTS
            ):
                pieces += (data[position : first - 1], self._folders[0].placeholder)
                position = end - 1
                continue
            for match_names, depth, on_windows, placeholder in self._folders:
                if first > position and (names := match_names(data, first)):
                    start = _root_start(data, first, depth, on_windows)
                    if start >= position:
                        pieces += (data[position:start], placeholder)
                        position = names.end()
                        break
        return b"".join([*pieces, data[position:]]) if pieces else data, pieces[1::2]


def home_around(workspace: str | None) -> str | None:
    """The home folder that holds `workspace`. In a log from another machine it is not ours."""
    home = _HOME.match(workspace or "")
    return home[0] if home else None


def _plain_spellings(path: str) -> list[bytes]:
    """Nearly every mention is one of these, and needs no pattern."""
    return [utf8(path[1:] + end) for end in '/"'] if _PLAIN_PATH.match(path) else []


def _root_start(data: bytes, first_name: int, depth: int, on_windows: bool) -> int:
    """Where the slash or the drive before the first name starts, or -1."""
    root = (_DRIVE if on_windows else _ROOT).search(data, max(0, first_name - 40), first_name)
    if root is None:
        return -1
    start = root.start()
    inside_word = not starts_word(data, start)
    # `/root` or `/app` at the end of another path is some other folder.
    if depth == 1 and (inside_word or root[0] == b"-" or data.endswith((b".", b">"), 0, start)):
        return -1
    if data[first_name - 1] == BACKSLASH and data[first_name] == ord("u") and root[0] == b"\\":
        return -1 if data[first_name + 1 : first_name + 2].isdigit() else start
    return start + (inside_word and root[0][:1].isalpha())


def _names_pattern(parts: list[str], on_windows: bool) -> re.Pattern[bytes]:
    first, *others = map(_name_pattern, parts)
    rest = "".join(_SEPARATOR + name for name in others) + _ENDS_NAME
    if others:
        # DSH names a session's folder after the workspace, with dashes for slashes.
        rest = f"(?:{rest}|{''.join('-' + name for name in others)}(?=-))"
    return re.compile(utf8(first + rest), re.IGNORECASE if on_windows else re.NOFLAG)


def _keywords(parts: list[str], on_windows: bool) -> list[bytes]:
    """How the first name can begin."""
    name = parts[0]
    plain = _PLAIN_START.match(name)
    assert plain is not None
    if not plain[0]:
        first = name[0]
        escapes = [f"\\u{ord(first):04x}", f"\\u{ord(first):04X}", f"\\{utf8(first)[0]:03o}"]
        return [utf8(form) for form in (first, quote(utf8(first)), *escapes)]
    starts = {plain[0], plain[0].lower(), plain[0].upper(), plain[0].title()}
    words = sorted(word.encode() for word in (starts if on_windows else {plain[0]}))
    if len(parts) == 1 or plain[0] != name:
        return words
    return [word + separator for word in words for separator in _SEPARATOR_STARTS]


def _name_pattern(name: str) -> str:
    def character(char: str) -> str:
        if char.isascii() and (char.isalnum() or char in "._-"):
            return re.escape(char)
        units = char.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        in_json = "".join(rf"\\++u{unit}" for unit in units)
        in_git = "".join(rf"\\++{byte:03o}" for byte in utf8(char))
        in_url = re.escape(quote(utf8(char), safe=""))
        return rf"(?:\\*+{re.escape(char)}|(?i:{in_json}|{in_url})|{in_git})"

    return "".join(map(character, name))
