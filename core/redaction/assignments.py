"""A value next to a name that sounds secret, in whichever syntax joins the two."""

import re

from .finding import Finding
from .headers import read_authorization, read_cookies
from .keywords import Rule, any_case
from .named_values import Form, read_block, read_element, read_list, read_value
from .names import Kind, classify
from .syntax import (
    ALPHANUMERIC,
    BACKSLASH,
    BLANK,
    COLOUR,
    INDENT,
    NEWLINE,
    QUOTE,
    SLASH,
    SPACE,
    pattern,
    spelled,
)

_NAME_CHARACTERS = ALPHANUMERIC + b"_.-"
_MAX_NAME = 64

_GAP = rf"[ \t]{{0,48}}+(?:(?=[\\\x1b]){BLANK}{{1,48}}+)?+"
_BREAK = rf"{_GAP}(?:{NEWLINE}{INDENT})?+"
_TYPE = (
    r"(?:(?<! )\??: ?(?:&'\w+ )?[A-Za-z&](?:[\w.\[\]<>|]| \| |, ){0,48}+|string|\[\d*\])"
    r"(?: (?== )|(?==\\*[\"'][^\s,}\]]))"
)
_OPERATOR = rf"(?::=|=>|[?+]=|=(?!=)|:(?!:)|%3[dDaA]|{spelled('：', '=')})"
_LINK = (
    r"(?:is|was|to|be|now|set|has|been|will|still|changed|reset|provided|used|value"
    r"|(?:for|of|on) (?:(?:the|user|my) )?[^\s\\]{1,64}?(?: [a-z]{2,12})??(?=:| is | was | to ))"
)
_CHINESE_LINK = spelled(*"是为就改成：:“")
_VALUE_FIELD = rf"{QUOTE}?(?i:(?:parameter)?value|content|default){QUOTE}?{_GAP}[:=]{_GAP}"
_VALUE_BELOW = rf"{NEWLINE}{INDENT}(?:- )?{QUOTE}?[\w+/=~-]{{16}}"
_YAML_PROPERTY = r"(?:(?<=: )(?:!!\w{1,8}|&[\w-]{1,40}) )"
_NOT_CODE = (
    r"(?!(?:str|string|int|bool|None|null|true|false|True|False|self|this|Optional|await|new)"
    r"[\s,;.)\[\\]|[a-z_]{2,}+\.[a-z_.]{3,}+[(\[,)]|[a-z]{2,}+_[a-z_]{2,}+[(\[)]"
    r"|[A-Za-z_$]{0,2}+(?:\}\)|\)[,{]|\|\||=>)|\(\)|![01][,;)}]|=(?:null|void)\b)"
)


_GOES_NOWHERE = (
    r"(?![\w,;]|\\*\" :\w|\)[^ ]|\][^ =:\"'\\]|\([^\"'\\]|\\*\": ?\d{1,3}[,}]"
    r"|:?(?:\n|\\+n)[-+]? *+(?!value|default)[a-z]{1,12}+[ .(]"
    r"| (?:in|and|or|if|the|not|that|with) [^\"'\\]| = [a-z_]{3,}+(?:\.[a-z_]{2,}+)*+[(\[][a-z)])"
)
"""How most mentions in code and prose go on. Asking this first saves trying each syntax."""


def _gate(bare_value: str, bare_word: str) -> str:
    """A name and what joins it to a value. The last group says which syntax it is."""
    value = rf"""(?={QUOTE}[^"'\n]{{2}}|{bare_value}|[A-Za-z]+ [^\s"]{{6}}|\S\S?["']\w)"""
    word = f"(?={QUOTE}|{bare_word})"
    after_operator = (
        rf"(?:(?:[|>][-+]?|{QUOTE}{{3}})(?={NEWLINE})|(?={_VALUE_BELOW}))(?P<block>)",
        rf"\{{{_BREAK}{_VALUE_FIELD}(?P<nested>)",
        rf"[\[(]{_BREAK}(?={QUOTE})(?P<list>)",
        rf"{_NOT_CODE}(?:{value}|(?={QUOTE}{{3}}))(?P<assigned>)",
    )
    attribute = rf"[\w:]{{1,32}}+={QUOTE}[^<>\"'\\]{{0,64}}+{QUOTE} ?"
    after_name = (
        rf"(?:{_TYPE})?+{_OPERATOR}(?:\*\* )?{_GAP}{_YAML_PROPERTY}?+(?:{'|'.join(after_operator)})",
        rf"(?=[,{{\r\n\\vVcd])[,{{]?+{_BREAK}{_VALUE_FIELD}(?P<field>)",
        rf",(?<=[\"'],){_BREAK}(?=b?{QUOTE})(?P<paired>)",
        rf"(?:\((?<! \()|(?:\) )?(?:[=!]==?|\|\||\?\?|or){_GAP})(?={QUOTE})(?P<paired_by_code>)",
        rf"(?:<{SLASH}\w++>{_BREAK}<(?:value|string)|(?:{attribute}){{0,3}}+)>(?P<element>)",
        rf"(?:(?<= ){_LINK}(?: {_LINK}){{0,3}}(?:: ?| )|{_CHINESE_LINK}{{1,3}}+ ?){word}(?P<spoken>)",
        rf"(?(gap)|(?!))(?:(?:\||->|{spelled('│')}){_GAP})?+{word}(?P<spaced>)",
    )
    return (
        rf"(?P<tail>[\w.-]{{1,48}}+){_GOES_NOWHERE}(?:{QUOTE}\]?|\]|\*\*|{COLOUR}++)?+"
        rf"(?P<gap>(?={SPACE}){_GAP})?+(?:{'|'.join(after_name)})"
    )


_QUALIFIER = pattern(r"(?i)(?:api|access|secret|private|app|license|auth|bot|master|public) \Z")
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
    name_start = _name_start(data, keyword_start)
    name = data[name_start : match.end("tail")]
    kind = classify(name)
    if not kind:
        return 0
    if len(name) <= 5 and (words := _QUALIFIER.search(data, max(0, name_start - 8), name_start)):
        kind = classify(words[0] + name)  # "API key", "public key"
        if not kind:
            return 0
    syntax, start = match.lastgroup or "", match.end()
    if name.lower() == b"pass" and syntax in ("spoken", "spaced"):
        return 0  # the verb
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


def _name_start(data: bytes, keyword_start: int) -> int:
    earliest = keyword_start - _MAX_NAME if keyword_start > _MAX_NAME else 0
    start = earliest + len(data[earliest:keyword_start].rstrip(_NAME_CHARACTERS))
    if start and data[start - 1] == BACKSLASH and start < keyword_start:
        start = min(keyword_start, start + (5 if data[start] == ord("u") else 1))
    # One dash at the start of a line marks a removed line more often than a flag.
    if data[start] == ord("-") != data[start + 1] and not data.endswith(
        (b" ", b"'", b'"'), 0, start
    ):
        start += 1
    return start


_PASSWORD_GATE = _gate(r"[^\s\"'`]{3}", r"(?![)\]}])[^\s]{3}")
_TOKEN_GATE = _gate(
    r"(?![a-z_]{2,}+[(\[,)]|(?:key|token|auth)=|[a-z_]++\.[a-z_]++\b)[^\s\"'`]{6}",
    r"(?i:bearer|basic|token) |(?![a-z_]{0,15}+[\s,.:;()\[\\])[^\s\"']{8}",
)

FREQUENT_MENTIONS = (
    *("putTokens", "ReadTokens", "tokenize", "passed", "passing", "passes", "pass\n", "pass\\n"),
    *("key)", "key,", "key in ", "keys(", "keyword", "KeyError", "Keyboard", "policyKey"),
)
RULES = (
    Rule(
        (
            *any_case("pass", "secret", "pwd", "mnemonic"),
            "_pw",
            "_PW",
            "pw=",
            "pw:",
            "psw",
            "psk",
            "PSK",
            "_PIN",
        ),
        _PASSWORD_GATE,
        _read,
        gate_reads_keyword=True,
    ),
    Rule(
        (
            *any_case("token", "key", "auth", "cred", "cookie", "salt"),
            *("jwt", "JWT", "SESSID", "JSESSION", "SESSDATA", "_SK", "_sk", "SK=", "SK:", "_PAT"),
        ),
        _TOKEN_GATE,
        _read,
        gate_reads_keyword=True,
    ),
)
