"""The ways in which one value can be written."""

import json
from binascii import b2a_base64
from collections.abc import Callable, Collection
from functools import lru_cache
from urllib.parse import quote, unquote_to_bytes

from .finding import utf8
from .syntax import BACKSLASH, pattern

_MAX_NESTING = 4
_ESCAPABLE = pattern(r"([\xc0-\xf7][\x80-\xbf]{0,3}|[^\w.-])")
_PERCENT = ord("%")
_URL_SAFE = bytes.maketrans(b"+/", b"-_")
_MIN_ENCODED = 8


def readings(written: bytes) -> list[bytes]:
    """What `written` may stand for, from itself to its most decoded form."""
    forms = [written]
    while BACKSLASH in forms[-1] and len(forms) <= _MAX_NESTING:
        try:
            forms.append(utf8(json.loads(b'"' + forms[-1] + b'"', strict=False)))
        except ValueError:
            break
    if _PERCENT in written:
        decoded = unquote_to_bytes(forms[-1])
        if decoded != forms[-1] and _text(decoded).isprintable():
            forms.append(decoded)
    return forms


def escaped_forms(value: bytes) -> Collection[bytes]:
    """`value` as it is, and as JSON, URLs, XML, shells and `repr` would write it."""
    if value.isalnum() or len(parts := _ESCAPABLE.split(value)) == 1:
        return (value,)
    characters = parts[1::2]
    forms = {value}
    for table in _tables(frozenset(characters)):
        parts[1::2] = map(table, characters)
        forms.add(b"".join(parts))
    return forms


@lru_cache(maxsize=256)
def _tables(characters: frozenset[bytes]) -> list[Callable[[bytes], bytes]]:
    """One table for each way to write `characters`; most escapers agree on a given few."""
    ways = set(zip(*map(_escapes, characters), strict=True))
    return [dict(zip(characters, way, strict=True)).__getitem__ for way in ways]


@lru_cache(maxsize=1024)
def _escapes(character: bytes) -> list[bytes]:
    """How each escaper writes `character`. All of them work character by character."""
    forms: list[str] = []
    for safe in ("", "/", "!*'()"):
        encoded = quote(character, safe)
        forms += (encoded, encoded.replace("%20", "+"), encoded.lower())
        forms.append(encoded.replace("%", "%25"))
    text = _text(character)
    for escaper in _ESCAPERS:
        for ascii_only in (False, True):
            form = escaper.get(text, text)
            forms.append(form)
            for _ in range(_MAX_NESTING):
                form = json.dumps(form, ensure_ascii=ascii_only)[1:-1]
                forms.append(form)
    return list(map(utf8, forms))


_XML = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ESCAPERS: tuple[dict[str, str], ...] = (
    {},
    _XML,
    {**_XML, '"': "&quot;", "'": "&#x27;"},
    {"/": "\\/"},  # PHP's JSON
    {mark: f"\\u{ord(mark):04x}" for mark in "<>&"},  # Go's JSON
    {"'": "'\\''"},  # a quoted shell word
    {mark: f"\\{mark}" for mark in " !\"#$&'()*;<>?\\`|"},  # a bare one
    {"\\": "\\\\", "'": "\\'"},  # repr
)


def base64_forms(value: bytes) -> list[bytes]:
    """The characters that `value` alone decides, at each of the three alignments."""
    size = 4 * len(value)
    forms = [
        b2a_base64(value)[: size // 3],
        b2a_base64(b"\0" + value)[2 : (size + 4) // 3],
        b2a_base64(b"\0\0" + value)[3 : (size + 8) // 3],
    ]
    if len(value) < _MIN_ENCODED:
        forms = [form for form in forms if len(form) >= _MIN_ENCODED]
    if b"".join(forms).isalnum():
        return forms
    return [spelling for form in forms for spelling in _base64_spellings(form)]


def _base64_spellings(form: bytes) -> set[bytes]:
    in_url = form.replace(b"+", b"%2B").replace(b"/", b"%2F")
    return {form, form.translate(_URL_SAFE), form.replace(b"/", b"\\/"), in_url}


def _text(value: bytes) -> str:
    try:
        return value.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return value.decode(errors="replace")
