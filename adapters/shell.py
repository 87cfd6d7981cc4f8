"""Commands that are printed for the user to paste."""

import re
import shlex
import sys

_PLAIN_WORD = re.compile(r"[\w./:\\+-]+")


def command_line(*words: object) -> str:
    """Quoted for this platform's shell: sh, or cmd.exe."""
    texts = map(str, words)
    return " ".join(map(quoted_for_cmd, texts)) if sys.platform == "win32" else shlex.join(texts)


def quoted_for_cmd(word: str) -> str:
    """PowerShell reads it alike, unless it holds `$`, a backtick or two `%`."""
    if _PLAIN_WORD.fullmatch(word):
        return word
    # cmd.exe fills in %NAME% even between quotes, but leaves %"NAME"%, which names no variable.
    parts = word.split("%") if word.count("%") > 1 else [word]
    return "%".join(map(_in_quotes, parts))


def _in_quotes(text: str) -> str:
    """Before a quote, the program takes two backslashes for one."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'
