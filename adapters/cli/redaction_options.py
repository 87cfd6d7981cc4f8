"""What `redact` and `verify` can be told beyond the built-in rules."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ...core.settings import CapsuleSettings
from ..redact import redaction_context
from .config_file import config_option, load_settings


def redaction_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives `command` one `context` argument in place of these options."""

    @click.option("--secret", "secrets", multiple=True, metavar="VALUE", help="A further secret.")
    @click.option(
        "--secrets-from",
        type=click.Path(path_type=Path),
        metavar="FILE",
        help="Further secrets, one a line. This keeps them out of the shell's history.",
    )
    @click.option(
        "--pattern",
        "patterns",
        multiple=True,
        metavar="REGEX",
        help="A further pattern. The secret is group 1, or else the whole match.",
    )
    @click.option("--allow", multiple=True, metavar="VALUE", help="A value that is no secret.")
    @click.option(
        "--workspace",
        type=click.Path(readable=False),
        metavar="PATH",
        help="A path to replace by <workspace>.",
    )
    @config_option
    @wraps(command)
    def with_context(
        secrets: tuple[str, ...],
        secrets_from: Path | None,
        patterns: tuple[str, ...],
        allow: tuple[str, ...],
        workspace: str | None,
        config: Path | None,
        **others: Any,
    ) -> None:
        settings = load_settings(CapsuleSettings, config)
        context = redaction_context(
            (*secrets, *(_lines_of(secrets_from) if secrets_from else ())),
            (*settings.redact_patterns, *patterns),
            (*settings.redact_allow, *allow),
            workspace,
        )
        command(context=context, **others)

    return with_context


def _lines_of(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text") from None
    return [line.strip() for line in lines if line.strip()]
