"""Server-sent events, from bytes that arrive in pieces of any size."""

import re

_FRAME_END = re.compile(rb"\n\r?\n|\r\r")
_LONGEST_END = 3
_FIELD_NAME = re.compile(rb"[\w-]*")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class FrameSplitter:
    """A frame is the bytes of one event, with the blank line that ends it."""

    def __init__(self) -> None:
        self.pending = bytearray()

    def frames(self, chunk: bytes) -> list[bytes]:
        if not self.pending and 0 <= chunk.find(b"\n\n") == len(chunk) - 2 and b"\r" not in chunk:
            return [chunk]  # as nearly always
        pending, frames, start = self.pending, [], 0
        searched = max(len(pending) - _LONGEST_END + 1, 0)
        pending += chunk
        for end in _FRAME_END.finditer(pending, searched):
            frames.append(bytes(pending[start : end.end()]))
            start = end.end()
        del pending[:start]
        return frames


def read_event(frame: bytes) -> tuple[bytes, bytes, bytes]:
    """Its name, its data, and stray text such as an error that was written without framing."""
    name, data, stray = b"", [], []
    for line in frame.removeprefix(_BYTE_ORDER_MARK).splitlines():
        field, colon, value = line.partition(b":")
        if field == b"data":
            data.append(value)
        elif field == b"event":
            name = value.strip()
        elif field == b"error":  # llama.cpp's
            name, data = field, [value]
        elif line and not (colon and _FIELD_NAME.fullmatch(field)):
            stray.append(line)
    return name, b"\n".join(data).strip(), b"\n".join(stray).strip()
