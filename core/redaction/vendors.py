"""Tokens that give themselves away by their shape."""

import re
from functools import cache

from .finding import Finding
from .keywords import Reader, Rule
from .syntax import ALPHANUMERIC, SLASH, pattern, starts_word
from .values import is_made_of_words

_ALNUM = "[A-Za-z0-9]"
_URL = r"[\w-]"
_HEX = "[0-9a-f]"
_BASE64 = rf"(?:[\w+=-]|{SLASH})"

# Keyword, then what may come before it in the same word, what follows it, and the rule's name.
# Tokens that share a keyword share a row: every keyword slows the search a little.
_SHAPES = (
    ("sk-", "(?:t|pp)?", rf"{_URL}{{16,}}+", "api-key"),
    ("sk_", "(?:g|pc|c|ap)?", rf"{_URL}{{20,}}+", "api-key"),
    ("hf_", "", rf"{_ALNUM}{{30,}}+", "huggingface-token"),
    ("r8_", "", rf"{_ALNUM}{{32,}}+", "api-key"),
    ("fw_", "", rf"{_ALNUM}{{22,}}+", "api-key"),
    ("SG.", "", rf"{_URL}{{16,}}+\.{_URL}{{8,}}+", "sendgrid-key"),
    ("eyJ", "", rf"{_URL}{{8,}}+(?:\.{_URL}*+){{1,4}}(?<!\.)", "jwt"),
    (":AA", r"(?:bot)?\d{6,12}", rf"{_URL}{{30,}}+", "telegram-token"),
    ("8Q~", r"[\w.~-]{3}", r"[\w.~-]{30,}+", "azure-secret"),
    ("xox", "", r"[a-z](?:\.xox[a-z])?-[\w%-]{16,}+", "slack-token"),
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
    ("ya29.", "", r"[\w.-]{20,}+(?<!\.)", "google-key"),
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
    *((prefix, "", rf"{_URL}{{24,}}+", "access-token") for prefix in ("figd_", "glsa_", "sq0")),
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
_ANY_BODY = pattern(r"(?=[^\s\"'(),;]{12})")
_MAX_PREFIX = 16
_FILLER = pattern(r"(?i)xxxxxx|000000000000|\*\*\*")
_SEPARATORS = pattern(r"[-_]")


@cache
def _compiled(source: str) -> re.Pattern[bytes]:
    return pattern(source)


def _reader(lead: str, body: str, rule: str) -> Reader:
    def read(data: bytes, start: int, gate: re.Match[bytes], found: list[Finding]) -> int:
        if lead and start and data[start - 1] in ALPHANUMERIC + b"._~-":
            start = _word_start(data, start, lead)
        elif lead and not _compiled(lead).fullmatch(b""):
            return 0
        if start < 0 or not starts_word(data, start):
            return 0
        token = _compiled(body).match(data, gate.start())
        if token is None:
            return 0
        end = token.end()
        if _is_drawn(token[0][:160]):
            found.append((start, end, rule, data[start:end]))
            return end
        return end - 160  # a token may still follow the words

    return read


def _word_start(data: bytes, keyword_start: int, lead: str) -> int:
    matches = _compiled(lead).fullmatch
    for start in range(max(0, keyword_start - _MAX_PREFIX), keyword_start + 1):
        if matches(data, start, keyword_start) and starts_word(data, start):
            return start
    return -1


def _is_drawn(body: bytes) -> bool:
    """Not `sk-folding-cube-container`, and not `ghp_xxxxxxxx`."""
    if _FILLER.search(body):
        return False
    if body.isalnum() and not body.isalpha():
        return True
    return (body.isupper() and body.isalnum()) or not is_made_of_words(body)


_ALL = [Rule((key.encode(),), _ANY_BODY, _reader(*shape)) for key, *shape in _SHAPES]
RULES = [rule for rule in _ALL if len(rule.keywords[0]) > 3]
SHORT_RULES = [rule for rule in _ALL if len(rule.keywords[0]) <= 3]
