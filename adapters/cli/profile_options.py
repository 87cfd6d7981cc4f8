"""Options of the commands that work on a DSH profile."""

from pathlib import Path

import click

profile_option = click.option(
    "--profile",
    required=True,
    metavar="P",
    help="The profile: web, desktop, headless, sdk, sdk-minimal, acp or your own.",
)
home_option = click.option(
    "--dsh-home",
    type=click.Path(file_okay=False, path_type=Path),
    help="DSH's home.  [default: $DSH_HOME, then ~/.dsh]",
)
