"""The `reconnect` row: requests from the relay, answered by the retry service."""

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from os.path import expanduser
from pathlib import Path

from attrs import evolve

from ....core import codes
from ....core.capsule.attempts import FailedAttempt
from ....core.classify import refine
from ....core.classify.text import shortened
from ....core.printable import one_line
from ....core.retry.machine import GiveUp, RequestPhase, Wait
from ....core.retry.notices import describe_request, give_up_notice, route_name, wait_notice
from ....core.retry.precedence import code_for_the_harness, outranks_the_harness
from ....core.retry.route import route_key
from ....core.retry.session_log import (
    ChainAddress,
    catch_up,
    read_failure,
    retry_event,
    started_event,
)
from ....core.settings import RetrySettings
from ....ports.inbound.retries import RetryChain
from ....ports.outbound.clock import Clock
from ...wiring import retry_service
from . import messages
from .fallbacks import RoutedRequest, RoutedRequests
from .private_values import PrivateValues
from .turns import Turns
from .waits import Waits


class Reasons:
    """Why recent decisions were taken. DSH's log has no field for that, and capsules want it."""

    _KEPT = 4096

    def __init__(self) -> None:
        self._reasons: OrderedDict[tuple[object, ...], str] = OrderedDict()

    def note(self, session: str, turn: int, step: int, retry: int | None, reason: str) -> None:
        self._reasons[session, turn, retry and step, retry] = reason
        if len(self._reasons) > self._KEPT:
            self._reasons.popitem(last=False)

    def explain(self, session: str, attempt: FailedAttempt) -> FailedAttempt:
        key = session, attempt.turn, attempt.retry and attempt.step, attempt.retry
        reason = self._reasons.pop(key, None) if attempt.ours else None
        return evolve(attempt, reason=reason) if reason else attempt


class RetryRow:
    def __init__(
        self,
        clock: Clock,
        settings: RetrySettings,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
        reasons: Reasons,
        private: PrivateValues,
    ) -> None:
        self.service = retry_service(clock, settings, notify_user, folder=Path(expanduser("~")))
        self.turns = Turns(self.service, send, lambda line: notify_user(one_line(line)))
        self.routed = RoutedRequests(
            self.service, lambda line: notify_user(one_line(private.redacted(line)))
        )
        self.waits = Waits(clock)
        self._clock = clock
        self._send = send
        self._notify_user = notify_user
        self._reasons = reasons
        self._private = private
        self._chains: dict[str, tuple[RetryChain, ChainAddress]] = {}

    def review(self, asked: messages.ReviewFailure) -> None:
        failure = refine(read_failure(asked.failure), asked.detail, self._clock.wall_ms())
        exclusive = outranks_the_harness(failure, self.service.settings)
        self._send(
            messages.Reviewed(asked.id, code_for_the_harness(failure), failure.message, exclusive)
        )

    def try_failed(self, told: messages.TryFailed) -> None:
        self.turns.failed(
            told, refine(read_failure(told.failure), told.detail, self._clock.wall_ms())
        )

    def failed(self, message: messages.RequestFailed) -> None:
        routed = self._routed(message)
        chain, address = self._chains.get(message.request) or (
            routed.chain if routed else self.service.chain(_route_key(message)),
            ChainAddress(message.request, message.turn, message.step, message.provider),
        )
        if chain.request.phase is RequestPhase.WAITING:
            self._send(messages.Error(message.id, "a request that is waiting cannot fail"))
            return
        if not routed:
            clock_offset_ms = self._clock.monotonic_ms() - self._clock.wall_ms()
            chain.request, address = catch_up(
                chain.request, address, message.logged, clock_offset_ms, self.service.settings
            )
        reported = read_failure(message.failure)
        answer = chain.failed(refine(reported, message.detail, self._clock.wall_ms()))
        if routed and isinstance(answer, Wait):
            address, answer = routed.log_entry(message, answer)
        if message.purpose is None:
            retry = answer.retry if isinstance(answer, Wait) else None
            self._reasons.note(message.session, message.turn, message.step, retry, answer.reason)
        if isinstance(answer, GiveUp):
            self.aborted(message.request)
            self._send(
                messages.GiveUpMessage(message.id, message.request, answer.phase, answer.reason)
            )
            self.waits.gave_up(message, answer)
            self._announce(message, answer, chain.request.retries)
            return

        def wait_ended(resubmit: Future[bool]) -> None:
            ending = messages.Resubmit if resubmit.result() else messages.Cancelled
            self._send(ending(message.request, answer.retry))

        self._chains[message.request] = chain, address
        logged = evolve(reported, message=answer.failure.message)
        events = retry_event(address, answer, logged), started_event(address, answer.retry)
        self._send(
            messages.WaitMessage(
                message.id, message.request, answer.delay_ms, answer.reason, *events
            )
        )
        self.waits.began(message.session, address.retry_id, answer.retry, chain)
        chain.resubmit.add_done_callback(wait_ended)
        self._announce(message, answer, chain.request.retries)

    def resubmitted(self, request: str) -> None:
        if known := self._chains.get(request):
            known[0].resubmitted()

    def succeeded(self, message: messages.RequestSucceeded) -> None:
        known = self._chains.pop(message.request or "", None)
        if self.routed.ended(message.request or "", has_succeeded=True):
            return
        if known:
            known[0].succeeded()
            known[0].abort()  # in case it was still waiting, which the machine counts as no success
        else:
            self.service.succeeded(_route_key(message))

    def aborted(self, request: str) -> None:
        self.routed.ended(request, has_succeeded=False)
        if known := self._chains.pop(request, None):
            known[0].abort()

    def _routed(self, failed: messages.RequestFailed) -> RoutedRequest | None:
        """A request keeps the routes that it began with, also if that was just one."""
        is_new = failed.request not in self._chains
        if failed.chosen and self.service.settings.fallbacks and is_new:
            self.routed.find(failed.request, failed.session, failed.chosen, failed.unusable)
        routed = self.routed.open.get(failed.request)
        if routed:
            routed.was_sent_to(messages.ModelChoice(failed.provider, failed.model))
        return routed

    def _announce(
        self, message: messages.RequestFailed, answer: Wait | GiveUp, retries: int
    ) -> None:
        """One line on standard error, unless the user sees the step's own countdown."""
        failure = answer.failure
        if message.watched and message.purpose is None:
            return
        if failure.code in codes.ABORTED | codes.NEEDS_SMALLER_REQUEST and isinstance(
            answer, GiveUp
        ):
            return  # the first needs no notice, and DSH may yet recover from the second
        self._private.credentials_file = message.credentials_file or self._private.credentials_file
        route = route_name(message.provider, message.model)
        request = describe_request(route, message.session, message.purpose or "model")
        if isinstance(answer, Wait):
            succeeded = self.service.has_succeeded(_route_key(message))
            cause = self._private.redacted(shortened(failure.message))
            line = wait_notice(request, answer, cause, route_has_succeeded=succeeded)
        else:
            line = give_up_notice(request, failure, retries, self._private.redacted(answer.reason))
        self._notify_user(one_line(line))


def _route_key(message: messages.RequestFailed | messages.RequestSucceeded) -> str:
    return route_key(message.provider, message.model)
