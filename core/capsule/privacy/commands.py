"""Judges what a shell script prints and writes, by following secrets through its commands."""

import re
from collections.abc import Collection, Iterable, Sequence

from ..secret_files import is_secret_file, is_settings_file
from . import programs, secret_commands
from .command_words import (
    code_prints_secret,
    environment_listing,
    file_name,
    has_option,
    has_row,
    program_of,
    promises_secret,
    script_and_files,
    searches_folder,
    selects_secret,
    stored_values,
)
from .memory import Exposure, Output
from .shell import MAX_PIPELINES, SimpleCommand, pipelines, substitutions
from .values import is_secret_name

_MAX_NESTING = 4
_MAX_WRAPPER_WORDS = 24

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
# Not `${#NAME}` or `${NAME:+set}`, which say only whether there is a value.
_VARIABLE = re.compile(r"(?:\$\{?(?:env:)?|%(?=\w+%))([A-Za-z_]\w*+)(?!:?\+)")
_SECRET_HINT = re.compile(r"(?i)pass|secret|token|key")
_NAMES_ONLY = re.compile(r"-[a-zA-Z]*[lLcq][a-zA-Z]*|--(?:count|quiet|files\S*)")
_NO_FILE_NAMES = re.compile(r"-[a-zA-Z]*h[a-zA-Z]*|--no-filename")
_IN_PLACE = re.compile(r"-[a-zA-Z]{0,3}i\S*|--in-place\S*")
_RANDOM_DEVICES = ("/dev/urandom", "/dev/random")


def script_exposure(script: str, folder: str, copies: Collection[str]) -> Exposure:
    """`folder` is where it runs, and `copies` is what earlier calls filled with secrets."""
    judge = _Judge(folder, copies)
    output = max(judge.script(script), Output.ORDINARY)
    written, stored = tuple(judge.written), tuple(judge.stored)
    return Exposure(output, judge.searches, written, stored, tuple(judge.new_copies))


def combined(outputs: Iterable[Output]) -> Output:
    """Of commands that print one after the other."""
    printed = set(outputs) - {Output.NONE}
    strongest = max(printed, default=Output.NONE)
    return min(strongest, Output.MIXED) if len(printed) > 1 else strongest


class _Judge:
    def __init__(self, folder: str, copies: Collection[str]) -> None:
        self.searches = False
        self.written: list[str] = []
        self.stored: list[str] = []
        self.new_copies: dict[str, None] = {}
        self._folder = folder
        self._copies = copies
        self._is_secret_variable: dict[str, bool] = {}
        self._file_variables: set[str] = set()  # they name a secret file
        self._nesting = 0

    def script(self, script: str) -> Output:
        if self._nesting >= _MAX_NESTING:
            return Output.ORDINARY
        self._nesting += 1
        found = pipelines(script)
        output = combined([self._pipeline(commands) for commands in found])
        self._nesting -= 1
        return Output.MIXED if len(found) > MAX_PIPELINES else output  # the rest may print anything

    def _pipeline(self, commands: Sequence[SimpleCommand]) -> Output:
        output = Output.NONE
        literals: list[str] = []  # the text on its way through, where the script spells it out
        piped_files: list[str] = []
        for command in commands:
            words = self._without_assignments(command.words)
            program = program_of(words)
            literals += command.input_texts
            if program in programs.ECHOES:
                literals = [word for word in words[1:] if not word.startswith(("-", "%s"))]
            if any(map(self._is_secret_file, command.input_files)):
                output = Output.SECRET
            output = self._command(words + piped_files * (program == "xargs"), literals, output)
            piped_files = self._files_listed(words)
            if command.output_file:
                self._write(command.output_file, literals, output)
                output = Output.NONE
            literals = literals[-_MAX_WRAPPER_WORDS:]
        return output

    def _without_assignments(self, words: Sequence[str]) -> list[str]:
        """Notes which variables come to hold a secret, or the name of a secret file."""
        if words and words[0] == "for":
            self._is_secret_variable |= dict.fromkeys(words[1:2], False)
            if any(map(self._is_secret_file, words[3:])):
                self._file_variables.add(words[1])
            return []
        start = None
        for index, word in enumerate(words):
            if assigned := _ASSIGNMENT.fullmatch(word):
                self._assign(assigned[1], assigned[2])
                if self._is_secret_file(assigned[2]):
                    self._file_variables.add(assigned[1])
            elif start is None and word not in programs.KEYWORDS:
                start = index
        return [] if start is None else list(words[start:])

    def _assign(self, name: str, value: str) -> None:
        """A shell may last, so the variable is remembered for later calls."""
        if self._expands_to_secret(value):
            self._is_secret_variable[name] = True
            self.new_copies[f"${name}"] = None
        else:
            self._is_secret_variable.setdefault(name, False)

    def _holds_secret(self, name: str) -> bool:
        was_filled = f"${name}" in self._copies
        return self._is_secret_variable.get(name, was_filled) or is_secret_name(name)

    def _command(self, words: list[str], literals: list[str], piped: Output) -> Output:
        """A wrapper's own options are unknown, so its command may start at any later word."""
        output = self._plain_command(words, literals, piped)
        is_wrapper = program_of(words) in programs.WRAPPERS
        if not is_wrapper and programs.WRAPPING_SUBCOMMANDS.isdisjoint(words[1:8]):
            return output
        found = self._files_listed(words) if "{}" in words else []  # by `find -exec`
        for start, word in enumerate(words[1:_MAX_WRAPPER_WORDS], 1):
            if len(word.split(maxsplit=1)) > 1:
                output = max(output, self.script(word))
            elif not word.startswith("-") and program_of([word]) != "cd":
                output = max(output, self._plain_command(words[start:] + found, literals, piped))
                if program_of([word]) in programs.READERS:
                    break
        return max([output, *map(self.script, literals)]) if is_wrapper else output

    def _files_listed(self, words: list[str]) -> list[str]:
        """The secret files that `ls` or `find` is asked for, and not asked to leave out."""
        words = words[:_MAX_WRAPPER_WORDS]
        left_out = {words[n + 2] for n in range(len(words) - 2) if words[n] in ("-not", "!")}
        left_out |= {words[n - 1] for n in range(1, len(words)) if words[n] == "-prune"}
        return [word for word in words[1:] if word not in left_out and self._is_secret_file(word)]

    def _plain_command(self, words: list[str], literals: list[str], piped: Output) -> Output:
        program, arguments = program_of(words), words[1:]
        if program == "cd" and arguments:
            self._folder = arguments[-1]
        if program in programs.COPIERS and any(map(self._is_secret_file, arguments[:-1])):
            self._write(arguments[-1], [], Output.SECRET)
        if program == "read" and piped >= Output.MIXED:
            self._is_secret_variable |= dict.fromkeys(arguments, True)
        if program == "done" and piped >= Output.MIXED:  # the loop has read a secret file
            return Output.MIXED
        if not words or program in programs.SILENT or program in programs.COPIERS:
            return Output.NONE
        if program in programs.ECHOES:
            is_secret = any(map(self._expands_to_secret, arguments))
            return Output.SECRET if is_secret else Output.ORDINARY
        if program in programs.ENVIRONMENT_LISTERS:
            return environment_listing(program, arguments, self._holds_secret)
        if program in programs.READERS:
            return self._reader(program, arguments, literals, piped)
        if has_row(secret_commands.STORE_SECRETS, program, arguments):
            self.stored += [*literals, *stored_values(arguments)]
            return Output.ORDINARY
        if program in programs.SUMMARISERS:
            return Output.ORDINARY
        own = self._by_purpose(program, arguments, literals)
        return max(own, min(piped, Output.MIXED))  # an unknown program may pass its input on

    def _by_purpose(
        self, program: str, arguments: Sequence[str], literals: Sequence[str]
    ) -> Output:
        if "--help" in arguments:
            return Output.ORDINARY
        if has_row(secret_commands.PRINT_SECRETS, program, arguments):
            return Output.SECRET
        if program == "git" and self._git_prints_secret_file(arguments):
            return Output.SECRET
        if program in programs.INTERPRETERS and code_prints_secret(
            [*arguments, *literals], self._is_secret_file
        ):
            return Output.MIXED
        if has_row(secret_commands.MAY_PRINT_SECRETS, program, arguments) or selects_secret(
            program, arguments
        ):
            return Output.MIXED
        if program not in programs.NEVER_BY_WORDING and promises_secret(program, arguments):
            return Output.MIXED
        is_listing = has_row(secret_commands.PRINT_SETTINGS, program, arguments)
        return Output.SETTINGS if is_listing else Output.ORDINARY

    def _reader(
        self, program: str, arguments: list[str], literals: list[str], piped: Output
    ) -> Output:
        script, files = script_and_files(program, arguments)
        secret = list(filter(self._is_secret_file, files))
        if program == "tee":
            for path in files:
                self._write(path, literals, piped)
            return Output.SECRET if secret else piped
        if program in ("sed", "gsed", "perl", "yq") and has_option(arguments, _IN_PLACE):
            self.written += script if secret else []
            return Output.NONE
        if program in programs.SEARCHERS:
            if has_option(arguments, _NAMES_ONLY):
                return Output.ORDINARY
            self.searches = True
            if has_option(arguments, _NO_FILE_NAMES):
                piped = max(piped, Output.SETTINGS)
            elif len(files) > 1 or (files and searches_folder(program, arguments, files[0])):
                return Output.ORDINARY  # each hit names its file, and is judged by that
        if secret:
            return Output.SECRET
        if any(map(is_settings_file, files)):
            piped = max(piped, Output.SETTINGS)
        # `env | grep TOKEN` picks out the secret, and `| cut` may then drop its name.
        if piped is Output.SETTINGS and any(map(_SECRET_HINT.search, script)):
            return Output.MIXED
        if selects_secret(program, arguments):
            return max(piped, Output.MIXED)
        if any(map(self._expands_to_secret, literals)):
            return Output.SECRET
        return max(piped, Output.ORDINARY)

    def _git_prints_secret_file(self, arguments: Sequence[str]) -> bool:
        """Patches need no rule here, since they name their files."""
        self.searches |= not {"grep", "diff", "show", "log", "stash"}.isdisjoint(arguments)
        if "show" in arguments or "cat-file" in arguments:
            return any(self._is_secret_file(word.partition(":")[2]) for word in arguments)
        return "blame" in arguments and any(map(self._is_secret_file, arguments))

    def _write(self, path: str, literals: Sequence[str], output: Output) -> None:
        if self._is_secret_file(path):
            self.written += literals
        elif (
            output is Output.SECRET and not path.startswith("/dev/") and file_name(path).strip(".")
        ):
            self.new_copies[file_name(path)] = None

    def _expands_to_secret(self, word: str) -> bool:
        if any(map(self._holds_secret, _VARIABLE.findall(word))):
            return True
        # `$(<file)` reads the file, with no command.
        scripts = (f"cat {each}" if each.startswith("<") else each for each in substitutions(word))
        return any(self.script(script) >= Output.MIXED for script in scripts)

    def _is_secret_file(self, word: str) -> bool:
        if not word or word.startswith(("-", "!")) or "\n" in word:
            return False
        if not self._file_variables.isdisjoint(_VARIABLE.findall(word)):
            return True
        path = word.removeprefix("if=")
        if path in _RANDOM_DEVICES:
            return True
        if file_name(path) in self._copies or file_name(path) in self.new_copies:
            return True
        # A glob stands for its shortest match and a longer one: `.env*`, `secrets/*`.
        matches = {path.replace("*", ""), path.replace("*", "x")}
        return any(is_secret_file(f"{self._folder}/{match}") for match in matches)
