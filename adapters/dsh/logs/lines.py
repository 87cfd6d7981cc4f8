"""The lines of a plain or zstd log, in bounded memory and in time that its size on disk bounds."""

import codecs
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO

from ....core.log_limits import MAX_LINE_BYTES, Allowance
from ...archives import ZSTD_MAGIC

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_BLOCK_BYTES = 256 * 1024
_FEED_BYTES = 16 * 1024  # what is left of a feed is copied at the end of each frame


def read_lines(
    file: IO[bytes], allowance: Allowance, on_read: Callable[[int], None]
) -> Iterator[bytes]:
    """Lines with their ends. After the last whole one, a torn zstd frame raises `EOFError`."""

    def blocks() -> Iterator[bytes]:
        while block := file.read(_BLOCK_BYTES):
            on_read(len(block))
            yield block

    rest = blocks()
    first = next(rest, b"")
    content: Iterator[bytes] = chain([first.removeprefix(codecs.BOM_UTF8)], rest)
    if first.startswith(ZSTD_MAGIC):
        content = _decompressed(content)
    return chain.from_iterable(_whole_lines(content, allowance))


def _whole_lines(blocks: Iterable[bytes], allowance: Allowance) -> Iterator[list[bytes]]:
    begun: list[bytes] = []
    begun_bytes = 0
    for block in filter(None, blocks):
        lines = io.BytesIO(block).readlines()
        if begun_bytes + len(lines[0]) > MAX_LINE_BYTES:
            raise ValueError(f"the line is longer than {MAX_LINE_BYTES // 2**20} MiB")
        unfinished = None if block.endswith(b"\n") else lines.pop()
        if begun and lines:
            lines[0], begun, begun_bytes = b"".join([*begun, lines[0]]), [], 0
        if unfinished:
            begun.append(unfinished)
            begun_bytes += len(unfinished)
        yield lines
        allowance.spend(len(block), len(lines))
    if begun:
        yield [b"".join(begun)]


def _decompressed(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Every frame in turn. `zstd.open` would lose what it had buffered before a torn frame."""
    frame = None
    for block in blocks:
        for start in range(0, len(block), _FEED_BYTES):
            feed = block[start : start + _FEED_BYTES]
            while feed or (frame and not frame.needs_input):
                frame = frame or zstd.ZstdDecompressor()
                try:
                    content, feed = frame.decompress(feed, _BLOCK_BYTES), b""
                except zstd.ZstdError:
                    raise ValueError("the zstd data is damaged") from None
                yield content
                if frame.eof:
                    feed = frame.unused_data
                    frame = None
    if frame:
        raise EOFError
