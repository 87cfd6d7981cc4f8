"""Key material: between its armour lines, or recognisable without them."""

import binascii
import re
from enum import Enum, auto

from .finding import PRIVATE_KEY, Finding
from .keywords import Rule
from .runs import Span
from .syntax import LINE_BREAK, QUOTE, SLASH, pattern
from .wordlike import is_clearly_drawn, is_made_of_words

_RUN = rf"(?:[A-Za-z0-9+]++|{SLASH})++={{0,2}}"
_PIECE = pattern(
    rf"(?:\\++[nr]|\n)\+?|\\++(?:u[0-9a-f]{{4}}|t)?(?!/)|(?P<run>{_RUN})|(?P<armour>---- ?[BE])"
)
_LAST_LINE = pattern(
    rf"(?:{LINE_BREAK}| )(=?{_RUN})(?=[\r\n\\\"']|\Z|\.\.\.|…| ?\[(?!REDACTED)| ?---)"
)
_MAX_GAP = 200
_ARMOUR = pattern(r"(?s).*(?:-----|---- )(BEGIN|END) ([A-Z0-9 ]{3,40})")
_END_LINE = pattern(r"(?s)[^-]{0,120}+(?:-[^-]{0,80}+){0,2}-{4,6} ?END ([A-Z0-9 ]{3,40})")
_DIFF_HEADER = pattern(r"(?s).*\+\+\+ ([^\n\\]{1,256})")
_PUBLIC_FILE = pattern(
    r"(?i)\.(?:crt|cer|csr|pub|sig|svg|css|html|eml|ipynb)\b|cert|bundle|chain|pub"
)
_KEY_FILE = pattern(r"(?i)\.(?:key|pem|p8|ppk)\b|id_(?:[rd]sa|ecdsa|ed25519)(?!\.pub)")
_KEY_NAME = pattern(r"(?i)priv|(?<!pub)(?<!public[._-])key(?!\.pub)")
_HEXADECIMAL = pattern(r"[-+]?[0-9a-fA-F]+\Z")
_KEY_WIDTHS = (64, 70)
_KEY_STARTS = pattern(  # PKCS#1, PKCS#8, SEC 1 and OpenSSH
    r"\+?(?:MII...IBA[AD]|MIG.AgEA|M[HI].CAQEE|MC4CAQAwBQYDK2V|b3BlbnNzaC1rZXktdjE)"
)
_ENCODED_ARMOUR = b"LS0tLS1CRUdJTi"
_JWK_MEMBER = pattern(rf'"(?:d|p|q|dp|dq|qi|k){QUOTE}: ?{QUOTE}([\w-]{{20,}}+)')
_JWK_REACH = 4096


def _read_begin(data: bytes, start: int, armour: re.Match[bytes], found: list[Finding]) -> int:
    if data.find(b"BEGIN ", max(0, start - 24), start) < 0:
        return 0
    return _read_body(data, start, armour, found)


def _read_body(data: bytes, _: int, armour: re.Match[bytes], found: list[Finding]) -> int:
    """The lines after a BEGIN line, however they are quoted, numbered or marked."""
    lines: list[Span] = []
    position = last = armour.end()
    while piece := _PIECE.search(data, position):
        if piece.lastgroup == "armour" or piece.start() - last > _MAX_GAP:
            break
        position = piece.end()
        run = piece["run"]
        if run and _is_key_material(run):
            lines.append(piece.span())
            last = position
    _add_key(data, lines, armour.end(), found)
    return position


def _read_url_encoded(data: bytes, start: int, body: re.Match[bytes], found: list[Finding]) -> int:
    if data.find(b"BEGIN", max(0, start - 24), start) >= 0:
        found.append((*body.span(1), PRIVATE_KEY, body[1]))
    return body.end()


def _is_key_material(run: bytes) -> bool:
    if len(run) < 20:
        return len(run) >= 8 and is_clearly_drawn(run)
    if len(run) in _KEY_WIDTHS and run.count(b"/") < 5:
        return not _HEXADECIMAL.match(run)
    is_hash_or_words = _HEXADECIMAL.match(run) or is_made_of_words(run.replace(b"+", b"/"))
    return not is_hash_or_words or b"AAAAAAAA" in run


def _add_key(data: bytes, lines: list[Span], start: int, found: list[Finding]) -> None:
    """Each line is replaced where it stands, so a patch keeps its line counts."""
    for _ in range(2):  # a short last line, then PGP's checksum
        last = _LAST_LINE.match(data, lines[-1][1] if lines else start)
        if last is None or last[1].isdigit() or len(last[1]) < 4 or is_made_of_words(last[1]):
            break
        lines.append(last.span(1))
    key = b"".join([data[begin:end] for begin, end in lines])
    found += [(begin, end, PRIVATE_KEY, key) for begin, end in lines]


def find_bare_keys(data: bytes, blocks: list[list[Span]], found: list[Finding]) -> None:
    """Key material whose BEGIN line was cut off, is outside the hunk, or is itself encoded."""
    covered = {start for start, _, rule, _ in found if rule == PRIVATE_KEY} if blocks else set()
    previous_end, setting = 0, _Setting.UNKNOWN
    for block in blocks:
        (start, end), block_end = block[0], block[-1][1]
        if start in covered or _HEXADECIMAL.match(data, start, end):
            continue
        if _KEY_STARTS.match(data, start) or _is_encoded_key(data, start):
            _add_key(data, list(block), start, found)
        elif len(block) > 1 or end - start in _KEY_WIDTHS:
            setting = _setting(data, previous_end, start, setting)
            previous_end = block_end
            if closing := _END_LINE.match(data, block_end):
                is_key = b"PRIVATE" in closing[1]
            elif setting is _Setting.UNKNOWN:
                is_key = len(block) > 1 and any(b - a in _KEY_WIDTHS for a, b in block[:2])
            else:
                is_key = setting is _Setting.PRIVATE
            if is_key:
                _add_key(data, list(block), start, found)


class _Setting(Enum):
    UNKNOWN = auto()
    PUBLIC = auto()
    PRIVATE = auto()


def _setting(data: bytes, since: int, start: int, previous: _Setting) -> _Setting:
    """What the nearest armour line, or the name of the patched file, says about a block."""
    if armour := _ARMOUR.match(data, max(since, start - 512), start):
        is_public = armour[1] == b"BEGIN" and b"PRIVATE" not in armour[2]
        return _Setting.PUBLIC if is_public else _Setting.UNKNOWN
    if header := _DIFF_HEADER.match(data, since, start):
        if _PUBLIC_FILE.search(header[1]) and not _KEY_NAME.search(header[1]):
            return _Setting.PUBLIC
        return _Setting.PRIVATE if _KEY_FILE.search(header[1]) else _Setting.UNKNOWN
    return previous if start - since < 512 else _Setting.UNKNOWN


def _is_encoded_key(data: bytes, start: int) -> bool:
    if not data.startswith(_ENCODED_ARMOUR, start):
        return False
    return b"PRIVATE" in binascii.a2b_base64(data[start : start + 48])


def _read_jwk(data: bytes, start: int, _: re.Match[bytes], found: list[Finding]) -> int:
    """The private members of a JSON Web Key, which may come before or after its `kty`."""
    for member in _JWK_MEMBER.finditer(data, max(0, start - _JWK_REACH), start + 2 * _JWK_REACH):
        found.append((*member.span(1), PRIVATE_KEY, member[1]))
    return start + _JWK_REACH


RULES = (
    Rule(("PRIVATE KEY",), r"(?: BLOCK)? ?-{4,5}", _read_begin),
    Rule(("PRIVATE%20KEY", "PRIVATE+KEY"), r"-{5}([A-Za-z0-9+/%=]{16,}+)", _read_url_encoded),
    Rule(("Private-Lines:",), r" \d+", _read_body),
    Rule(('"kty',), r'\\*":', _read_jwk),
)
