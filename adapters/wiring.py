"""The one place where the ports get their default adapters."""

import codecs
import platform
import sys
from collections.abc import Callable, Iterable

from ..core.capsule.attempts import FailedAttempt
from ..core.capsule.evidence import Environment
from ..core.capsule.outcomes import Outcome
from ..core.settings import CapsuleSettings, RetrySettings
from ..ports.inbound.capsules import Capsules, NewWriter, Writer
from ..ports.inbound.retries import Retries
from ..ports.outbound import Clock, FileSystem, Git
from .clock import SystemClock
from .filesystem import LocalFileSystem
from .git import SubprocessGit
from .redact import process_redaction
from .route_store import MemoryRouteStore
from .runtime.capsule_service import CapsuleService
from .runtime.capsule_writer import CapsuleWriter
from .runtime.folder_sizes import FolderSizes
from .runtime.retry_service import RetryService

# Nothing may be imported during a failure: a child that is forked meanwhile would hang on the
# import lock. `platform` and the codecs import modules on first use, so they are used now.
_PLATFORM = platform.python_version(), sys.platform, platform.machine()
for _encoding in ("ascii", "latin-1", "utf-8-sig", "utf-16-be", "utf-16-le"):
    codecs.lookup(_encoding)


def default_clock() -> Clock:
    return SystemClock()


def retry_service(clock: Clock, settings: RetrySettings) -> Retries:
    return RetryService(clock, MemoryRouteStore(), settings)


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
