"""Tokens that give themselves away by their shape."""

import re
from functools import cache

from .extents import JUDGED_LENGTH
from .finding import Finding
from .keywords import Rule
from .runs import Span
from .syntax import SLASH, pattern, starts_word
from .wordlike import is_clearly_drawn, is_made_of_words
from .words import word_set

_ALNUM = "[A-Za-z0-9]"
_URL = r"[\w-]"
_HEX = "[0-9a-f]"
_BASE64 = rf"(?:[\w+=-]|{SLASH})"

# Keyword, then what may come before it in the same word, what follows it, and the rule's name.
# Tokens that share a keyword share a row: the search is fastest with at most 64 keywords.
_SHAPES = (
    ("sk-", "(?:t|c|pp)?", rf"{_URL}{{16,}}+", "api-key"),
    ("sk_", "(?:g|pc|c|ap)?", rf"{_URL}{{20,}}+", "api-key"),
    ("hf_", "", rf"{_ALNUM}{{30,}}+", "huggingface-token"),
    ("r8_", "", rf"{_ALNUM}{{32,}}+", "api-key"),
    ("fw_", "", rf"{_ALNUM}{{22,}}+", "api-key"),
    ("SG.", "", rf"{_URL}{{16,}}+\.{_URL}{{8,}}+", "sendgrid-key"),
    ("eyJ", "", rf"{_URL}{{8,}}+(?:\.{_URL}*+){{1,4}}(?<!\.)", "jwt"),
    (":AA", r"(?:bot)?\d{6,12}", rf"{_URL}{{30,}}+", "telegram-token"),
    ("8Q~", r"[\w.~-]{3}", r"[\w.~-]{30,}+", "azure-secret"),
    ("xox", "", r"[a-z](?:\.xox[a-z])?-[\w%-]{16,}+", "slack-token"),
    ("ms-", "", rf"{_HEX}{{8}}(?:-{_HEX}{{4}}){{3}}-{_HEX}{{12}}", "api-key"),
    ("re_", "", rf"{_ALNUM}{{8}}_{_ALNUM}{{24}}\b", "api-key"),
    *(
        (f"MT{c}", "", rf"{_URL}{{21,23}}\.{_URL}{{6}}\.{_URL}{{27,}}+", "discord-token")
        for c in "AEIMQU"
    ),
    ("sb_secret_", "", rf"{_URL}{{20,}}+", "api-key"),
    ("xapp-", "", rf"\d-{_URL}{{20,}}+", "slack-token"),
    *((f"gh{kind}_", "", r"\w{20,}+", "github-token") for kind in "pousr"),
    ("_pat_", "[a-z]{2,8}", rf"{_URL}{{20,}}+", "access-token"),
    ("pat-", "(?:gl)?", rf"{_URL}{{20,}}+(?:\.\w{{2}}\.\w{{7,}}+|\.\w{{9}}\b)?", "access-token"),
    *(
        (f"gl{kind}-", "", rf"{_URL}{{20,}}+", "gitlab-token")
        for kind in ("rt", "dt", "ptt", "cbt")
    ),
    ("npm_", "", rf"{_ALNUM}{{30,}}+", "npm-token"),
    ("pypi-", "", rf"AgE{_URL}{{20,}}+", "pypi-token"),
    ("_live_", "(?!pk)[a-z]{2,8}", rf"{_ALNUM}{{16,}}+", "api-key"),
    ("rk_test_", "", rf"{_ALNUM}{{16,}}+", "api-key"),
    ("whsec_", "", rf"{_BASE64}{{20,}}+", "webhook-secret"),
    ("AIza", "", rf"{_URL}{{30,}}+", "google-key"),
    ("GOCSPX-", "", rf"{_URL}{{20,}}+", "google-key"),
    ("ya29.", "", r"(?=[\w.-]{20})[\w-]++(?:\.[\w-]++)*+", "google-key"),
    ("1//0", "", rf"{_URL}{{38,}}+", "google-key"),
    *((prefix, "", r"[A-Z0-9]{16}\b", "aws-key") for prefix in ("AKIA", "ASIA")),
    ("LTAI", "", rf"{_ALNUM}{{12,30}}+\b", "alibaba-key"),
    ("AKID", "", rf"{_URL}{{28,}}+", "tencent-key"),
    ("AKLT", "", rf"{_URL}{{18,}}+", "volcengine-key"),
    ("ALTAK", f"(?:bce-v3{SLASH})?", rf"{_URL}{{16,}}+(?:{SLASH}{_HEX}{{32,}}+)?", "baidu-key"),
    *((f"hv{kind}.", "", rf"{_URL}{{24,}}+", "vault-token") for kind in "sb"),
    ("_v1_", "do[opr]", rf"{_HEX}{{40,}}+", "digitalocean-token"),
    ("xai-", "", rf"{_ALNUM}{{40,}}+", "api-key"),
    *((prefix, "", rf"{_URL}{{24,}}+", "api-key") for prefix in ("pplx-", "nvapi-", "tvly-")),
    *((prefix, "", rf"{_URL}{{24,}}+", "api-key") for prefix in ("lsv2_", "jina_", "tgp_v1_")),
    *((prefix, "", rf"{_URL}{{24,}}+", "api-key") for prefix in ("PMAK-", "NRAK-", "tskey-")),
    *((prefix, "", rf"{_URL}{{24,}}+", "access-token") for prefix in ("figd_", "glsa_")),
    ("sq0", "", rf"[a-z]{{3}}-{_URL}{{20,}}+", "access-token"),
    *((prefix, "", rf"{_ALNUM}{{30,}}+", "access-token") for prefix in ("ntn_", "sbp_", "nfp_")),
    ("_api_", "lin", rf"{_ALNUM}{{30,}}+", "access-token"),
    ("shp", "", rf"(?:at|ss|ca|pa)_{_HEX}{{32}}", "access-token"),
    ("sntry", "", rf"[su]_{_BASE64}{{30,}}+", "access-token"),
    ("glc_", "", rf"{_BASE64}{{30,}}+", "access-token"),
    ("ATATT", "", r"[\w=-]{40,}+", "access-token"),
    ("dapi", "", rf"{_HEX}{{32}}(?:-\d)?\b", "access-token"),
    ("dp.st.", "", r"[\w.-]{40,}+", "access-token"),
    ("pul-", "", rf"{_HEX}{{40}}", "access-token"),
    ("pscale_", "", r"[\w.=-]{32,}+", "access-token"),
    ("rubygems_", "", rf"{_HEX}{{48}}", "access-token"),
    (".atlasv1.", rf"{_ALNUM}{{14}}", r"[\w=-]{40,}+", "access-token"),
    ("xkeysib-", "", rf"{_URL}{{60,}}+", "api-key"),
    ("AGE-SECRET-KEY-", "", r"1[A-Z0-9]{40,}+", "private-key"),
)
_MAX_PREFIX = 16
_FILLER = pattern(r"(?i).{0,14}?(?:xxxxxx|000000000000)")

# Tokens with no usable keyword. Each has a run of at least 32 letters and digits.
_RUN_SHAPES = pattern(
    rf"{_HEX}{{32}}(?:\.{_ALNUM}{{16}}|-us\d\d?)\b"  # Zhipu, Mailchimp
    rf"|SK{_HEX}{{32}}\b|SCT\d{{3,8}}T{_ALNUM}{{20,}}+"  # Twilio, ServerChan
    rf"|(?<=\bt-)g10{_ALNUM}++"  # Feishu
    rf"|(?<=\bkey-){_HEX}{{32}}\b|(?<=\bpat{_ALNUM}{{14}}\.){_HEX}{{64}}"  # Mailgun, Airtable
    rf"|(?<=[a-z]{{2}}_)(?P<prefixed>(?!{_HEX}++\b){_ALNUM}{{32,}}+)(?![+/=])"
)
# A run takes in the slashes of a URL, the mark of an added line and the end of an escape.
_LEAD = pattern(r"(?s).*/|\+|(?<=%)[0-9A-F]{2}|(?<=[\[;])\d{0,3}m")
_PREFIX = pattern(r"(?:\\[nrt]|(?<![\w\\]))((?:[a-z][a-z0-9]{1,11}_){1,3})\Z")
_ID_PREFIXES = word_set("""
    id msg call req resp run step thread asst file fc rs toolu srvtoolu batch msgbatch job task
    evt event trace span user org proj sess session item conv container pk cs pi ch cus sub price
    prod acct tx txn ws tool chat cmpl hash sha tmp temp test cache node
""")


@cache
def _compiled(source: str) -> re.Pattern[bytes]:
    return pattern(source)


def _rule(keyword: str, lead: str, body: str, name: str) -> Rule:
    def read(data: bytes, start: int, token: re.Match[bytes], found: list[Finding]) -> int:
        start = _word_start(data, start, lead)
        end = token.end()
        if start >= 0 and _is_drawn(token[0][:JUDGED_LENGTH]):
            found.append((start, end, name, data[start:end]))
            return end
        return end - JUDGED_LENGTH  # a token may still follow the words

    # Without this, a body that fails at its far end is read again from every keyword in it.
    not_inside_token = rf"(?<![\w-]{{{len(keyword) + 24}}})" if keyword in ("eyJ", "SG.") else ""
    return Rule((keyword,), not_inside_token + body, read)


def _word_start(data: bytes, keyword_start: int, lead: str) -> int:
    """Where the token starts, or -1 if the keyword is in the middle of some other word."""
    if not lead:
        return keyword_start if starts_word(data, keyword_start) else -1
    matches = _compiled(lead).fullmatch
    for start in range(keyword_start, max(0, keyword_start - _MAX_PREFIX) - 1, -1):
        if matches(data, start, keyword_start) and starts_word(data, start):
            return -1 if data.endswith(b"\\", 0, start) and data[start] in b"nrt" else start
    return -1


def _is_drawn(body: bytes) -> bool:
    """Not `sk-folding-cube-container`, and not `ghp_xxxxxxxx`."""
    if _FILLER.match(body):
        return False
    return (body.isalnum() and len(body) >= 30) or body.isupper() or not is_made_of_words(body)


def find_by_shape(data: bytes, runs: list[Span], found: list[Finding]) -> None:
    """Tokens with no keyword, and those of any vendor that writes `prefix_` and random text."""
    for start, _ in runs:
        if lead := _LEAD.match(data, start, start + 16):
            start = lead.end()
        token = _RUN_SHAPES.match(data, start)
        if token is None:
            continue
        start, end = token.span()
        if token["prefixed"]:
            prefix = _PREFIX.search(data, max(0, start - 40), start)
            if prefix is None or prefix[1].split(b"_")[0] in _ID_PREFIXES:
                continue
            if not (token[0].islower() or is_clearly_drawn(token[0])) or not _is_drawn(token[0]):
                continue
            start = prefix.start(1)
        found.append((start, end, "api-key", data[start:end]))


RULES = [_rule(*shape) for shape in _SHAPES]
