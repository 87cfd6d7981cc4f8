"""Waits as the user meets them: the time left, "Retry now", and what ended the retries."""

import math

from attrs import frozen

from ....core.retry.machine import GiveUp, RequestPhase
from ....ports.inbound.retries import RetryChain
from ....ports.outbound.clock import Clock
from . import messages
from .notes import Notes
from .phrases import phrase, worded


@frozen(eq=False)
class _Wait:
    session: str
    retry_id: str
    retry: int
    chain: RetryChain


class Waits:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._open: dict[_Wait, None] = {}  # an ordered set, from which timers remove
        self._endings = Notes(messages.Ending)

    def began(self, session: str, retry_id: str, retry: int, chain: RetryChain) -> None:
        wait = _Wait(session, retry_id, retry, chain)
        self._open[wait] = None
        chain.resubmit.add_done_callback(lambda _: self._open.pop(wait))

    def gave_up(self, failed: messages.RequestFailed, answer: GiveUp) -> None:
        if answer.bound and failed.purpose is None:
            why = phrase(f"ended.{answer.bound.setting or 'builtIn'}", value=answer.bound.value)
            self._endings.folder = failed.notes_folder
            self._endings.add(failed.session, messages.Ending(failed.turn, failed.step, why))

    def hurry(self, asked: messages.RetryNow) -> messages.Text:
        chains = [wait.chain for wait in self._open.copy() if wait.session in asked.sessions]
        for chain in chains:
            chain.hurry()
        held = {chain.request.phase is RequestPhase.WAITING for chain in chains}
        keys = ["retry.held" if each else "retry.sent" for each in sorted(held)] or ["retry.none"]
        return messages.Text(asked.id, " ".join(worded(phrase(k), asked.language) for k in keys))

    def describe(self, asked: messages.DescribeWaits) -> messages.Waits:
        now_ms = self._clock.monotonic_ms()
        waits = [
            messages.OpenWait(
                wait.retry_id, wait.retry, max(math.ceil(wait.chain.request.due_ms - now_ms), 0)
            )
            for wait in self._open.copy()
            if wait.session == asked.session
        ]
        self._endings.folder = asked.notes_folder
        return messages.Waits(asked.id, waits, self._endings.of(asked.session))
