"""Passwords in commands and calls, where only the program says what an argument means."""

import re

from .extents import JUDGED_LENGTH, bare_end, quoted_end, whole_bare_end
from .finding import Finding
from .headers import read_cookies
from .keywords import Rule
from .looks import stands_out
from .names import Kind
from .noise import is_noise, noise_end
from .syntax import NEWLINE, QUOTE, SLASH, SPACE, pattern
from .values import could_be_secret, is_random, mentions_secret
from .words import is_everyday_word

_NEXT = rf"(?:{SPACE}++(?:\\++{NEWLINE}[-+]?{SPACE}*+)?+|{QUOTE}, ?)"
_ATTACHED = r"""-p(?=[^\s"'\\]|\\*["'][^\s,\]}])(?!\d{1,5}:\d|(?:rint0?|rune|erm|ath|ort)\s)"""
_PASSWORD_FLAGS = {
    ("mysql", "mariadb", "7z a", "7z x", "7z e", "unrar"): _ATTACHED,
    ("sshpass",): rf"(?<=sshpass )-p{_NEXT}?+",
    (
        "login",
        "mongo",
        "useradd",
        "usermod",
        "cqlsh",
        "beeline",
        "-keychain",
    ): rf"-p(?:=|{_NEXT})(?!\d{{1,5}}[:\s])",
    ("redis-",): rf"(?:-a|AUTH|auth){_NEXT}",
    ("sqlcmd", "zip ", "ipmitool", "mosquitto_"): rf"-P{_NEXT}?+",
    ("ldap", "generic-password"): rf"-w{_NEXT}",
    ("keygen",): rf"-[NP]{_NEXT}",
    ("openssl",): rf"(?:-[kK]{_NEXT}|pass:)",
    ("htpasswd",): r"-\w*b\w*(?: -\w+)*+ (?:[^\s]*[./][^\s]* )?[\w.@-]+ ",
    ("rabbitmqctl",): r"(?:add_user|change_password) \S+ ",
    ("net user",): r"(?<=user )[^\s/]+ (?!/)",
    ("vault login",): r"(?<=login )(?:token=)?+(?![\w.]+=)",
    ("secret set",): r"(?:-b|--body)[ =]",
    ("-stdin", "-with-token"): "<<< ?",
}
_LOGIN_FLAGS = {
    ("curl", "http -a"): r"(?:-[A-Za-z]{0,4}[uUa]|--(?:proxy-)?user=?)",
    ("smbclient",): r"(?:-U|--user=?)",
}
_USER = rf"{_NEXT}?+(?P<quote>{QUOTE})?+(?P<user>[^\s:%\"']{{0,128}}+)[:%](?!\d{{1,5}}\s|//)"
_READS_SECRET = (
    r"(?:sudo (?:-\w+ )*-\w*S|(?:sudo )?(?P<login>chpasswd)|[^\n|\\]{0,120}?"
    r"(?:-stdin|--with-token|--with-api-key|secret (?:put|create|set)|--passphrase-fd))"
)
_ACCOUNT = pattern(r"(?i)(?:create|alter) user|grant |'@\\*'")
_OPENER = pattern(QUOTE)


def _up_to(flag: str) -> str:
    """The arguments of one command as far as `flag`, over continued lines."""
    word = r"""(?:[^\n "'\\|&;]|\\++(?![nr\r\n])|[|&;](?![ |&])){0,200}+"""
    gap = rf"""(?:[ "']|\\++\r?\n|\\{{3,}}+r\\++n|\\{{3,}}+n|{SPACE})++"""
    return rf"(?:(?:{word}{gap}){{1,32}}?|(?<= )){flag}"


def _read_argument(data: bytes, start: int, found: list[Finding], opener: bytes = b"") -> int:
    """Remove the quoted or bare argument at `start`, unless it is a variable or another flag."""
    if not opener and (quote := _OPENER.match(data, start)):
        opener, start = quote[0], quote.end()
    if opener:
        end, _ = quoted_end(data, start, opener)
        if data.startswith(opener + b":", end) and opener.endswith(b'"'):
            return end  # the command's JSON string ended before its argument, and this is a key
    else:
        end = noise_end(data, start) or whole_bare_end(
            data, start, bare_end(data, start, start + JUDGED_LENGTH)
        )
    value = data[start:end]
    is_flag = value.startswith(b"-") and not opener
    if is_noise(value) or (not is_flag and could_be_secret(value[:JUDGED_LENGTH], Kind.PASSWORD)):
        found.append((start, end, "command-password", value))
    return end


def _read_password(data: bytes, _: int, flag: re.Match[bytes], found: list[Finding]) -> int:
    return _read_argument(data, flag.end(), found)


def _read_login(data: bytes, _: int, login: re.Match[bytes], found: list[Finding]) -> int:
    user = login["user"]
    if user is None:
        return read_cookies(data, login.end(), found)
    end = _read_argument(data, login.end(), found, login["quote"] or b"")
    if end - login.end() < 10 and is_random(user):  # `-u API_KEY:`
        found.append((*login.span("user"), "command-password", user))
    return end


def _read_up_to_host(data: bytes, _: int, user: re.Match[bytes], found: list[Finding]) -> int:
    """Oracle's `user/password@host`."""
    start, end = user.end(), data.index(b"@", user.end())
    if could_be_secret(data[start:end], Kind.PASSWORD):
        found.append((start, end, "url-credentials", data[start:end]))
    return end


def _read_piped(data: bytes, _: int, echo: re.Match[bytes], found: list[Finding]) -> int:
    start, end = echo.span("text")
    if echo["login"]:
        start = data.find(b":", start, end) + 1 or start
    if could_be_secret(data[start:end], Kind.PASSWORD):
        found.append((start, end, "command-password", data[start:end]))
    return echo.end()


def _read_last_string(data: bytes, _: int, call: re.Match[bytes], found: list[Finding]) -> int:
    """`login("user", "password")`"""
    end, _ = quoted_end(data, call.end(), call["quote"])
    value = data[call.end() : end][:JUDGED_LENGTH]
    is_label = is_everyday_word(value) or mentions_secret(value) or b"_" in value
    if (stands_out(value) or not is_label) and b" " not in value:
        _read_argument(data, call.end(), found, call["quote"])
    return end


def _read_statement(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    is_prose = data[start] == ord("i") and not _ACCOUNT.search(data, max(0, start - 120), start)
    return 0 if is_prose else _read_argument(data, match.end(), found)


RULES = (
    *(Rule(names, _up_to(flag), _read_password) for names, flag in _PASSWORD_FLAGS.items()),
    *(
        Rule(names, _up_to(rf"(?:{flag}{_USER}|-b{_NEXT})"), _read_login)
        for names, flag in _LOGIN_FLAGS.items()
    ),
    Rule(
        ("echo ", "printf "),
        rf"""(?:-\w+ |{QUOTE}%s(?:\\+n)?{QUOTE} )?+{QUOTE}?+"""
        rf"""(?P<text>[^\n"'|\\]{{3,160}}?){QUOTE}? ?\| ?{_READS_SECRET}""",
        _read_piped,
    ),
    Rule(
        ("login(", "Auth(", "auth(", "auth=(", "ential(", "entials(", "enticate("),
        rf"(?:{QUOTE}[^\s\"']{{1,64}}?{QUOTE}|[\w.]{{1,32}}), ?(?P<quote>{QUOTE})",
        _read_last_string,
    ),
    Rule(
        ("getConnection(",),
        rf"(?:[^\s,]{{1,200}}+, ?){{2}}(?P<quote>{QUOTE})",
        _read_last_string,
    ),
    Rule(
        ("identified", "IDENTIFIED"),
        r"(?: (?i:with) \w+)?(?: BY (?!PASSWORD|RANDOM)| (?i:by|as) )",
        _read_statement,
    ),
    Rule(("PRAGMA key", "pragma key", "PRAGMA rekey"), r" ?= ?", _read_statement),
    Rule(("ConvertTo-SecureString",), rf" (?:-\w+ )*+(?={QUOTE})", _read_statement),
    Rule((":thin:", ":oci:"), rf"[\w$#]{{1,64}}+{SLASH}(?=[^\s\"'@]{{3,128}}+@)", _read_up_to_host),
    Rule((":5432:",), r"[\w*-]{1,64}+:[\w.*-]{1,64}+:", _read_password),  # .pgpass
)
