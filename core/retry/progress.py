"""How long a stream may go without content (RETRY-19)."""

from ..settings import RetrySettings
from ..settings.retry import LONGEST_TIMER_MS


def progress_timeouts_ms(settings: RetrySettings) -> list[int]:
    """The timeout of a request that has run into it 0, 1, 2, ... times. The last one repeats.

    It doubles, so that a model which is slow and not stuck finishes in the end.
    """
    first = settings.progress_timeout_ms
    doublings = (LONGEST_TIMER_MS // first).bit_length() if first else 0
    return [first << count for count in range(doublings)]


def progress_timeout_ms(settings: RetrySettings, stalls: int) -> int:
    """That of a request which has run into it `stalls` times, or 0 for none."""
    if not (stalls and settings.progress_timeout_ms):
        return settings.progress_timeout_ms
    return progress_timeouts_ms(settings)[: stalls + 1][-1]
