"""The failed model requests that a capsule records, for `replay`."""

from collections.abc import Iterator

from attrs import evolve

from ...core.capsule.report import CapsuleReport
from ...core.failure import Failure
from ...core.json_codec import as_text
from ...core.retry.replay import Recorded, recorded_failures


def recorded_in(report: CapsuleReport) -> Iterator[Recorded]:
    """The timeline has earlier turns, and the last of the attempts in `retries.json`."""
    logged = list(recorded_failures(e for e in report.events if as_text(e.get("type"))))
    attempts = report.retries.attempts
    of_the_turn = [each for each in logged if attempts and each.turn == attempts[0].turn]
    yield from (each for each in logged if each not in of_the_turn)
    step = None
    for attempt in attempts[: max(len(attempts) - len(of_the_turn), 0)]:
        step = attempt.step
        failure = Failure(attempt.code, attempt.message, attempt.status, attempt.retry_after_ms)
        yield Recorded(attempt.time, attempt.turn, step, failure, attempt.wait_ms, not attempt.ours)
    if step is not None and len(of_the_turn) == 1 and of_the_turn[0].step is None:
        of_the_turn[0] = evolve(of_the_turn[0], step=step)  # the timeline holds only the turn's end
    yield from of_the_turn
