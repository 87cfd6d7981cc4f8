"""A turn's failed attempts, grouped by the model request that they were tries of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from attrs import evolve, frozen

from ..wording import counted, duration_in_words
from .attempts import KEPT_FIRST, FailedAttempt
from .records import RetryHistory

NOT_LISTED = "Attempts that a capsule leaves out"

_CANDIDATES = 200  # a capsule of ours has no more attempts


@frozen
class FailedRequest:
    """`until` is the time of the capsule's failure, if that came in this request's last wait.

    The capsule leaves out `omitted` attempts of this request, which came before `after_gap`.
    """

    attempts: tuple[FailedAttempt, ...]
    until: int | None
    omitted: int
    after_gap: FailedAttempt | None

    @property
    def lost_ms(self) -> int:
        """From its first failure to the end of its last wait."""
        return sum(ms for _, ms in self.losses())

    @property
    def was_given_up(self) -> bool:
        return not self.attempts[-1].retry

    @property
    def story(self) -> str:
        """Such as "Step 2: 4 failures over 3 seconds, then given up"."""
        step = self.attempts[0].step
        failures = len(self.attempts) + self.omitted
        ending = "then retried" if self.until is None else "and in a wait at the end"
        over = f" over {duration_in_words(self.lost_ms)}" if self.lost_ms else ""
        return (
            f"{'' if step is None else f'Step {step}: '}{counted(failures, 'failure')}{over}, "
            f"{'then given up' if self.was_given_up else ending}"
        )

    @property
    def messages(self) -> list[tuple[str, str, int]]:
        """What the provider said: each label and message once, with its count."""
        counts = Counter((label_of(each), each.message) for each in self.attempts)
        return [(label, message, count) for (label, message), count in counts.items()]

    def losses(self) -> Iterator[tuple[str, int]]:
        """What failed, with the time until the next attempt failed or the last wait ended."""
        for attempt, following in pairwise(self.attempts):
            label = NOT_LISTED if following is self.after_gap else label_of(attempt)
            yield label, max(following.time - attempt.time, 0)
        last = self.attempts[-1]
        waited = (last.wait_ms or 0) if self.until is None else self.until - last.time
        yield label_of(last), max(waited, 0)


def label_of(attempt: FailedAttempt) -> str:
    return f"{attempt.code} {attempt.status or ''}".rstrip()


def failed_requests(
    history: RetryHistory, last_step: int | None, failed_at: int
) -> list[FailedRequest]:
    """In the order of their first failures. The end of a turn does not name its `last_step`."""
    requests: list[list[FailedAttempt]] = []
    alike = defaultdict[object, list[list[FailedAttempt]]](list)
    after_gap = None
    for place, attempt in enumerate(history.attempts):
        if attempt.step is None and attempt.first_failed_at is None and not attempt.retry:
            attempt = evolve(attempt, step=last_step)
        after_gap = attempt if history.omitted and place == KEPT_FIRST else after_gap
        candidates = alike[attempt.turn, attempt.step, attempt.first_failed_at]
        latest_first = reversed(candidates[-_CANDIDATES:])
        if request := next((each for each in latest_first if _follows(attempt, each[-1])), None):
            request.append(attempt)
        else:
            requests.append([attempt])
            candidates.append(requests[-1])
    return [
        FailedRequest(
            tuple(each),
            failed_at if _waits_at(failed_at, each[-1]) else None,
            history.omitted if any(later is after_gap for later in each[1:]) else 0,
            after_gap,
        )
        for each in requests
    ]


def _follows(attempt: FailedAttempt, last: FailedAttempt) -> bool:
    """A step has one request. Without steps several may be open, and each counts its retries."""
    if not last.retry:
        return False
    return attempt.step is not None or not attempt.retry or attempt.retry > last.retry


def _waits_at(time: int, attempt: FailedAttempt) -> bool:
    return attempt.time <= time < attempt.time + (attempt.wait_ms or 0)
