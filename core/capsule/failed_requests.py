"""A turn's failed attempts, grouped by the model request that they were tries of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from attrs import evolve, frozen

from ..wording import counted, duration_in_words
from .attempts import FailedAttempt

_CANDIDATES = 200  # a capsule of ours has no more attempts


@frozen
class FailedRequest:
    attempts: tuple[FailedAttempt, ...]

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
        step, ending = self.attempts[0].step, "given up" if self.was_given_up else "sent again"
        over = f" over {duration_in_words(self.lost_ms)}" if self.lost_ms else ""
        where = "" if step is None else f"Step {step}: "
        return f"{where}{counted(len(self.attempts), 'failure')}{over}, then {ending}"

    @property
    def messages(self) -> list[tuple[str, str, int]]:
        """What the provider said: each label and message once, with its count."""
        counts = Counter((label_of(each), each.message) for each in self.attempts)
        return [(label, message, count) for (label, message), count in counts.items()]

    def losses(self) -> Iterator[tuple[FailedAttempt, int]]:
        """Each attempt, with the time until the next one failed or its own wait ended."""
        for attempt, following in pairwise(self.attempts):
            yield attempt, max(following.time - attempt.time, 0)
        yield self.attempts[-1], max(self.attempts[-1].wait_ms or 0, 0)


def label_of(attempt: FailedAttempt) -> str:
    return f"{attempt.code} {attempt.status or ''}".rstrip()


def failed_requests(
    attempts: Iterable[FailedAttempt], last_step: int | None
) -> list[FailedRequest]:
    """In the order of their first failures. The end of a turn does not name its `last_step`."""
    requests: list[list[FailedAttempt]] = []
    alike = defaultdict[object, list[list[FailedAttempt]]](list)
    for attempt in attempts:
        if attempt.step is None and attempt.first_failed_at is None and not attempt.retry:
            attempt = evolve(attempt, step=last_step)
        candidates = alike[attempt.turn, attempt.step, attempt.first_failed_at]
        latest_first = reversed(candidates[-_CANDIDATES:])
        if request := next((each for each in latest_first if _follows(attempt, each[-1])), None):
            request.append(attempt)
        else:
            requests.append([attempt])
            candidates.append(requests[-1])
    return [FailedRequest(tuple(each)) for each in requests]


def _follows(attempt: FailedAttempt, last: FailedAttempt) -> bool:
    """A step has one request. Without steps several may be open, and each counts its retries."""
    if not last.retry:
        return False
    return attempt.step is not None or not attempt.retry or attempt.retry > last.retry
