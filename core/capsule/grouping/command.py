"""Which command of a shell script a failure is most likely of, however it was spelt."""

import re
from collections.abc import Sequence

from attrs import frozen

from ...redaction.placeholders import HOME, WORKSPACE
from ..privacy.command_words import file_name, program_of
from ..privacy.programs import INTERPRETERS, KEYWORDS, SILENT
from ..privacy.shell import pipelines

_SCRIPT_CHARS = 16 * 1024
_DEEPEST_SHELL = 3
_FOLDER = re.compile(f"{WORKSPACE}|{HOME}")  # a shell would read these as redirections
_SYNTAX_ERROR = re.compile(r"(?:/\S*/)?(\w*sh): (?:-c|eval): ")
_WORD = re.compile(r"[a-z][\w:-]{0,39}", re.ASCII)
_SETTING = re.compile(r"-.*|\w+=.*|[\d.]+[smh]?", re.DOTALL)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SHELLS = _names("sh bash zsh dash")
_PREFIXES = KEYWORDS | _names("sudo env time timeout nohup nice exec xargs npx bunx uvx")
_RUNNERS = _names("uv poetry pipenv pdm hatch bundle conda")  # with `run` or `exec`
_WITH_SUBCOMMANDS = _RUNNERS | _names("""
    git gh npm pnpm yarn bun pip cargo go docker podman kubectl helm terraform make just mvn gradle
    gradlew dotnet apt apt-get brew systemctl aws gcloud az ruff
""")
_OPTIONS_WITH_VALUE = _names("-C -c -f -n -w --prefix --cwd --dir --filter --namespace --context")
_PLUMBING = SILENT | _names("echo printf export set for pwd")
_FILTERS = _names("head tail tee cat less sort uniq wc cut tr sed awk grep")
_SYNONYMS = {"[": "test", "[[": "test", "pip3": "pip", "py.test": "pytest", "nodejs": "node"}


@frozen
class Command:
    """`action` is a subcommand, a target or a script. `operands` are the words that vary."""

    program: str
    action: str = ""
    operands: tuple[str, ...] = ()


def main_command(script: str, error_line: str, depth: int = 0) -> Command | None:
    """The one that the error begins by naming, or else the last that does real work."""
    if not script:
        return None
    if shell := _SYNTAX_ERROR.match(error_line):
        return Command(shell[1])
    found = []
    for pipeline in pipelines(_FOLDER.sub("~", script[:_SCRIPT_CHARS])):
        commands = [each for simple in pipeline if (each := _command(simple.words, depth))]
        while len(commands) > 1 and commands[-1].program in _FILTERS:
            is_fed = commands[-2].program in ("cat", "echo", "printf")
            if is_fed or error_line.startswith(f"{commands[-1].program}:"):
                break
            commands.pop()
        found += commands
    named = [each for each in found if f" {each.program}: " in f" {error_line[:200]}"]
    working = [each for each in found if each.program not in _PLUMBING]
    moving = [each for each in found if each.program not in ("cd", "echo")]
    return next(reversed(named or working or moving or found), None)


def _command(words: Sequence[str], depth: int) -> Command | None:
    start = 0
    while start < len(words):
        program, following = program_of([words[start]]), words[start + 1 : start + 2]
        if program in _RUNNERS and following in (["run"], ["exec"]):
            start += 1
        elif not (program in _PREFIXES or _SETTING.fullmatch(words[start])):
            return _of_program(_SYNONYMS.get(program, program), words[start + 1 :], depth)
        start += 1
    return None


def _of_program(program: str, arguments: Sequence[str], depth: int) -> Command | None:
    pairs = list(zip(["", *arguments], arguments, strict=False))
    operands = [word for word in arguments if word and not word.startswith("-")]
    if depth < _DEEPEST_SHELL:
        for place, (option, word) in enumerate(pairs[:3]):
            if program in _SHELLS and option in ("-c", "-lc"):
                return main_command(word, "", depth + 1)
            if program == "python" and option == "-m":
                return _command(arguments[place:], depth + 1)
    action: list[str] = []
    if program in INTERPRETERS | _SHELLS:
        action = [word for word in operands[:1] if _WORD.fullmatch(file_name(word).split(".")[0])]
    elif program in _WITH_SUBCOMMANDS:
        words = [
            w for option, w in pairs if _WORD.fullmatch(w) and option not in _OPTIONS_WITH_VALUE
        ]
        action = words[1:2] if words[:1] == ["run"] and program != "docker" else words[:1]
    others = tuple(word for word in operands if word not in action)
    return Command(program, file_name("".join(action)), others)
