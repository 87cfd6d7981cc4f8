"""The ways in which one value can be written."""

import json
import re
from binascii import b2a_base64
from collections.abc import Set
from functools import lru_cache
from urllib.parse import quote_from_bytes, unquote_to_bytes

from .finding import utf8

_MAX_NESTING = 4
_NEEDS_NO_ESCAPE = re.compile(rb"[\w.-]*\Z")
_URL_SAFE = bytes.maketrans(b"+/", b"-_")
_MIN_ENCODED = 8


def readings(written: bytes) -> list[bytes]:
    """What `written` may stand for, from itself to its most decoded form."""
    forms = [written]
    while b"\\" in forms[-1] and len(forms) <= _MAX_NESTING:
        try:
            forms.append(utf8(json.loads(b'"' + forms[-1] + b'"', strict=False)))
        except ValueError:
            break
    decoded = unquote_to_bytes(forms[-1]) if b"%" in written else forms[-1]
    if decoded != forms[-1] and _text(decoded).isprintable():
        forms.append(decoded)
    return forms


@lru_cache(maxsize=256)  # the same known values come with every capsule
def escaped_forms(value: bytes) -> Set[bytes]:
    """`value` as it is, and as JSON, URLs, XML, shells and `repr` would write it."""
    if _NEEDS_NO_ESCAPE.match(value):
        return {value}
    forms = {value}
    for safe in ("", "/", "!*'()"):
        encoded = quote_from_bytes(value, safe)
        lower_case = re.sub(r"%..", lambda escape: escape[0].lower(), encoded)
        twice = encoded.replace("%", "%25")
        forms |= {
            form.encode() for form in (encoded, encoded.replace("%20", "+"), lower_case, twice)
        }
    xml = value.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    level = {
        value,
        xml,
        xml.replace(b'"', b"&quot;").replace(b"'", b"&#x27;"),
        value.replace(b"/", b"\\/"),
        value.replace(b"'", b"'\\''"),
        value.replace(b"\\", b"\\\\").replace(b"'", b"\\'"),
        re.sub(rb"[ !\"#$&'()*;<>?\\`|]", rb"\\\g<0>", value),
        re.sub(rb"[<>&]", lambda mark: b"\\u%04x" % mark[0][0], value),
    }
    for _ in range(_MAX_NESTING):
        forms |= level
        level = {
            utf8(json.dumps(_text(form), ensure_ascii=ascii_only)[1:-1])
            for form in level
            for ascii_only in (False, True)
        } - forms
    return forms | level


def base64_forms(value: bytes) -> set[bytes]:
    """The characters that `value` alone decides, at each of the three alignments."""
    forms = set()
    for padding, skipped in ((b"", 0), (b"\0", 2), (b"\0\0", 3)):
        form = b2a_base64(padding + value)[skipped : (len(padding) + len(value)) * 4 // 3]
        if len(form) >= _MIN_ENCODED:
            forms.add(form)
            if not form.isalnum():
                in_url = form.replace(b"+", b"%2B").replace(b"/", b"%2F")
                forms |= {form.translate(_URL_SAFE), form.replace(b"/", b"\\/"), in_url}
    return forms


def _text(value: bytes) -> str:
    try:
        return value.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return value.decode(errors="replace")
