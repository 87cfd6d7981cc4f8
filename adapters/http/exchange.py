"""One model request over HTTP, with all its tries. It does no I/O, so both transports share it."""

from typing import Any

import httpx2
from attrs import evolve

from ...core.capsule.attempts import TurnAttempts
from ...core.capsule.target import Target, target_of
from ...core.classify.replies import request_id_in
from ...core.failure import Failure
from ...core.retry.notices import describe_request
from ...core.retry.progress import progress_timeout_ms
from ...core.wire.progress import Progress
from ...core.wire.requests import ModelRequest
from ...core.wire.timeline import partial_reply_events, request_events
from ...core.wire.verdict import may_be_billed
from ...ports.inbound.retries import QueuePlace, RetryChain
from ..embed.alternatives import Alternatives
from ..embed.capsule_future import NO_CAPSULE, CapsuleFuture
from ..embed.notifier import Notifier
from ..embed.retry_context import RetryContext
from ..embed.scopes import enclosing_scopes
from ..provider_errors.endings import EXTENSION, Ending
from .credentials import credentials, in_the_head
from .evidence import Evidence
from .giving_up import GivenUp
from .legs import legs
from .reply import Reply
from .tries import Try


class Exchange(Alternatives):
    def __init__(
        self, context: RetryContext, request: httpx2.Request, asked: ModelRequest, *, is_live: bool
    ) -> None:
        self.legs = legs(request, asked, context.service.settings.fallbacks, context.warn_of_skip)
        super().__init__(context, [leg.route for leg in self.legs])
        self.request = request
        self.interruption: str | None = None
        """Why it was ended from outside."""
        self._asked, self._is_live = asked, is_live
        self._scopes = tuple(enclosing_scopes())  # a stream may be read outside them
        self._stalls = 0
        self._try: Try | None = None
        self._partial_reply: Progress | None = None
        self._chain: RetryChain | None = None
        self._place: QueuePlace | None = None
        self._evidence: Evidence | None = None
        self._attempts = TurnAttempts()
        self._given_up: GivenUp | None = None
        self._is_concluded = False
        request.extensions.pop(EXTENSION, None)

    def next_try(self) -> Try:
        self._try = Try(
            self.legs[self.number].request(self.request),
            self._asked,
            progress_timeout_ms(self.context.service.settings, self._stalls),
            is_live=self._is_live,
            is_to_a_fallback=self.number > 0,
        )
        if self.interruption:
            raise httpx2.ReadError(self.interruption)
        return self._try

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
        if self._given_up is None:
            raise error
        return self._given_up.response(error, self.request, self._reply)

    def switch(self) -> bool:
        self._try = None
        return super().switch()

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
        leg, client = self.legs[self.number], self.request.headers.get("user-agent")
        return target_of(leg.host_and_model, leg.model, str(leg.head.url), client)

    def attempt_log(self) -> Evidence | None:
        if capsules := self.context.capsules:
            self._evidence = Evidence(
                capsules, self._scopes, self._credentials(), self._conversation, self._attempts
            )
        return self._evidence

    def notifier(self) -> Notifier:
        known = [super().notifier(), *(each.recorder.context.notifier for each in self._scopes[:1])]
        secrets = (*self._credentials(), *(value for each in known for value in each.secrets))
        return Notifier(secrets, lambda: tuple(p for each in known for p in each.patterns()))

    def gave_up(self, failure: Failure, retries: int, reason: str, *, binding: bool) -> None:
        reason += "" if binding else '; with streams="buffered" it would be retried'
        self._given_up = GivenUp(Ending(failure, binding), retries, reason)

    @property
    def _reply(self) -> Reply | None:
        return self._try.reply if self._try else None

    def _credentials(self) -> tuple[str, ...]:
        others = (value for leg in self.legs[1:] for value in in_the_head(leg.head))
        return (*credentials(self.request), *others)

    def _conversation(self, turn: int | None) -> list[dict[str, Any]]:
        return request_events(self._asked.format, self.request.content, self.target(None), turn)

    def _pack(self) -> CapsuleFuture:
        evidence, give_up = self._evidence, self._given_up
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
        if self._given_up:
            self._given_up.announce(self.notifier().redacted(describe_request(self.name)), capsule)
