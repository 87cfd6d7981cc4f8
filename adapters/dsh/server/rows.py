"""Starts the two rows, changes their settings and stops them."""

from collections.abc import Callable

from ....core.retry.progress import progress_timeouts_ms
from ....core.settings import CapsuleSettings, RetrySettings
from ....core.settings.files import parse_settings
from ....ports.outbound.clock import Clock
from . import messages
from .capsule_row import CapsuleRow
from .fallbacks import check_for_dsh
from .private_values import PrivateValues
from .retry_row import Reasons, RetryRow


class Rows:
    """A row is off until configured."""

    def __init__(
        self,
        clock: Clock,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
    ) -> None:
        self.clock = clock
        self._send = send
        self._notify_user = notify_user
        self._reasons = Reasons()
        self._private = PrivateValues()
        self.retry: RetryRow | None = None
        self.capsules: CapsuleRow | None = None

    def configure(self, message: messages.Configure) -> None:
        if message.row == "reconnect":
            retry = parse_settings(RetrySettings, message.settings)
            check_for_dsh(retry)
            self.retry = self.retry or RetryRow(
                self.clock, retry, self._send, self._notify_user, self._reasons, self._private
            )
            self.retry.service.configure(retry)
            timeouts, shared = progress_timeouts_ms(retry), self.retry.service.is_shared
            listed = [{"provider": each.provider, "model": each.model} for each in retry.fallbacks]
            self._send(messages.Configured(message.id, 0, timeouts, shared, listed))
        else:
            capsule = parse_settings(CapsuleSettings, message.settings)
            self.capsules = self.capsules or CapsuleRow(
                self.clock, capsule, self._send, self._notify_user, self._reasons, self._private
            )
            self._private.patterns = capsule.redact_patterns
            self.capsules.service.configure(capsule)
            self._send(messages.Configured(message.id, self.capsules.service.history_size))

    def unload(self, message: messages.Unload) -> None:
        done = messages.Done(message.id)
        if message.row == "failure-capsule" and self.capsules:
            capsules, self.capsules = self.capsules, None
            capsules.service.close().add_done_callback(lambda _: self._send(done))
            return
        if message.row == "reconnect" and self.retry:
            retry, self.retry = self.retry, None
            retry.service.close()
        self._send(done)

    def close(self) -> None:
        """End every wait, and block until every capsule is written."""
        if self.retry:
            self.retry.service.close()
        if self.capsules:
            self.capsules.service.close().result()
