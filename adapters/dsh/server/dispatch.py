"""Hands each message of the relay to its row."""

from collections.abc import Callable

from ....core.retry.machine import RequestPhase
from ....ports.outbound.clock import Clock
from ...manual_clock import ManualClock
from . import messages, wire
from .capsule_row import SessionMessage
from .rows import Rows


class Server:
    """`send` and `notify_user` are called from several threads."""

    def __init__(
        self,
        clock: Clock,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
    ) -> None:
        self._send = send
        self._rows = Rows(clock, send, notify_user)

    def receive(self, line: bytes) -> None:
        message = None
        try:
            message = wire.decode(line)
            self._dispatch(message)
        except (ValueError, OverflowError) as error:
            self._send(messages.Error(getattr(message or error, "id", None), str(error)))

    def close(self) -> None:
        self._rows.close()

    def _dispatch(self, message: messages.Incoming) -> None:
        retry, capsules = self._rows.retry, self._rows.capsules
        match message:
            case _ if capsules and isinstance(message, SessionMessage):
                capsules.follow(message)
            case messages.ReviewFailure() if retry:
                retry.review(message)
            case messages.RetryNow() if retry:
                self._send(retry.waits.hurry(message))
            case messages.DescribeWaits() if retry:
                self._send(retry.waits.describe(message))
            case messages.ReviewFailure() | messages.RetryNow() | messages.DescribeWaits():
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
                capsules.checkpoint(id)
            case messages.Checkpoint(id):
                self._send(messages.Settled(id, whole=True))
            case messages.ListCapsules() | messages.DescribeCapsules() | messages.ReadCapsule():
                if not capsules:
                    raise ValueError("failure-capsule is not loaded")
                capsules.answer(message)
            case messages.Configure():
                self._rows.configure(message)
            case messages.Unload():
                self._rows.unload(message)
            case messages.Ping(id):
                self._send(messages.Done(id))
            case messages.UseVirtualClock(wall_ms):
                if retry or capsules:
                    raise ValueError("use-virtual-clock must come before configure")
                self._rows.clock = ManualClock(wall_ms=wall_ms, auto_advance=False)
            case messages.Advance(id, ms, hold):
                if not isinstance(self._rows.clock, ManualClock):
                    raise ValueError("advance needs use-virtual-clock")
                self._rows.clock.advance(ms, hold=hold)
                self._send(messages.Done(id))
