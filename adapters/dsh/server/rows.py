"""Starts the two rows, changes their settings and stops them."""

from collections.abc import Callable, Iterator

from ....core.camel_json import camel_converter
from ....core.json_codec import as_object
from ....core.retry.progress import progress_timeouts_ms
from ....core.settings import CapsuleSettings, RetrySettings, SettingsError
from ....core.settings.cautious import cautious_settings, writes_capsules
from ....core.settings.files import parse_settings
from ....ports.outbound.clock import Clock
from . import messages
from .capsule_row import CapsuleRow
from .fallbacks import check_for_dsh
from .messages.control import Refusal, Row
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
        self._accepted_for_capsules = CapsuleSettings()
        self.retry: RetryRow | None = None
        self.capsules: CapsuleRow | None = None

    def configure(self, message: messages.Configure) -> None:
        try:
            settings = _read(message.row, message.settings)
        except SettingsError as error:
            self._send(messages.Error(message.id, str(error), self._refuse(message)))
            return
        if message.check_only:
            self._send(messages.Configured(message.id))
        elif isinstance(settings, RetrySettings):
            self._configure_retry(message.id, settings)
        else:
            self._accepted_for_capsules = settings
            capsules = self._configure_capsules(settings)
            self._send(messages.Configured(message.id, capsules.service.history_size))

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

    def _configure_retry(self, id: int, settings: RetrySettings) -> None:
        self.retry = self.retry or RetryRow(
            self.clock, settings, self._send, self._notify_user, self._reasons, self._private
        )
        self.retry.service.configure(settings)
        timeouts, shared = progress_timeouts_ms(settings), self.retry.service.is_shared
        listed = [{"provider": each.provider, "model": each.model} for each in settings.fallbacks]
        self._send(messages.Configured(id, 0, timeouts, shared, listed))

    def _configure_capsules(self, settings: CapsuleSettings) -> CapsuleRow:
        self.capsules = self.capsules or CapsuleRow(
            self.clock, settings, self._send, self._notify_user, self._reasons, self._private
        )
        self._private.patterns = settings.redact_patterns
        self.capsules.service.configure(settings)
        return self.capsules

    def _refuse(self, message: messages.Configure) -> Refusal:
        problems = dict(_problems(message.row, message.settings))
        row = self.retry if message.row == "reconnect" else self.capsules
        if row is None:
            return Refusal(problems, "off")
        if message.check_only or row is self.retry:
            return Refusal(problems, "unchanged")
        cautious = cautious_settings(self._accepted_for_capsules, message.settings)
        self._configure_capsules(cautious)
        in_force = camel_converter().unstructure(cautious)
        return Refusal(problems, "stricter" if writes_capsules(cautious) else "paused", in_force)


def _read(row: Row, config: object) -> RetrySettings | CapsuleSettings:
    if row == "failure-capsule":
        return parse_settings(CapsuleSettings, config)
    settings = parse_settings(RetrySettings, config)
    check_for_dsh(settings)
    return settings


def _problems(row: Row, config: object) -> Iterator[tuple[str, str]]:
    for key, value in as_object(config).items():
        try:
            _read(row, {key: value})
        except SettingsError as error:
            yield key, str(error)
