"""An error's line without what differs between two repeats of it."""

import re
from collections.abc import Collection

MASK = "*"

_REACH = 1000
_EXTENSIONS = (
    "py[ic]?|ipynb|[cm]?[jt]sx?|jsonl?|ya?ml|toml|ini|cfg|conf|md|rst|txt|log|[ct]sv|xml|html?|s?css"
    "|[ch](?:pp)?|cc|o|so|rs|go|java|kt|rb|php|cs|swift|sh|sql|vue|lock|zip|tar|gz|tgz|whl|pdf|png"
    "|jpe?g|svg|db|sqlite3?|parquet|xlsx?|docx?|bin|dat|tmp|bak|env|pem|patch|diff"
)
# They tell which service is down. Any other port may have been chosen at random.
_SERVICE_PORTS = "22|25|1433|3306|5432|5672|6379|9092|9200|11211|11434|27017"
_UNITS = r"(?:[nµmu]?s|sec(?:ond)?s?|min(?:ute)?s?|h(?:ours?)?|days?|[kmgt]i?b|bytes?)\b"
_MONTHS_AND_DAYS = (
    r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
)
_IN_A_PATH = r"""[^\s'"`‘’“”()\[\]{},;:=|，。：（）]"""
# Chinese has no spaces, so a whole sentence could pass for the start of a path.
_STARTING_A_PATH = rf"(?:(?=[!-~]){_IN_A_PATH})"

# At each place the first that fits is taken, so what is `kept` stands before what would mask it.
_PART = re.compile(
    r"(?P<kept>(?i:\b(?:http(?:/[\d.]+)?|status(?:[ _]?code)?|code|errno|signal)\W{0,3}\d{1,5}\b"
    r"|\b(?:error|returned|with)\W{1,3}(?:[45]\d\d|32\d{3})\b)"
    r"|^[45]\d\d\b|\b[45]\d\d(?= [A-Z][a-z])|@[a-z-]+/[a-z-]+"
    r"|(?<=fatal error: )\S+\.h(?:pp)?\b|\blib[\w+-]+\.so\b"  # what is not installed
    r"|\b[A-Z]{1,3}\d{3,4}\b|\bORA-\d{5}"
    rf"|(?<=[:\s])(?:{_SERVICE_PORTS})\b(?![:.]\d| [a-z]{{3,}}s\b))"
    r"|\w++://(?:[^\s/@]*@)?(?P<host>[\w.-]*+)[^\s'\"<>)]*+"
    r"|<(?:stdin|string)>|(?<=\w=)(?<!code=)(?<!type=)(?<!reason=)(?<!status=)[\w.-]++(?!/)"
    r"|\[(?:REDACTED|EMAIL)[^\]]{0,40}\]|\S{0,12}\*{3,}\w*+"
    r"|(?i:(?<=[\s_(-]id)\W{1,4}[\w-]{4,}+)"
    rf"|(?<!{_STARTING_A_PATH})(?:[A-Za-z]:)?{_STARTING_A_PATH}*?"
    rf"(?:(?<![^ -~])[/\\]|[/\\](?=[\w.])|\.(?:{_EXTENSIONS})\b){_IN_A_PATH}*+"
    r"|\b(?:req|call|msg|org|toolu|chatcmpl|resp|sess|proj|tmp)[-_](?=\w*[A-Z\d])\w{6,}+"
    rf"|\b{_MONTHS_AND_DAYS}\b(?=,? +(?:\d|{_MONTHS_AND_DAYS}))"
    rf"|(?<![\w-])[A-Za-z_-]*+\d[\w-]*+(?:[.,]\d[\w-]*+)*+(?i: {_UNITS}| [ap]m\b)?",
    re.ASCII,
)
_QUOTED = re.compile(
    r"""(?<![A-Za-z0-9])b?(?:"[^"]*+"|'[^']*+'|`[^`']*+[`']|‘[^’]*+’|“[^”]*+”)|「[^」]*+」"""
)
# Quoted after one of these is what went wrong, whatever it looks like.
_BEFORE_A_NAME = re.compile(
    r"(?i)\b(?:named?|module|package|attribute|property|function|method|symbol|model|tool|column"
    r"|parameter|argument|table|relation|constraint|target|script|variable|reference to):? \Z"
)
_BEFORE_A_VALUE = re.compile(
    r"(?i)(?:\b(?:got|received|value|input|literal|convert|for type|data|token|user|branch|ref)\b"
    r"[\w ()]{0,30}:|[=!]=|\w="
    r"|\b(?:got|received|value|data|token|user|branch|ref|namespace|assert)) ?\Z"
)
_CONSTANT = re.compile(r"[A-Z][A-Z_]{4,}")
_CODE = re.compile(r"[A-Z]{0,3}\d+")
# A dictionary, a list, a regular expression, or the files that a sentence ends in.
_STRUCTURE = re.compile(
    r"""\{(?:["'].*)?\}|\[(?:[\d"'{(].*)?\]|(?<=: )/.*/[a-z]*(?=: )|(?<=(?:files|paths): ).*"""
)
_NAME = re.compile(r"[\w@$<][\w$.:<>\[\]|-]*|[^\w\s]{1,3}", re.ASCII)
_ABOUT_A_FILE = re.compile(r"(?i)\b(?:files?|director(?:y|ies)|folder|path|pathspec)\b|errno")
_MASKS = re.compile(r"[-+$]?\*(?:(?:[\s,.:/+%-]|and\b)*+\*)*+%?(?: (\w+?)s?\b)?")


def without_variable_parts(line: str, arguments: Collection[str], *, has_frame: bool) -> str:
    """Paths, numbers, ids, times, data and the call's `arguments` each become `MASK`.

    Where a frame already tells which code failed, more of what is quoted counts as data.
    """
    line = " ".join(line[:_REACH].split())
    for argument in sorted(arguments, key=lambda each: (-len(each), each)):
        if argument in line and not _CODE.fullmatch(argument):
            line = _without_argument(line, argument)
    line = _STRUCTURE.sub(MASK, line)
    is_about_a_file = _ABOUT_A_FILE.search(line) is not None
    pieces, done = list[str](), 0
    for quoted in _QUOTED.finditer(line):
        before, text = line[: quoted.start()], quoted[0].removeprefix("b")[1:-1]
        is_last_word = has_frame and before.rstrip()[-1:] in ("", ":")
        is_named = _BEFORE_A_NAME.search(before[-20:]) and not text.startswith((".", "/", "<"))
        if is_named or (_CONSTANT.fullmatch(text) and not is_about_a_file):
            kept = text
        elif is_about_a_file or is_last_word or _BEFORE_A_VALUE.search(before[-50:]):
            kept = MASK
        else:
            kept = _masked(text) if _NAME.fullmatch(text) else MASK
        pieces += (_masked(line[done : quoted.start()]), kept)
        done = quoted.end()
    line = "".join([*pieces, _masked(line[done:])])
    line = _MASKS.sub(lambda masks: f"{MASK} {masks[1]}" if masks[1] else MASK, line)
    return line.rstrip(".")


def _without_argument(line: str, argument: str) -> str:
    """A plain word could be the message's own, so it goes only where it is set apart."""
    text = re.escape(argument)
    if argument.isalpha():
        apart = (
            rf"""(?<=['"`‘“]){text}(?=['"`’”])|(?<= ){text}(?=:)|(?:(?<=:)|(?<=: )){text}\.?\Z"""
        )
        return re.sub(apart, MASK, line)
    return re.sub(rf"(?<![\w.-]){text}(?![\w-]|\.\w)", MASK, line)


def _masked(text: str) -> str:
    def replacement(part: re.Match[str]) -> str:
        return part["kept"] or (f"{_masked(part['host'])}/" if part["host"] else MASK)

    return _PART.sub(replacement, text)
