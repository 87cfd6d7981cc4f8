"""The ways in which a name is joined to its value. Of those that fit, the first is taken."""

import re
from typing import NamedTuple

from ..model import Syntax
from ..text.patterns import BREAK, CLOSING_QUOTE, LINE_END, QUOTE, pattern


class Joint(NamedTuple):
    syntax: Syntax
    pattern: re.Pattern[str]
    """From the end of the name, or of its quote, to the value."""
    reason: str
    example: str


GAP = r"[ \t]{0,48}+"
VALUE_FIELD = (
    rf"{QUOTE}?(?:android:)?(?i:(?:parameter)?value|content|default){CLOSING_QUOTE}?{GAP}[:=]{GAP}"
)
_TYPE = r"(?:(?<! )\??: ?(?:&'\w+ )?[A-Za-z&](?:[\w.\[\]<>|?]| \| |, ){0,48}+|string|\[\d*\])"
_OPERATOR = r"(?::=|=>|<-(?= )|[?+]=|=(?!=)|(?<=[A-Z])=(?==\S{8})|:(?!:|(?<=\" :)\w)|：|＝)"
_YAML_TAG_OR_ADDRESS = r"(?:(?<=: )(?:!!\w{1,8}|&[\w-]{1,40}) |0x[0-9a-f]{6,16} (?=\"))"
_LINK = (
    r"(?:is|was|to|be|now|set|has|been|will|still|changed|reset|provided|used|value"
    r"|(?:for|of|on) (?:(?:the|user|my) )?\S{1,64}?(?: [a-z]{2,12})??(?=:| is | was | to ))"
)

JOINTS = (
    Joint(
        Syntax.ASSIGNED,
        pattern(rf"""{GAP}[:=]\r?\n[ \t]{{1,64}}+(?=["'][^\s"']{{1,512}}+["'][,;]?{LINE_END})"""),
        "assigned to a secret's name",
        'const password =\n  "<word>";',
    ),
    Joint(
        Syntax.ASSIGNED,
        pattern(
            rf"""{GAP}(?:{_TYPE}(?: (?== )|(?==["'][^\s,}}\]])))?+"""
            rf"{_OPERATOR}(?:\*\* )?{GAP}{_YAML_TAG_OR_ADDRESS}?+"
        ),
        "assigned to a secret's name",
        "const apiKey: string = '<a12>'",
    ),
    Joint(
        Syntax.FIELD,
        pattern(rf"{GAP}[,{{]?+{BREAK}{VALUE_FIELD}"),
        "the value of an entry with a secret's name",
        "- name: DB_PASSWORD\n  value: <word>",
    ),
    Joint(
        Syntax.PAIRED,
        pattern(rf"""(?<=["'\f]),{BREAK}(?=b?{QUOTE}(?![\w.-]{{1,48}}+["']:))"""),
        "the string after a secret's name",
        'getenv("JWT_SECRET", "<word>")',
    ),
    Joint(
        Syntax.PAIRED,
        pattern(rf"(?:\(|{GAP}(?:\) )?(?:[=!]==?|\|\||\?\?|or){GAP})(?={QUOTE})"),
        "passed to or compared with a secret's name",
        'source.setPassword("<word>")',
    ),
    Joint(
        Syntax.STATED,
        pattern(
            rf" {{1,4}}{_LINK}(?: {_LINK}){{0,3}}(?:: ?| )"
            r"| ?[是为就改成：“][是为就改成：:“]{0,2} ?"
        ),
        "stated to be a secret",
        "the password for admin is <wordnum>",
    ),
    Joint(
        Syntax.SPACED,
        pattern(rf"""(?:(?<!["'])|(?= +["']))[ \t]{GAP}(?:(?:\||->|│){GAP})?+"""),
        "follows a secret's name",
        "machine example.com login ci password <word>",
    ),
)

CHINESE_JOINT = Joint(
    Syntax.CHINESE,
    pattern(
        r"(?:[是为為就已经改成设置重修更新换都也的值如下用填默认：＝“‘「『【 \t:=|]|\*\*|\v\n"
        r"""|["'`](?:,(?=["']))?){0,12}+"""
        r"""(?=[!-~]{3})(?!(?<=")(?:[,\]}]|[\w.-]{1,64}+":))"""  # not the JSON after a label
    ),
    "follows the Chinese word for a secret",
    "数据库密码已经改为：<word>",
)
