"""Long random text that nothing calls an id: the output of `cat token`, or a bare argument."""

import binascii
from itertools import pairwise

from .candidates import word_around
from .finding import Finding
from .looks import Look, look_of
from .place import GOES_ON, NAMES_AN_ID, NAMES_PUBLIC_DATA, Place
from .runs import WIDE, Span
from .syntax import pattern
from .wordlike import is_plain_name

_REACH = 100
_KEY = pattern(r"(?![0-9A-Fa-f]+\Z)(?:[A-Za-z0-9]{28,}+|[A-Za-z0-9+/]{40})\Z")
_ADDRESS = pattern(r"(?:Qm[1-9A-HJ-NP-Za-km-z]{11}|[13T])[1-9A-HJ-NP-Za-km-z]{33}\Z")
"""Of a file in IPFS, or of a wallet."""


def find_unlabelled(data: bytes, runs: list[Span], found: list[Finding]) -> None:
    taken = {end for _, end, _, _ in found}
    for (earlier_start, earlier_end), (start, end) in pairwise([(0, 0), *runs]):
        if is_plain_name(data, start, end):
            continue
        ends_block = earlier_end - earlier_start >= WIDE and start - earlier_end < _REACH
        if end - start >= WIDE or end in taken or ends_block or not _KEY.match(data, start, end):
            continue
        start, end = word_around(data, start + 4)
        word = data[start:end]
        if not _KEY.match(word) or look_of(word) is not Look.RANDOM or GOES_ON.match(data, end):
            continue
        if _ADDRESS.match(word) or binascii.a2b_base64(word[:28]).isascii():
            continue
        place = Place(data, start, end)
        if place.is_identifier or place.has_other_name or NAMES_AN_ID.search(place.lead[-32:]):
            continue
        if not NAMES_PUBLIC_DATA.search(data, max(0, start - _REACH), start):
            found.append((start, end, "random-text", word))
