"""Splits a patch by file, and shares a budget between the files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, count, pairwise
from operator import attrgetter
from typing import NamedTuple

from ..redaction import cut_safely
from .generated_files import is_generated
from .git_status import unquoted
from .sharing import fair_share

FILE_CUT = b"[cut: the changes to this file go on]\n"

# Every line of a hunk starts with a mark, so a file's content cannot fake these boundaries.
_NEXT_FILE = re.compile(rb"\ndiff --")
_RENAME = re.compile(rb"\n(?:rename|copy) (?:from|to) (.+)")
_LEAST_SHARE = 400  # a header and a few lines
_SIZE = attrgetter("size")


class FilePatch(NamedTuple):
    """`paths` has both names of a renamed file."""

    paths: set[str]
    header: bytes
    hunks: bytes

    @property
    def content(self) -> bytes:
        return self.header + self.hunks

    @property
    def size(self) -> int:
        return len(self.header) + len(self.hunks)


def file_patches(patch: bytes) -> Iterator[FilePatch]:
    starts = [0, *(match.start() + 1 for match in _NEXT_FILE.finditer(patch)), len(patch)]
    for start, end in pairwise(starts):
        hunks = patch.find(b"\n@@", start, end) + 1 or end
        yield FilePatch(_paths_in(patch[start:hunks]), patch[start:hunks], patch[hunks:end])


def shared_patch(files: Iterable[FilePatch], budget: int) -> bytes:
    """At most `budget` bytes. Generated files share what the others leave."""
    written, generated = list[FilePatch](), list[FilePatch]()
    for file in files:
        (generated if all(map(is_generated, file.paths)) else written).append(file)
    first = _shared(written, budget)
    return first + _shared(generated, budget - len(first))


def merged(whole: bytes, cut: bytes) -> bytes:
    """Two readings as one, with each file once. What only `cut` has the hunks of comes last."""
    files = list(file_patches(whole))
    shown = {path for file in files if file.hunks for path in file.paths}
    more = [file for file in file_patches(cut) if file.hunks and shown.isdisjoint(file.paths)]
    replaced = {path for file in more for path in file.paths}
    kept = (file for file in files if replaced.isdisjoint(file.paths))
    return b"".join(file.content for file in (*kept, *more))


def cut_at_line_end(content: bytes, limit: int) -> bytes:
    """At most `limit` bytes and a line break, so that a mark can follow."""
    kept = cut_safely(content, min(limit, len(content)))
    return kept + b"\n" if kept and not kept.endswith(b"\n") else kept


def _shared(files: list[FilePatch], budget: int) -> bytes:
    """Small changes come first and stay whole. Of too many files, the largest are left out."""
    files = _folders_in_turn(sorted(files, key=_SIZE))
    needed = accumulate(min(file.size, _LEAST_SHARE) for file in files)
    kept = [file for file, total in zip(files, needed, strict=True) if total <= budget]
    kept.sort(key=_SIZE)
    share = fair_share([file.size for file in kept], budget)
    return b"".join(file.content if file.size <= share else _cut(file, share) for file in kept)


def _folders_in_turn(files: list[FilePatch]) -> list[FilePatch]:
    """So that a sweep through one folder cannot push out the only change in another."""
    turns = defaultdict[str, Iterator[int]](count)
    return sorted(files, key=lambda file: next(turns[min(file.paths).rpartition("/")[0]]))


def _cut(file: FilePatch, share: int) -> bytes:
    return cut_at_line_end(file.content, share - len(FILE_CUT) - 1) + FILE_CUT


def _paths_in(header: bytes) -> set[str]:
    if renames := _RENAME.findall(header):
        return {unquoted(name.decode(errors="replace")) for name in renames}
    title = header.partition(b"\n")[0].decode(errors="replace")
    kind, _, names = title.removeprefix("diff --").partition(" ")
    if kind != "git":  # a combined diff
        return {unquoted(names)}
    # Without a rename, "a/x y b/x y" is the same name twice, so it splits in the middle.
    return {unquoted(names[: len(names) // 2]).removeprefix("a/")}
