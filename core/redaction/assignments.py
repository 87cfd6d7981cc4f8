"""A value next to a name that sounds secret, in whichever syntax joins the two."""

import re

from .containers import read_block, read_element, read_list, read_mapping
from .finding import Finding
from .headers import read_authorization, read_cookies
from .joints import PASSWORD_GATE, TOKEN_GATE
from .keywords import Rule, any_case
from .named_values import Form, read_value
from .names import Kind, classify_phrase, start_of_name
from .syntax import pattern

_LONG_ENOUGH = pattern(r"\S{16}|\S{0,8}(?i:bearer|basic|token|bot|apikey) |(?<=key=|y%3[dD])")
_FORMS = {
    "assigned": Form.ASSIGNED,
    "nested": Form.FIELD,
    "field": Form.FIELD,
    "paired": Form.PAIRED,
    "paired_by_code": Form.PAIRED,
    "spoken": Form.SPOKEN,
    "spaced": Form.SPOKEN,
}


def _read(data: bytes, keyword_start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    name_start = start_of_name(data, keyword_start)
    name = data[name_start : match.end("tail")]
    kind = classify_phrase(data, name_start, name)
    if not kind:
        return 0
    syntax, start = match.lastgroup or "", match.end()
    if kind is Kind.KEY and syntax in _FORMS and not _LONG_ENOUGH.match(data, start):
        return 0  # most mentions of a key end here
    if name.lower() == b"pass" and syntax in ("spoken", "spaced"):
        return 0  # the verb
    if syntax in ("mapping", "section"):
        read_mapping(data, name_start, start, found)
        return 0  # its members may have secret names of their own
    is_prose = syntax == "spoken" or (syntax == "spaced" and data[start] not in b"\"'\\")
    if kind is Kind.TOKEN and not is_prose and syntax not in ("block", "element"):
        lowered = name.lower()
        if lowered.endswith((b"cookie", b"cookies")) and (end := read_cookies(data, start, found)):
            return end
        if lowered.endswith(b"authorization") and (end := read_authorization(data, start, found)):
            return end
    if syntax == "block":
        return read_block(data, name_start, match, kind, found)
    if syntax == "element":
        return read_element(data, name_start, start, kind, found)
    if syntax == "list":
        return read_list(data, start, kind, found)
    form = _FORMS[syntax]
    if syntax in ("spaced", "paired") and name.startswith(b"-"):
        form = Form.FLAG
    return read_value(data, name_start, name, match, kind, form, found)


FREQUENT_MENTIONS = (
    *("ure_", "ore_", "are_", "pre_"),  # not Resend's `re_`
    *("putTokens", "ReadTokens", "tokenize", "passed", "passing", "passes", "pass\n", "pass\\n"),
    *("key)", "key,", "key in ", "key]", "keys(", "keys)", "keys.", "keyfi", "keyword"),
    *("KeyError", "Keyboard", "policyKey"),
)
_PASSWORD_KEYWORDS = (
    *any_case("pass", "secret", "pwd", "mnemonic", "phrase"),
    "mima",
    *("_pw", "_PW", "dPW", "otpw", "pw=", "pw:", "psw", "psk", "PSK", "_PIN"),
)
_TOKEN_KEYWORDS = (
    *any_case("token", "key", "auth", "cred", "cookie", "salt"),
    *("jwt", "JWT", "SESSID", "JSESSION", "SESSDATA", "sessionid"),
    *("_PRIVATE", "_SK", "_sk", "SK=", "SK:", "_PAT"),
)
RULES = (
    Rule(_PASSWORD_KEYWORDS, PASSWORD_GATE, _read, gate_reads_keyword=True),
    Rule(_TOKEN_KEYWORDS, TOKEN_GATE, _read, gate_reads_keyword=True),
)
