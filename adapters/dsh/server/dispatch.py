"""Hands each message of the relay to its row."""

from collections.abc import Callable

from ....core.retry.machine import RequestPhase
from ....core.retry.progress import progress_timeouts_ms
from ....core.settings import CapsuleSettings, RetrySettings
from ....core.settings.files import parse_settings
from ....ports.outbound.clock import Clock
from ...manual_clock import ManualClock
from . import messages, wire
from .capsule_row import CapsuleRow, SessionMessage, fact_of
from .fallbacks import check_for_dsh
from .private_values import PrivateValues
from .retry_row import Reasons, RetryRow


class Server:
    """`send` and `notify_user` are called from several threads. A row is off until configured."""

    def __init__(
        self,
        clock: Clock,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
    ) -> None:
        self._clock = clock
        self._send = send
        self._notify_user = notify_user
        self._reasons = Reasons()
        self._private = PrivateValues()
        self._retry: RetryRow | None = None
        self._capsules: CapsuleRow | None = None

    def receive(self, line: bytes) -> None:
        message = None
        try:
            message = wire.decode(line)
            self._dispatch(message)
        except (ValueError, OverflowError) as error:
            self._send(messages.Error(getattr(message or error, "id", None), str(error)))

    def close(self) -> None:
        """End every wait, and block until every capsule is written."""
        if self._retry:
            self._retry.service.close()
        if self._capsules:
            self._capsules.service.close().result()

    def _dispatch(self, message: messages.Incoming) -> None:
        retry, capsules = self._retry, self._capsules
        match message:
            case _ if capsules and isinstance(message, SessionMessage):
                capsules.service.handle(fact_of(message))
            case messages.ReviewFailure() if retry:
                retry.review(message)
            case messages.ReviewFailure():
                raise ValueError("reconnect is not loaded")
            case messages.RequestFailed() if retry:
                retry.failed(message)
            case messages.RequestFailed(id, request):
                self._send(
                    messages.GiveUpMessage(
                        id, request, RequestPhase.ABORTED, "reconnect is not loaded"
                    )
                )
            case messages.RequestResubmitted(request) if retry:
                retry.resubmitted(request)
            case messages.RequestSucceeded() if retry:
                retry.succeeded(message)
            case messages.RequestAborted(request) if retry:
                retry.aborted(request)
            case messages.ChooseRoute() if retry:
                self._send(retry.routed.choose(message))
            case messages.ChooseRoute(id, _, _, chosen):
                self._send(messages.RouteMessage(id, chosen, down=False))
            case messages.AwaitTurn() if retry:
                retry.turns.await_turn(message)
            case messages.AwaitTurn(id):
                self._send(messages.Turn(id, paced=False))
            case messages.TryFailed() if retry:
                retry.try_failed(message)
            case messages.LeaveQueue(place) if retry:
                retry.turns.leave(place)
            case messages.HostDescribed() if capsules:
                capsules.describe_host(message)
            case messages.Checkpoint(id) if capsules:
                settled = capsules.service.settled()
                settled.add_done_callback(lambda _: self._send(messages.Settled(id, _.result())))
            case messages.Checkpoint(id):
                self._send(messages.Settled(id, whole=True))
            case messages.ListCapsules() if capsules:
                capsules.list_capsules(message)
            case messages.ListCapsules():
                raise ValueError("failure-capsule is not loaded")
            case messages.Configure():
                self._configure(message)
            case messages.Unload():
                self._unload(message)
            case messages.Ping(id):
                self._send(messages.Done(id))
            case messages.UseVirtualClock(wall_ms):
                if retry or capsules:
                    raise ValueError("use-virtual-clock must come before configure")
                self._clock = ManualClock(wall_ms=wall_ms, auto_advance=False)
            case messages.Advance(id, ms, hold):
                if not isinstance(self._clock, ManualClock):
                    raise ValueError("advance needs use-virtual-clock")
                self._clock.advance(ms, hold=hold)
                self._send(messages.Done(id))

    def _configure(self, message: messages.Configure) -> None:
        if message.row == "reconnect":
            retry = parse_settings(RetrySettings, message.settings)
            check_for_dsh(retry)
            self._retry = self._retry or RetryRow(
                self._clock, retry, self._send, self._notify_user, self._reasons, self._private
            )
            self._retry.service.configure(retry)
            timeouts, shared = progress_timeouts_ms(retry), self._retry.service.is_shared
            listed = [{"provider": each.provider, "model": each.model} for each in retry.fallbacks]
            self._send(messages.Configured(message.id, 0, timeouts, shared, listed))
        else:
            capsule = parse_settings(CapsuleSettings, message.settings)
            self._capsules = self._capsules or CapsuleRow(
                self._clock, capsule, self._send, self._notify_user, self._reasons, self._private
            )
            self._private.patterns = capsule.redact_patterns
            self._capsules.service.configure(capsule)
            self._send(messages.Configured(message.id, self._capsules.service.history_size))

    def _unload(self, message: messages.Unload) -> None:
        done = messages.Done(message.id)
        if message.row == "failure-capsule" and self._capsules:
            capsules, self._capsules = self._capsules, None
            capsules.service.close().add_done_callback(lambda _: self._send(done))
            return
        if message.row == "reconnect" and self._retry:
            retry, self._retry = self._retry, None
            retry.service.close()
        self._send(done)
