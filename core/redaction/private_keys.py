"""Key material: between its armour lines, or recognisable without them."""

import binascii
import re

from .finding import PRIVATE_KEY, Finding
from .keywords import Rule
from .syntax import ALPHANUMERIC, BACKSLASH, NEWLINE, SLASH, pattern
from .values import is_made_of_words

Span = tuple[int, int]

_WIDE = 56
_BASE64_MASK = bytes(65 if byte in ALPHANUMERIC + b"+/" else 32 for byte in range(256))
_WIDE_RUN = b"A" * _WIDE
_RUN = rf"(?:[A-Za-z0-9+]++|{SLASH})"
_LINE = pattern(rf"\\++(?:u[0-9a-f]{{4}}|[nrt])|(?<=[\nn])\+|({_RUN}++={{0,2}})")
_LAST_LINE = pattern(
    rf"[\"'\\, +]{{0,12}}?{NEWLINE}(?:[-+ \t\"',]|\\++[t\"]|\d++[:|\t]){{0,40}}+"
    rf"({_RUN}++={{0,2}})(?=[\r\n\\\"']|\Z|\.\.\.|…| ?\[)"
)
_MAX_GAP = 200
_ARMOUR = pattern(r"(?s).*(?:-----|---- )(BEGIN|END) ([A-Z0-9 ]{3,40})")
_DIFF_HEADER = pattern(r"(?s).*\+\+\+ ([^\n\\]{1,256})")
_PUBLIC_FILE = pattern(r"(?i)\.(?:crt|cer|csr|pub|sig|svg|css|html|eml|ipynb)\b|cert|bundle|chain")
_HEXADECIMAL = pattern(r"[-+]?[0-9a-fA-F]+\Z")
_LINE_GAP = pattern(rf"[\"'\\, +]{{0,12}}?{NEWLINE}(?:[-+ \t\"',>#]|\\++[t\"]|\d++[:|\t]?)*+\Z")
_KEY_WIDTHS = (64, 70)
_KEY_STARTS = pattern(
    r"MII...IBA[AD]|MIG.AgEA|M[HI].CAQEE|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE"  # DER and OpenSSH
)
_ENCODED_ARMOUR = b"LS0tLS1CRUdJTi"


def _read_armoured(data: bytes, start: int, armour: re.Match[bytes], found: list[Finding]) -> int:
    """The lines after a BEGIN line, however they are quoted, numbered or marked."""
    lines: list[Span] = []
    position = last = armour.end()
    while piece := _LINE.search(data, position):
        if piece.start() - last > _MAX_GAP or data.find(b"----", position, piece.start()) >= 0:
            if (
                data.startswith((b"END", b"BEGIN"), piece.start())
                or piece.start() - last > _MAX_GAP
            ):
                break
        position = piece.end()
        run = piece[1]
        if run and len(run) >= 20 and not _is_hash_or_words(run):
            lines.append(piece.span())
            last = position
        elif run and lines and piece.start() - last > 80:
            break
    _add_key(data, lines, armour.end(), found)
    return max(last, position - _MAX_GAP) if lines else position - 16


def _is_hash_or_words(run: bytes) -> bool:
    if b"AAAAAAAA" in run:
        return False
    return _HEXADECIMAL.match(run) is not None or is_made_of_words(run[:160].replace(b"+", b"/"))


def _add_key(data: bytes, lines: list[Span], start: int, found: list[Finding]) -> None:
    """Each line is replaced where it stands, so a patch keeps its line counts."""
    for _ in range(2):  # a short last line, and PGP's checksum or a line that was cut
        last = _LAST_LINE.match(data, lines[-1][1] if lines else start)
        if last is None or last[1].isdigit() or (last[1].isalpha() and is_made_of_words(last[1])):
            break
        lines.append(last.span(1))
    key = b"".join([data[begin:end] for begin, end in lines])
    found += [(begin, end, PRIVATE_KEY, key) for begin, end in lines]


def find_base64_blocks(data: bytes) -> list[list[Span]]:
    """Wide runs of base64, grouped when they are on consecutive lines."""
    mask = data.translate(_BASE64_MASK)
    blocks: list[list[Span]] = []
    end = 0
    while (start := mask.find(_WIDE_RUN, end)) >= 0:
        previous, end = end, mask.find(b" ", start)
        if end < 0:
            end = len(data)
        if start and data[start - 1] == BACKSLASH and data[start] in b"nrt":
            start += 1
        if data[start] == ord("+") and (end - start - 1) in (*_KEY_WIDTHS, 76):
            start += 1
        if blocks and start - previous < 64 and _LINE_GAP.match(data, previous, start):
            blocks[-1].append((start, end))
        else:
            blocks.append([(start, end)])
        while data[end : end + 1] == b"=" and end - blocks[-1][-1][1] < 2:
            end += 1
        blocks[-1][-1] = (start, end)
    return blocks


def find_bare_keys(data: bytes, blocks: list[list[Span]], found: list[Finding]) -> None:
    """Key material whose BEGIN line was cut off, is outside the hunk, or is itself encoded."""
    previous_end, public = 0, False
    for block in blocks:
        start, end = block[0]
        if _KEY_STARTS.match(data, start) or _is_encoded_key(data, start):
            _add_key(data, list(block), start, found)
        elif end - start in _KEY_WIDTHS and not _HEXADECIMAL.match(data, start, end):
            if len(block) == 1 and not _LAST_LINE.match(data, end):
                if not _names_private_key(data, end):
                    continue
            public = _is_public(data, previous_end, start, public)
            previous_end = block[-1][1]
            if _names_private_key(data, previous_end) or (len(block) > 1 and not public):
                _add_key(data, list(block), start, found)


_END_LINE = pattern(r"(?s)[^-]{0,120}+-{4,6} ?END [A-Z0-9 ]{0,20}PRIVATE")


def _names_private_key(data: bytes, position: int) -> bool:
    return _END_LINE.match(data, position) is not None


def _is_public(data: bytes, since: int, start: int, was_public: bool) -> bool:
    """Whether the nearest armour line, or the name of the patched file, says it is no secret."""
    if armour := _ARMOUR.match(data, max(since, start - 512), start):
        return armour[1] == b"BEGIN" and b"PRIVATE" not in armour[2]
    if header := _DIFF_HEADER.match(data, since, start):
        return _PUBLIC_FILE.search(header[1]) is not None and b"key" not in header[1]
    return was_public and start - since < 512


def _is_encoded_key(data: bytes, start: int) -> bool:
    if not data.startswith(_ENCODED_ARMOUR, start):
        return False
    return b"PRIVATE" in binascii.a2b_base64(data[start : start + 48])


def _read_begin(data: bytes, start: int, armour: re.Match[bytes], found: list[Finding]) -> int:
    if data.find(b"BEGIN ", max(0, start - 24), start) < 0:
        return 0
    return _read_armoured(data, start, armour, found)


RULES = (
    Rule((b"PRIVATE KEY",), pattern(r"(?: BLOCK)? ?-{4,5}"), _read_begin),
    Rule((b"Private-Lines:",), pattern(r" \d+"), _read_armoured),
)
