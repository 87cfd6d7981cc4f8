"""How large a capsule may be. Anyone may have made the one that is read.

Bytes alone do not bound the work: a line or a JSON value of three bytes takes a hundred in memory.
"""

from collections.abc import Mapping
from io import BytesIO

from ..json_codec import holds_more_values
from .entries import GIT_STATUS, TIMELINE, Entries

MIB = 2**20

MAX_ENTRIES = 1000
MAX_UNPACKED_BYTES = 512 * MIB
MAX_ENTRY_BYTES = 64 * MIB  # and of one line of the timeline, which as a whole may be larger
MAX_EVENT_LINES = 50_000  # of all JSON-lines entries together
MAX_STATUS_LINES = 1_000_000
MAX_TIMELINE_VALUES = 8_000_000
MAX_ENTRY_VALUES = 250_000  # of any other JSON entry

# The search for secrets takes ten or more times a text's size in memory. Real text packs to a
# fifth or so, so this refuses only a small file that would cost as much as a very large one.
ALWAYS_SEARCHED_BYTES = 128 * MIB
MAX_SEARCHED_RATIO = 20

TIMELINE_BUDGET_BYTES = 32 * MIB  # of one that we write


def check_sizes(sizes: Mapping[str, int]) -> None:
    """Before anything is unpacked. Raises `ValueError` with the cause, as the others do."""
    for name, size in sizes.items():
        if name != TIMELINE and size > MAX_ENTRY_BYTES:
            raise ValueError(f"an entry is larger than {MAX_ENTRY_BYTES // MIB} MiB")
    if sum(sizes.values()) > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES // MIB} MiB")


def check_searchable(packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_SEARCHED_BYTES, MAX_SEARCHED_RATIO * packed):
        raise ValueError(
            f"it unpacks to over {ALWAYS_SEARCHED_BYTES // MIB} MiB and {MAX_SEARCHED_RATIO} times "
            "its size, too much to search for secrets; `show` and `redact --minimal` read it"
        )


def check_contents(entries: Entries) -> None:
    """Before anything is parsed."""
    lines = (content.count(b"\n") for name, content in entries.items() if name.endswith(".jsonl"))
    if sum(lines) > MAX_EVENT_LINES:
        raise ValueError(f"it has over {MAX_EVENT_LINES:,} lines of events")
    if any(len(line) > MAX_ENTRY_BYTES for line in BytesIO(entries.get(TIMELINE, b""))):
        raise ValueError(f"an event is larger than {MAX_ENTRY_BYTES // MIB} MiB")
    if entries.get(GIT_STATUS, b"").count(b"\n") > MAX_STATUS_LINES:
        raise ValueError(f"{GIT_STATUS} has over {MAX_STATUS_LINES:,} lines")
    for name, content in entries.items():
        most = MAX_TIMELINE_VALUES if name == TIMELINE else MAX_ENTRY_VALUES
        if name.endswith((".json", ".jsonl")) and holds_more_values(content, most):
            raise ValueError(f"an entry holds over {most:,} JSON values")
