"""The capsule half: sessions in, paths of redacted ZIP files out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self, Unpack

from ...core.capsule.facts import Host, Plugin
from ...core.settings import CapsuleSettings, SettingsError
from ...ports.outbound import Clock, EventSource, FileSystem, Git
from .capsule_context import CapsuleContext, Listener
from .options import CapsuleOptions, changed, check_callbacks, checked_secrets, options_in_file
from .registry import SessionRegistry, header_for, new_session_id
from .session import Session


class FailureCapsules:
    """Packs each failure of its sessions on a thread of its own. Safe to share.

    `on_capsule` is called on another one. `secrets` are values to redact. `harness`,
    `harness_version` and `plugins` describe the host. A bad setting raises `SettingsError`.
    """

    def __init__(
        self,
        *,
        on_capsule: Listener | None = None,
        secrets: Iterable[str] = (),
        harness: str | None = None,
        harness_version: str | None = None,
        plugins: Iterable[Plugin | str] | None = None,
        clock: Clock | None = None,
        files: FileSystem | None = None,
        git: Git | None = None,
        **settings: Unpack[CapsuleOptions],
    ) -> None:
        check_callbacks(on_capsule=on_capsule)
        inventory = None if plugins is None else _inventory(plugins)
        values = checked_secrets(secrets)
        self._context = CapsuleContext(
            changed(CapsuleSettings(), settings),
            clock=clock,
            files=files,
            git=git,
            host=Host(harness, harness_version, plugins=inventory),
            listener=on_capsule,
            secrets=values,
        )
        self._sessions = SessionRegistry(self._context)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str], **arguments: Any) -> Self:
        """With the settings of a `--config` file. `arguments` are the constructor's, and win."""
        return cls(**options_in_file(CapsuleSettings, path) | arguments)

    @property
    def settings(self) -> CapsuleSettings:
        return self._context.service.settings

    @property
    def paths(self) -> list[Path]:
        """The capsules so far, oldest first. After `close` these are all of them."""
        return self._context.paths.copy()

    def configure(self, **settings: Unpack[CapsuleOptions]) -> None:
        """Change settings. They apply from the next event."""
        with self._sessions.lock:
            self._context.service.configure(changed(self.settings, settings))

    def session(
        self, id: str | None = None, *, cwd: str | os.PathLike[str] | None = None
    ) -> Session:
        """Open a session, by default with a new id in the current folder, or find an open one."""
        session_id = new_session_id() if id is None else str(id)
        return Session(self._sessions.open(session_id, header_for(cwd)))

    def consume(self, source: EventSource) -> None:
        """Take the sessions of an event source, until it ends or the capsules are closed."""
        for fact in source.facts():
            with self._sessions.lock:
                if self._sessions.closed:
                    return
                self._context.service.handle(fact)

    def flush(self, timeout: float | None = None) -> bool:
        """Wait until the capsules of all failures so far are written, and `on_capsule` is told.

        False if that took `timeout` seconds or, without one, if it got stuck.
        """
        return self._context.flush(timeout)

    async def aflush(self, timeout: float | None = None) -> bool:
        """`flush`, without blocking the event loop."""
        return await self._context.flush_async(timeout)

    def close(self) -> None:
        """Close every session, and `flush`."""
        self._sessions.close()
        self.flush()

    async def aclose(self) -> None:
        """`close`, without blocking the event loop."""
        self._sessions.close()
        await self.aflush()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _inventory(plugins: Iterable[Plugin | str]) -> tuple[Plugin, ...]:
    listed = [plugins] if isinstance(plugins, str) else list(plugins)
    for each in listed:
        if not isinstance(each, Plugin | str):
            raise SettingsError(f"plugins must be names or Plugin values, got {each!r}")
    return tuple(Plugin(each, each) if isinstance(each, str) else each for each in listed)
