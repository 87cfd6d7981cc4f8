"""The syntaxes that join a name to a value, as patterns that start at the name's keyword."""

from .syntax import BLANK, COLOUR, INDENT, NEWLINE, QUOTE, SLASH, SPACE, spelled

_GAP = rf"[ \t]{{0,48}}+(?:(?=[\\\x1b]){BLANK}{{1,48}}+)?+"
_BREAK = rf"{_GAP}(?:{NEWLINE}{INDENT})?+"
_TYPE = (
    r"(?:(?<! )\??: ?(?:&'\w+ )?[A-Za-z&](?:[\w.\[\]<>|?]| \| |, ){0,48}+|string|\[\d*\])"
    r"(?: (?== )|(?==\\*[\"'][^\s,}\]]))"
)
_OPERATOR = rf"(?::=|=>|<-(?= )|[?+]=|=(?!=)|:(?!:)|%3[dDaA]|{spelled('：', '=')})"
_LINK = (
    r"(?:is|was|to|be|now|set|has|been|will|still|changed|reset|provided|used|value"
    r"|(?:for|of|on) (?:(?:the|user|my) )?[^\s\\]{1,64}?(?: [a-z]{2,12})??(?=:| is | was | to ))"
)
_CHINESE_LINK = spelled(*"是为就改成：:“")
_VALUE_FIELD = (
    rf"{QUOTE}?(?:android:)?(?i:(?:parameter)?value|content|default){QUOTE}?{_GAP}[:=]{_GAP}"
)
_VALUE_BELOW = rf"{NEWLINE}{INDENT}(?:- )?{QUOTE}?[\w+/=~-]{{16}}"
_MEMBER = rf"{QUOTE}?[\w.-]{{1,48}}+(?:{QUOTE}:|: |:{QUOTE})"
_BEFORE_VALUE = r"(?:(?<=: )(?:!!\w{1,8}|&[\w-]{1,40}) |0x[0-9a-f]{6,16} (?=\\*\"))"
"""YAML's tags and anchors, and the address that a debugger prints."""
_NOT_CODE = (
    r"(?!(?:str|string|int|bool|None|null|true|false|True|False|self|this|Optional|await|new)"
    r"[\s,;.)}\[\\]|[a-z_]{2,}+\.[a-z_.]{3,}+[(\[,)]|[a-z]{2,}+_[a-z_]{2,}+[(\[)]"
    r"|[A-Za-z_$]{0,2}+(?:\}[)=]|\)[,{]|\|\||=>)|\(\)|\(0,|![01][,;)}]|=(?:null\b|void\b|=))"
)
_NOT_YET = rf"(?!{QUOTE}?\[REDACTED-\d+\](?!;))"
"""Spares judging a placeholder again. One before a `;` may be followed by cookies."""
_OTHER_WORD = (
    r"(?![Kk]ey[a-rt-z]|[Tt]oken[a-rt-z]|[Pp]ass[abd-oq-vx-z]|[Aa]uthor(?!i)|credit"
    r"|pass(?<![\w.-]pass) [a-z]"  # the verb
    r"|_PW[A-CE-Z]|_PATH|key(?<=[ (]key)(?<![iIsSte] key) ?= ?[a-z_.]{1,15}+[\s\\(\[,)])"
)
_GOES_NOWHERE = (
    r"(?![\w,;]|\\*\" :\w|\)[^ ]|\][^\s=:\"'\\]|\([^\"'\\]|\\*\": ?\d{1,3}[,}]"
    r"|:?(?:\n|\\+n)[-+]? *+(?!value|default)[a-z]{1,12}+[ .(]"
    r"|: (?:Optional|Required|[Dd]ict|[Ll]ist)\[[^\"'\d\n\\]{1,80}+(?:\n|\\+n)"
    r"| (?:in|and|or|if|the|not|that|with) [^\"'\\]| = [a-z_]{3,}+(?:\.[a-z_]{2,}+)*+[(\[][a-z)])"
)
"""How most mentions in code and prose go on. Asking this first saves trying each syntax."""


def _gate(bare_value: str, bare_word: str) -> str:
    """A name and what joins it to a value. The last group says which syntax it is."""
    value = rf"""{_NOT_YET}(?={QUOTE}[^"'\n]{{2}}|{bare_value}|[A-Za-z]+ [^\s"]{{6}}|\S\S?["']\w)"""
    word = f"(?={QUOTE}|{bare_word})"
    after_operator = (
        rf"(?:(?:[|>][-+]?|{QUOTE}{{3}})(?={NEWLINE})|(?={_VALUE_BELOW}))(?P<block>)",
        rf"\{{{_BREAK}{_VALUE_FIELD}(?P<nested>)",
        rf"[\[(]{_BREAK}(?={QUOTE})(?P<list>)",
        rf"(?:\{{(?={_BREAK}{_MEMBER})|(?={NEWLINE}{INDENT}{_MEMBER}))(?P<mapping>)",
        rf"{_NOT_CODE}(?:{value}|(?={QUOTE}{{3}}))(?P<assigned>)",
    )
    attribute = rf"[\w:]{{1,32}}+={QUOTE}[^<>\"'\\]{{0,64}}+{QUOTE} ?"
    after_name = (
        rf"(?:{_TYPE})?+{_OPERATOR}(?:\*\* )?{_GAP}{_BEFORE_VALUE}?+"
        rf"(?:{'|'.join(after_operator)})",
        rf"(?<=\])(?={NEWLINE}{INDENT}[\w.-]{{1,48}}+ *=)(?P<section>)",
        rf"(?=[,{{\r\n\\vVacdP])[,{{]?+{_BREAK}{_VALUE_FIELD}(?P<field>)",
        rf",(?<=[\"'],){_BREAK}(?=b?{QUOTE}(?![\w.-]{{1,48}}+{QUOTE}:))(?P<paired>)",
        rf"(?:\((?<! \()|(?:\) )?(?:[=!]==?|\|\||\?\?|or){_GAP})(?={QUOTE})(?P<paired_by_code>)",
        rf"(?:<{SLASH}\w++>{_BREAK}<(?:value|string)|(?:{attribute}){{0,3}}+)>(?P<element>)",
        rf"(?:(?<= ){_LINK}(?: {_LINK}){{0,3}}(?:: ?| )|(?!:){_CHINESE_LINK}{{1,3}}+ ?)"
        rf"{word}(?P<spoken>)",
        rf"(?(gap)|(?!))(?:(?:\||->|{spelled('│')}){_GAP})?+{word}(?P<spaced>)",
    )
    return (
        rf"{_OTHER_WORD}(?P<tail>[\w.-]{{1,48}}+){_GOES_NOWHERE}(?:{QUOTE}\]?|\]|\*\*|{COLOUR}++)?+"
        rf"(?P<gap>(?={SPACE}){_GAP})?+(?:{'|'.join(after_name)})"
    )


PASSWORD_GATE = _gate(
    r"[^\s\"'`](?:[^\s\"'`]{2}|[!-~]{11})", r"(?![)\]}]+[^\w\s]*(?:\s|\\+n|\Z))[^\s]{3}"
)
TOKEN_GATE = _gate(
    r"(?![a-z_]{2,}+[(\[,)]|(?:key|token|auth)=|[a-z_]++\.[a-z_]++\b)[^\s\"'`]{6}",
    r"(?i:bearer|basic|token) |(?![a-z_]{0,15}+(?:[\s,;()\[\\]|:\s|\.[a-z_]*+(?![\w])))[^\s\"']{8}",
)
