"""The home folder and the workspace, in every spelling of a path."""

import re
from functools import lru_cache
from urllib.parse import quote

from .finding import HOME, WORKSPACE, Finding, utf8
from .syntax import ALPHANUMERIC, pattern, starts_word

_SEPARATOR = r"(?:\\{0,31}+/|\\{1,32}+|%2[fF]|%5[cC])"
_ENDS_NAME = r"(?![\w-]|\.\w)"
_ROOT = pattern(r"(?:\\{0,31}/|%2[fF]|-)\Z")
_DRIVE = pattern(
    rf"(?:(?:[A-Za-z](?::|%3[aA])|(?:/mnt|/cygdrive)?/[a-z])?{_SEPARATOR}|(?:[A-Za-z]-)?-)\Z"
)
_WINDOWS = re.compile(r"[A-Za-z]:|\\\\")


def find_paths(data: bytes, home: str | None, workspace: str | None) -> list[Finding]:
    found: list[Finding] = []
    for path, rule in ((workspace, WORKSPACE), (home, HOME)):
        if path and (rule == WORKSPACE or path != workspace):
            found += _find(data, path, rule)
    return found


def _find(data: bytes, path: str, rule: str) -> list[Finding]:
    parts, on_windows, names = _compiled(path)
    if not parts:
        return []
    found: list[Finding] = []
    for match in names.finditer(data.lower() if on_windows else data):
        first = match.start()
        if not on_windows and first > 1 and data[first - 2 : first] in (b" /", b'"/', b"(/"):
            found.append((first - 1, match.end(), rule, b""))
            continue
        root = (_DRIVE if on_windows else _ROOT).search(data, max(0, first - 40), first)
        if root is None:
            continue
        start = root.start()
        # `/root` or `/app` at the end of another path is some other folder.
        inside_other = not starts_word(data, start) or data[start - 1 : start] in (b".", b">", b"]")
        if parts == 1 and (inside_other or root[0] == b"-"):
            continue
        if on_windows and data[start] in ALPHANUMERIC and not starts_word(data, start):
            start += 1
        found.append((start, match.end(), rule, b""))
    return found


@lru_cache(maxsize=32)
def _compiled(path: str) -> tuple[int, bool, re.Pattern[bytes]]:
    """A pattern for the path's names. It starts with a literal, which `re` finds quickly."""
    on_windows = _WINDOWS.match(path) is not None
    parts = [part for part in re.split(r"[\\/]+", re.sub(r"\A[A-Za-z]:", "", path)) if part]
    names = [_spellings(part, on_windows) for part in parts]
    rest = "".join(_SEPARATOR + name for name in names[1:]) + _ENDS_NAME
    if len(parts) > 1:
        # DSH names a session's folder after the workspace, with dashes for slashes.
        rest = f"(?:{rest}|{''.join('-' + name for name in names[1:])}(?=-))"
    return len(parts), on_windows, re.compile(utf8("".join(names[:1]) + rest))


def _spellings(name: str, fold_case: bool) -> str:
    def literal(text: str) -> str:
        return re.escape(utf8(text).lower().decode(errors="surrogatepass") if fold_case else text)

    def character(char: str) -> str:
        if char.isascii() and (char.isalnum() or char in "._-"):
            return literal(char)
        units = char.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
        in_json = "".join(rf"\\{{1,16}}u{unit}" for unit in units)
        in_git = "".join(rf"\\{{1,16}}{byte:03o}" for byte in utf8(char))
        in_url = quote(utf8(char), safe="")
        return rf"(?:\\{{0,16}}{literal(char)}|(?i:{in_json}|{re.escape(in_url)})|{in_git})"

    return "".join(map(character, name))
