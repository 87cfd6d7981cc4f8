"""Splits a shell script into pipelines and words. It expands nothing, and accepts any text."""

import re
from collections.abc import Iterator

from attrs import Factory, define

MAX_PIPELINES = 5000

_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\)?)*+\)?)*+\)?"
_SUBSTITUTION = rf"[$<]{_PARENTHESES}|`[^`]*+`?"
_DOUBLE_QUOTED = rf'(?:\${_PARENTHESES}|\\.|[^"\\])*+'
_TOKEN = re.compile(
    r"(?P<blank>[^\S\n]++|\\\n|#[^\n]*+)"
    r"|(?P<redirect>[\d&]?(?:<<<|<<-?|<(?!\()|>&|>>|>\|?))"
    r"|(?P<pipe>\|&?(?!\|)\s*+)"
    r"|(?P<end>\|\||[;&\n()])"
    rf"""|(?P<word>(?:{_SUBSTITUTION}|'[^']*+'?|"{_DOUBLE_QUOTED}"?|\\.?|[^\s|&;<>()])++)""",
    re.DOTALL,
)
# A backslash before a letter or a dot is left, since it may be part of a Windows path.
_QUOTING = re.compile(rf"""({_SUBSTITUTION})|'([^']*+)'?|"({_DOUBLE_QUOTED})"?|\\([^\w.])""", re.S)
_ESCAPE = re.compile(r'\\(["\\$`])')
_SUBSTITUTIONS = re.compile(_SUBSTITUTION)


@define(repr=False)
class SimpleCommand:
    words: list[str] = Factory(list)
    input_files: list[str] = Factory(list)
    input_texts: list[str] = Factory(list)
    """Here-documents and here-strings."""
    output_file: str | None = None


def pipelines(script: str) -> list[list[SimpleCommand]]:
    """More than `MAX_PIPELINES` of them mean that the rest of the script was not read."""
    found = [[SimpleCommand()]]
    documents: list[tuple[SimpleCommand, str]] = []  # each starts on the next line
    redirect, position = None, 0
    while len(found) <= MAX_PIPELINES and (token := _TOKEN.match(script, position)):
        position, command = token.end(), found[-1][-1]
        match token.lastgroup:
            case "word" if redirect in ("<<", "<<-"):
                documents.append((command, _unquoted(token[0])))
            case "word":
                _add_word(command, redirect, _unquoted(token[0]))
            case "pipe":
                found[-1].append(SimpleCommand())
            case "end":
                found.append([SimpleCommand()])
        if token.lastgroup != "blank":
            redirect = token[0] if token.lastgroup == "redirect" else None
        while documents and token[0] == "\n":
            reader, delimiter = documents.pop(0)
            text, position = _here_document(script, position, delimiter)
            reader.input_texts.append(text)
    return found


def substitutions(word: str) -> Iterator[str]:
    """The scripts in `$(...)`, `<(...)` and backticks."""
    for found in _SUBSTITUTIONS.findall(word):
        yield found.strip("`") if found.startswith("`") else found[2:].removesuffix(")")


def _add_word(command: SimpleCommand, redirect: str | None, word: str) -> None:
    if redirect is None:
        command.words.append(word)
    elif redirect == "<":
        command.input_files.append(word)
    elif redirect == "<<<":
        command.input_texts.append(word)
    elif redirect.lstrip("1&") in (">", ">>", ">|") and not word.startswith("/dev/std"):
        command.output_file = word


def _unquoted(word: str) -> str:
    return _QUOTING.sub(lambda q: q[1] or q[2] or q[4] or _ESCAPE.sub(r"\1", q[3] or ""), word)


def _here_document(script: str, start: int, delimiter: str) -> tuple[str, int]:
    """Its text, and where the script goes on."""
    position = start
    while position < len(script):
        end = script.find("\n", position) + 1 or len(script)
        if script[position:end].strip() == delimiter:
            return script[start:position].removesuffix("\n"), end
        position = end
    return script[start:], len(script)
