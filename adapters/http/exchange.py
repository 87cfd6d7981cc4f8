"""One model request over HTTP, with all its tries. It does no I/O, so both transports share it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from attrs import evolve, frozen

from ...core.capsule.attempts import TurnAttempts
from ...core.capsule.target import Target, target_of
from ...core.classify.replies import request_id_in
from ...core.failure import Failure
from ...core.printable import one_line
from ...core.retry.notices import describe_request, ending, give_up_notice
from ...core.retry.progress import progress_timeout_ms
from ...core.retry.route import route_key
from ...core.wire.progress import Progress
from ...core.wire.requests import ModelRequest
from ...core.wire.timeline import partial_reply_events, request_events
from ...core.wire.verdict import error_reply, may_be_billed
from ...ports.inbound.retries import QueuePlace, RetryChain
from ..embed.capsule_future import NO_CAPSULE, CapsuleFuture
from ..embed.notifier import LOG, Notifier
from ..embed.retry_context import RetryContext
from ..embed.route import Route
from ..embed.scopes import enclosing_scopes
from ..provider_errors import ModelFailure
from ..provider_errors.endings import EXTENSION, Ending
from . import repeats
from .credentials import credentials, key_digest
from .evidence import Evidence
from .reply import OF_THE_BODY, Reply, stall

_OF_ANOTHER_BODY = ("content-type", "transfer-encoding")
_SHOWN_DIGITS = 4  # enough to tell keys apart, and too few to test a guess of one


@frozen
class _GiveUp:
    ending: Ending
    retries: int
    reason: str

    @property
    def summary(self) -> str:
        return f"{ending(self.retries)}: {self.reason}"


class Exchange(Route):
    """Its route is the host, the model and a digest of the key."""

    def __init__(
        self, context: RetryContext, request: httpx2.Request, asked: ModelRequest, *, is_live: bool
    ) -> None:
        self._host_and_model = "/".join(filter(None, (request.url.netloc.decode(), asked.model)))
        digest = key_digest(request)
        name = f"{self._host_and_model}#{digest[:_SHOWN_DIGITS]}"
        super().__init__(context, name, route_key(self._host_and_model, digest))
        self.request, self.key_digest = request, digest
        self.interruption: str | None = None
        """Why it was ended from outside."""
        self._asked, self._is_live = asked, is_live
        self._scopes = tuple(enclosing_scopes())  # a stream may be read outside them
        self._stalls = 0
        self._timeout_ms = 0
        self._reply: Reply | None = None
        self._partial_reply: Progress | None = None
        self._chain: RetryChain | None = None
        self._place: QueuePlace | None = None
        self._evidence: Evidence | None = None
        self._attempts = TurnAttempts()
        self._give_up: _GiveUp | None = None
        self._is_concluded = False
        request.extensions.pop(EXTENSION, None)

    @contextmanager
    def sending(self, trace: Callable[..., Any]) -> Iterator[httpx2.Request]:
        """The request for one try. A read timeout is what notices a stream that is silent."""
        self._reply = None
        if self.interruption:
            raise httpx2.ReadError(self.interruption)
        self._timeout_ms = progress_timeout_ms(self.context.service.settings, self._stalls)
        request, given = self.request, self.request.extensions
        request.extensions = {**given, "trace": trace}
        if self._reads_time_out_as_stalls():
            timeouts = {**given.get("timeout", {}), "read": self._timeout_ms / 1000}
            request.extensions["timeout"] = timeouts
        try:
            yield request
        except httpx2.ReadTimeout as error:
            request.extensions = given
            raise self.explained(error) from error.__cause__
        finally:
            request.extensions = given

    def replied(self, upstream: httpx2.Response) -> Reply:
        self._reply = Reply(
            upstream, self.request, self._asked, self._timeout_ms, is_live=self._is_live
        )
        return self._reply

    def explained(self, error: Exception) -> Exception:
        is_a_stall = isinstance(error, httpx2.ReadTimeout) and self._reads_time_out_as_stalls()
        return stall(self._timeout_ms) if is_a_stall else error

    def interrupt(self, reason: str) -> None:
        """End its wait now. It may be called from any thread."""
        self.interruption = reason
        if self._chain:
            self._chain.abort()
        if self._place:
            self._place.leave()

    @property
    def is_open(self) -> bool:
        """It waits, or a try of it is on the network."""
        return not self._is_concluded or bool(self._reply and not self._reply.is_closed)

    def conclude(self) -> None:
        """Nothing more is sent. A request that was given up has its capsule on disk afterwards."""
        capsule = self._pack()
        capsule.wait()
        self._announce(capsule)

    async def conclude_async(self) -> None:
        capsule = self._pack()
        await capsule.wait_async()
        self._announce(capsule)

    def final_response(self, error: Exception) -> httpx2.Response:
        """What makes the SDK raise its usual exception, without a retry of its own."""
        give_up = self._give_up
        if give_up is None:
            raise error
        if isinstance(error, httpx2.HTTPStatusError):
            response = error.response
        elif isinstance(error, httpx2.RequestError):
            repeats.remember(self.request, give_up.ending, error)
            raise error
        elif isinstance(error, ModelFailure):
            response = self._made_up_response(give_up)
        else:
            raise error
        response.headers["x-should-retry"] = "false"
        return response

    def chain(self) -> RetryChain:
        self._chain = chain = super().chain()
        if self.interruption:
            chain.abort()
        return chain

    def place(self) -> QueuePlace:
        self._place = super().place()
        return self._place

    def answered(self, place: QueuePlace) -> None:
        """A stream is in flight until it is closed."""
        if self._reply and self._reply.is_a_stream and not self._reply.check.is_over:
            self._reply.on_close = place.leave
        else:
            place.leave()

    def session(self) -> None:
        """It has none before it fails."""

    def closure(self) -> str | None:
        return self.interruption or super().closure()

    def classify(self, error: BaseException) -> Failure | None:
        failure, reply = super().classify(error), self._reply
        self._stalls += isinstance(error, httpx2.ReadTimeout)
        if failure is None and isinstance(error, httpx2.RequestError):
            reason = "the request cannot be sent: check the base URL and the key"
            return Failure("INVALID_CONFIG", f"{type(error).__name__}: {error}", reason=reason)
        if failure is None or reply is None or not reply.upstream.is_success:
            return failure
        if reply.check.progress.contents:
            self._partial_reply = reply.check.progress
        request_id = failure.request_id or request_id_in(reply.upstream.headers)
        is_billed = may_be_billed(reply.check, failure)
        return evolve(failure, request_id=request_id, may_be_billed=is_billed)

    def target(self, error: BaseException | None) -> Target:
        client = self.request.headers.get("user-agent")
        return target_of(self._host_and_model, self._asked.model, str(self.request.url), client)

    def attempt_log(self) -> Evidence | None:
        if capsules := self.context.capsules:
            self._evidence = Evidence(
                capsules,
                self._scopes,
                credentials(self.request),
                self._conversation,
                self._attempts,
            )
        return self._evidence

    def notifier(self) -> Notifier:
        known = [super().notifier(), *(each.recorder.context.notifier for each in self._scopes[:1])]
        secrets = (*credentials(self.request), *(value for each in known for value in each.secrets))
        return Notifier(secrets, lambda: tuple(p for each in known for p in each.patterns()))

    def gave_up(self, failure: Failure, retries: int, reason: str, *, binding: bool) -> None:
        reason += "" if binding else '; with streams="buffered" it would be retried'
        self._give_up = _GiveUp(Ending(failure, binding), retries, reason)

    def _conversation(self, turn: int | None) -> list[dict[str, Any]]:
        return request_events(self._asked.format, self.request.content, self.target(None), turn)

    def _pack(self) -> CapsuleFuture:
        evidence, give_up = self._evidence, self._give_up
        self._is_concluded, self._evidence, capsule = True, None, NO_CAPSULE
        if give_up:
            self.request.extensions[EXTENSION] = give_up.ending
        if evidence:
            if give_up and not self.interruption:
                events = partial_reply_events(self._partial_reply or Progress(), evidence.turn)
                capsule = evidence.pack(give_up.ending, f"dsh-lifeline: {give_up.summary}", events)
            self._attempts = evidence.attempts
            evidence.close()
        return capsule

    def _announce(self, capsule: CapsuleFuture) -> None:
        """The SDK's exception can be given no note, so the reason for giving up is logged."""
        if give_up := self._give_up:
            request = self.notifier().redacted(describe_request(self.name))
            line = give_up_notice(request, give_up.ending.failure, give_up.retries, give_up.reason)
            path = capsule.result() if capsule.done() else None
            LOG.warning("%s", one_line(f"{line}; see {path}" if path else line))

    def _reads_time_out_as_stalls(self) -> bool:
        own_s = self.request.extensions.get("timeout", {}).get("read")
        is_sooner = own_s is None or self._timeout_ms < own_s * 1000
        return self._asked.is_streamed and self._timeout_ms > 0 and is_sooner

    def _made_up_response(self, give_up: _GiveUp) -> httpx2.Response:
        """For a 200 that was rejected, or a request that was not sent."""
        reply, failure = self._reply, give_up.ending.failure
        status, body = error_reply(
            failure, reply.check.rejection if reply else None, give_up.summary
        )
        headers = reply.headers_without(*OF_THE_BODY, *_OF_ANOTHER_BODY) if reply else []
        headers.append((b"content-type", b"application/json"))
        return httpx2.Response(status, headers=headers, content=body)
