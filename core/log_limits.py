"""How much a session log may hold. It is streamed, so only its density is limited, not its size."""

from attrs import define

MAX_LINE_BYTES = 64 * 2**20
MAX_DAMAGED_LINES = 20
MAX_REPLAYED_FAILURES = 200_000

# Any file may hold this much.
FREE_BYTES = 16 * 2**20
FREE_LINES = 100_000
# For each byte on disk. A log that repeats a long event packs very well, but every event has a
# number and a time of its own.
MAX_RATIO = 5000
MAX_LINES_PER_BYTE = 2
MIN_MEAN_LINE_BYTES = 8


@define
class Allowance:
    """What has been read from a file of `packed` bytes. The logs in one ZIP share one."""

    packed: int
    _unpacked: int = 0
    _lines: int = 0

    def spend(self, size: int, lines: int) -> None:
        self._unpacked += size
        self._lines += lines
        self.check()

    def check(self) -> None:
        """Raises `ValueError` with the cause."""
        if self._unpacked > FREE_BYTES + MAX_RATIO * self.packed:
            raise ValueError(f"it unpacks to over {MAX_RATIO} times its size")
        if self._lines > FREE_LINES + self._unpacked // MIN_MEAN_LINE_BYTES:
            raise ValueError("nearly all its lines are blank")
        if self._lines > FREE_LINES + MAX_LINES_PER_BYTE * self.packed:
            raise ValueError(f"it unpacks to over {MAX_LINES_PER_BYTE} lines for each of its bytes")
