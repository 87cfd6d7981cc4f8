"""How a word is shown on its line: alone, in quotes, or under some label."""

import re

from .finding import utf8
from .names import classify, words_of
from .syntax import BACKSLASH, NEWLINE, QUOTE, line_before, pattern, spelled
from .words import word_set

NAMES_PUBLIC_DATA = pattern(
    r"(?i:(?<![a-z])sha(?![a-z])|hash|checksum|md5|digest|integrity|commit|rev-|nonce|fingerprint"
    r"|pub(?:lic)?[ _-]?(?:key|cert)|ssh-|base64,|-----[BE]|uuid|\bgit |docker run|etag)"
)
NAMES_AN_ID = pattern(r"(?i:[\s_]ids?\b|\brequest|\bsession|\btrace|signature)|Id\b|ID\b")
GOES_ON = pattern(r"[(\[=]\w|:\d|:\\*/|\\*\"\s?:")
"""After a name in code, a host or a JSON key."""

_IDENTIFIES = word_set("""
    id ids uuid guid uid sid kid jti sub oid tid rid pid request req trace span correlation session
    commit sha hash md checksum digest integrity etag nonce state cursor signature fingerprint
    thumbprint serial revision rev version build run job task pod container node host hostname
    server instance cluster image tag branch user username account email tenant org project client
    name order ticket issue transaction txn ref reference challenge public pub file path bucket
    model device message event by for from on at in of merge parent tree blob object index arn
    principal subject owner role database db schema table namespace realm see rfc x y out ray
""")
_NEUTRAL = word_set("""
    value val default data content str string text result output stdout answer is was now be r
    new old current next previous it use try some ak sk
""")
_ESCAPE = pattern(r"\\++(?:u([0-9a-fA-F]{4})|([nrt\"/]))|&quot;")
_UNESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"/": b"/"}
_AMPERSAND = ord("&")
# Written backwards, so that it is tried at one position only.
_LABEL_BACKWARDS = pattern(
    r"(?:[\"'`][bf]?|[\[(<#])?(?P<joint> *(?:[:=]|\x9a\xbc\xef) *[\])]?[\"']?| +|/)"
    r"(?P<prompt>\]\d+\[)?(?P<word>[\w.@-]++)"
)
_CHINESE_ID = pattern(r"(?:用户|用户名|账号|帐号|单号|编号|版本|主机|提交)(?:是|为|：|[ :=])*+\Z")
_STARTS_LINE = pattern(r"(?:[-+]{0,2}|.*\": ?\")[\s<=>*-]*+(?:string\(\d+\) |b)?[\"'`]?\Z")
_ENDS_LINE = pattern(rf"{QUOTE}??[%.]?[ ,;]*+(?:\\*?{NEWLINE}|\Z|\\*+\"[,}}\]])")
_OPENERS = (*(bytes([mark]) for mark in b"\"'`(["), b"q{", *map(str.encode, "「“【"))
_CLOSES = pattern(rf"{QUOTE}|[)\]}}]|\\+r|&quot;|{spelled('」', '”', '】')}")
_AFTER_USER = pattern(r"[\w\"'](?::|/| / )\Z")
_PASSWORD_FLAG = pattern(r"(?!.*(?:mysql|mariadb).* -p \Z).* (?:-[pPkAw] |/p[: ])[\"']?\Z")
"""After MySQL's `-p` and a space comes the database."""
_SPEAKER = pattern(r"[-+]?(?i:user|human|me|用户|我)(?:: |：)\Z")
_ASKS = pattern(r"(?:\?|？|(?i:assistant|助手)[^\n]*+)\s++[^\n]*+\Z")


def unescaped(text: bytes) -> bytes:
    """A short text as it reads, at whatever depth of JSON it stands."""
    return _ESCAPE.sub(_character, text) if BACKSLASH in text or _AMPERSAND in text else text


def _character(escape: re.Match[bytes]) -> bytes:
    return utf8(chr(int(escape[1], 16))) if escape[1] else _UNESCAPED.get(escape[2], b'"')


class Place:
    def __init__(self, data: bytes, start: int, end: int) -> None:
        self.start, self.end = start, end
        self.lead = lead = unescaped(line_before(data, start))
        self.is_alone = bool(_ENDS_LINE.match(data, end) and _STARTS_LINE.match(lead))
        self.is_quoted = lead.endswith(_OPENERS) and _CLOSES.match(data, end) is not None
        self.follows_user = _AFTER_USER.search(lead[-4:]) is not None
        self.follows_flag = _PASSWORD_FLAG.match(lead) is not None
        self.in_path = lead.endswith(b"/") and b"/" in lead[:-1].rpartition(b" ")[2]
        label = _LABEL_BACKWARDS.match(lead[::-1])
        name, joint = (label["word"][::-1], label["joint"]) if label else (b"", b"")
        last = (words_of(name) or [b""])[-1]
        self.is_value = bool(
            last in _NEUTRAL
            or self.follows_flag
            or (label and label["prompt"])
            or classify(name)
            or b"@" in name
            or (_SPEAKER.match(lead) and _ASKS.search(unescaped(data[max(0, start - 200) : start])))
        )
        """Under a label such as `value`, which leaves open what it is."""
        self.has_other_name = bool(joint.strip(b" /") and last) and not self.is_value
        is_user = self.follows_user and last not in (b"id", b"sha", b"hash")
        is_labelled = last in _IDENTIFIES or (not lead.isascii() and _CHINESE_ID.search(lead))
        self.is_identifier = bool(is_labelled and not self.is_value and not is_user)
