"""The one place where the ports get their default adapters."""

import codecs
import logging
import platform
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from ..core.capsule.attempts import FailedAttempt
from ..core.capsule.evidence import Environment
from ..core.capsule.outcomes import Outcome
from ..core.printable import one_line
from ..core.settings import CapsuleSettings, RetrySettings
from ..ports.inbound.capsules import Capsules, NewWriter, Writer
from ..ports.inbound.retries import Retries
from ..ports.outbound import Clock, FileSystem, Git, RouteStore
from .clock import SystemClock
from .filesystem import LocalFileSystem
from .git import SubprocessGit
from .redact import process_redaction
from .route_store import opener, problem_with, shown, store_address
from .runtime.capsule_service import CapsuleService
from .runtime.capsule_writer import CapsuleWriter
from .runtime.folder_sizes import FolderSizes
from .runtime.retry_service import RetryService
from .runtime.store_link import StoreLink

_LOG = logging.getLogger("dsh_lifeline")

# Nothing may be imported during a failure: a child that is forked meanwhile would hang on the
# import lock. `platform` and the codecs import modules on first use, so they are used now.
_PLATFORM = platform.python_version(), sys.platform, platform.machine()
for _encoding in ("ascii", "latin-1", "utf-8-sig", "utf-16-be", "utf-16-le"):
    codecs.lookup(_encoding)


def default_clock() -> Clock:
    return SystemClock()


def retry_service(
    clock: Clock,
    settings: RetrySettings,
    warn: Callable[[str], None] = _LOG.warning,
    *,
    open_store: Callable[[], RouteStore] | None = None,
    folder: Path | None = None,
) -> Retries:
    """`open_store` takes the place of `sharedState`, whose relative path starts at `folder`."""

    def link_for(settings: RetrySettings) -> StoreLink | None:
        address = store_address(settings, folder) or ""

        def lost(error: Exception) -> None:
            name = "The route store" if open_store else f"sharedState {shown(address)}"
            cause = problem_with(address, error)
            warn(one_line(f"{name} cannot be used, so this process goes on alone: {cause}"))

        return (
            StoreLink(open_store or opener(address), clock, lost) if open_store or address else None
        )

    return RetryService(clock, settings, link_for)


def capsule_service(
    clock: Clock,
    new_writer: NewWriter,
    settings: CapsuleSettings,
    on_outcome: Callable[[Outcome], None],
    explain: Callable[[str, FailedAttempt], FailedAttempt] | None = None,
) -> Capsules:
    return CapsuleService(clock, new_writer, settings, on_outcome, explain)


def capsule_writer(
    files: FileSystem | None = None,
    git: Git | None = None,
    secrets: Iterable[str] = (),
    *,
    live: bool = True,
    clock: Clock | None = None,
    folder_sizes: FolderSizes | None = None,
) -> Writer:
    """A writer for one batch. It reads the environment now: the host may set a key at any time."""
    private = process_redaction(secrets)
    return CapsuleWriter(
        LocalFileSystem() if files is None else files,
        SubprocessGit() if git is None else git,
        Environment(*_PLATFORM, private.home, private.known_values, live),
        default_clock() if clock is None else clock,
        FolderSizes() if folder_sizes is None else folder_sizes,
    )
