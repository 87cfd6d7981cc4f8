"""Passes a log's events on to be searched for secrets, closely where a failure is near."""

from collections import deque
from collections.abc import Callable, Sequence

from ....core.capsule.facts import RawEvent

Learn = Callable[[Sequence[RawEvent], bool], None]
"""Takes events, and whether to be thorough."""

# A model can repeat only what its context holds, which is at most about this much.
REACH_BYTES = 4 * 2**20
# The search is most of the work, and of no use unless a failure follows. So it is put off while
# the events fit in this much memory, and most healthy logs are never searched.
HELD_BYTES = 32 * 2**20
_BATCH_BYTES = 2**19


class Lookback:
    def __init__(self, learn: Learn) -> None:
        self._learn = learn
        self._batches: deque[list[RawEvent]] = deque([[]])
        self._held_bytes = self._last_bytes = 0

    def add(self, event: RawEvent) -> None:
        """One that may never be passed to the capsule service, or only after it is cut."""
        if self._last_bytes >= _BATCH_BYTES:
            self._batches.append([])
            self._last_bytes = 0
            self._search_distant(down_to_bytes=HELD_BYTES)
        self._batches[-1].append(event)
        self._last_bytes += len(event.json)
        self._held_bytes += len(event.json)

    def flush(self) -> None:
        """Before a failure is passed on."""
        self._search_distant(down_to_bytes=0)
        for batch in filter(None, self._batches):
            self._learn(batch, True)
        self._batches, self._held_bytes, self._last_bytes = deque([[]]), 0, 0

    def _search_distant(self, down_to_bytes: int) -> None:
        """The oldest batches, but none that is within reach of the next event."""
        while self._held_bytes > down_to_bytes:
            later_bytes = self._held_bytes - sum(len(event.json) for event in self._batches[0])
            if later_bytes < REACH_BYTES:
                return
            self._held_bytes = later_bytes
            self._learn(self._batches.popleft(), False)
