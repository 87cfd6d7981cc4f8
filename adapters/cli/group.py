"""The `dsh-lifeline` command. Each subcommand's module loads only when it is run."""

import importlib
import sys

import click

from ...core.printable import one_line
from ...core.version import NAME, VERSION
from .paths import expand_paths_of
from .process import ready_streams

BAD_INPUT = 2

# Each is `command` in the module of that name. Its docstring continues the help given here.
COMMANDS = {
    "demo": "Watch the real harness survive an outage and leave a capsule.",
    "install": "Install or update the plugin in a DSH profile.",
    "uninstall": "Remove the plugin from a DSH profile.",
    "doctor": "Check the installation, and say how to fix it.",
    "list": "List the capsules in a folder, with repeats grouped.",
    "show": "Show a capsule in the terminal, or as one HTML page.",
    "verify": "Check a capsule's digests, and scan it again for secrets.",
    "redact": "Remove secrets from text, or clean a capsule again.",
    "pack": "Write capsules for the failures in session logs.",
    "replay": "Show what other retry settings would have decided.",
    "prune": "Delete old capsules.",
    "serve": "Speak the JSON-lines protocol; the DSH plugin runs this.",
    "conformance": "Run the conformance vectors against an implementation.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f".{cmd_name}", __package__).command
        command.help = "\n\n".join(filter(None, [COMMANDS[cmd_name], command.__doc__]))
        expand_paths_of(command)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:  # click itself would print four lines
            raise ValueError(error.format_message()) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name=NAME)
def cli() -> None:
    """Retry model requests through outages, and pack each real failure into a redacted ZIP."""


def main() -> None:
    """Bad input is a `ValueError` or an `OSError`, and gets one line with no traceback."""
    ready_streams()
    try:
        cli(prog_name=NAME, windows_expand_args=False)  # it would rewrite secrets too
    except (OSError, ValueError, MemoryError) as error:
        click.echo(f"{NAME}: error: {describe(error)}", err=True)
        sys.exit(BAD_INPUT)


def describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory for this input"
    if isinstance(error, OSError) and error.filename and error.strerror:
        return one_line(f"{error.filename}: {error.strerror}")
    return one_line(str(error))
