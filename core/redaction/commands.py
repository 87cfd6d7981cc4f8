"""Passwords on command lines and in SQL, where only the program says what an argument means."""

import re

from .extents import JUDGED_LENGTH, bare_end, quoted_end, whole_bare_end
from .finding import Finding
from .headers import read_cookies
from .keywords import Rule
from .names import Kind
from .syntax import NEWLINE, QUOTE, SPACE, pattern, starts_word
from .values import could_be_secret, is_stand_in

_NEXT_ARGUMENT = rf"(?:{SPACE}++(?:\\++{NEWLINE}[-+]?{SPACE}*+)?+|{QUOTE}, ?)"
_OPENER = pattern(QUOTE)
_COMMAND = pattern(rf"(?:[^\n\\|;&]++|\\++\r?\n|\\{{3,}}+[rn]|\\++(?!n)|[|;&](?![ &|]))*+")
_FLAG_START = r"(?<![^\s\"'])"

# The flags that take a password, by program. `attached` ones may omit the space, as in -pSECRET.
_ATTACHED = r"-p(?=[^\s\"'\\]|\\*[\"'][^\s,\]}])"
_PASSWORD_FLAGS = {
    ("mysql", "mariadb"): _ATTACHED,
    ("7z a", "7z x", "7z e", "7za ", "unrar", "rar a"): _ATTACHED,
    ("sshpass",): rf"-p{_NEXT_ARGUMENT}?+",
    ("login", "mongo", "useradd", "usermod", "cqlsh", "couchbase", "winrm"): rf"-p{_NEXT_ARGUMENT}",
    ("redis-", "valkey-", "keydb-"): rf"(?:-a|AUTH){_NEXT_ARGUMENT}",
    ("sqlcmd", "zip ", "ipmitool", "mosquitto_", "bcp "): rf"-P{_NEXT_ARGUMENT}?+",
    ("ldap", "generic-password", "internet-password"): rf"-w{_NEXT_ARGUMENT}",
    ("keygen",): rf"-[NP]{_NEXT_ARGUMENT}",
    ("openssl",): rf"(?:-[kK]{_NEXT_ARGUMENT}|{QUOTE}?pass:)",
    ("htpasswd",): rf"-\w*b\w*(?: -\w+)*+ (?:[^\s]*[./][^\s]* )?[\w.@-]+ ",
    ("rabbitmqctl",): r"(?:add_user|change_password) \S+ ",
}
_LOGIN_FLAGS = {
    ("curl", "httpie", "http -a", "lftp"): rf"(?:-[A-Za-z]{{0,4}}[uUa]|--(?:proxy-)?user=?)",
    ("smbclient", "rpcclient"): r"(?:-U|--user=?)",
}
_USER = pattern(rf"{_NEXT_ARGUMENT}?+({QUOTE})?+([^\s:%\"']{{0,128}}+)[:%]")
_COOKIE_FLAG = pattern(rf"{_FLAG_START}-b{_NEXT_ARGUMENT}")
_REACH = 1024
_MAX_PROGRAM_GAP = 3


def _command_end(data: bytes, start: int) -> int:
    command = _COMMAND.match(data, start, start + _REACH)
    assert command is not None
    return command.end()


def read_argument(data: bytes, start: int, found: list[Finding], opener: bytes = b"") -> int:
    """Remove the quoted or bare argument at `start`, unless it is a variable or another flag."""
    if not opener and (quote := _OPENER.match(data, start)):
        opener, start = quote[0], quote.end()
    if opener:
        end, _ = quoted_end(data, start, opener)
    else:
        end = whole_bare_end(data, start, bare_end(data, start, start + JUDGED_LENGTH))
    value = data[start:end]
    is_flag = value.startswith(b"-") and not opener
    if not is_flag and could_be_secret(value[:JUDGED_LENGTH], Kind.PASSWORD):
        found.append((start, end, "command-password", value))
    return end


def _password_rule(programs: tuple[str, ...], flag: str) -> Rule:
    def read(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
        if match.end() <= _command_end(data, match.start()) + 1 and not _is_other(
            data, start, match
        ):
            read_argument(data, match.end(), found)
        return 0

    return Rule(tuple(map(str.encode, programs)), _up_to(flag), read)


def _up_to(flag: str) -> re.Pattern[bytes]:
    """The arguments of a command as far as `flag`."""
    return pattern(
        rf"(?:[^\n \"']{{0,200}}+(?:[ \"']++|(?<=\\)\n|(?<=\\\r)\n)){{0,40}}?{_FLAG_START}{flag}"
    )


_PORT_OR_OPTION = pattern(r"\d{1,5}(?::\d+)*(?:[\s\"'\\]|\Z)|(?:rint|rune|erm|ath|ort|assword)\b")


def _is_other(data: bytes, start: int, match: re.Match[bytes]) -> bool:
    """`docker run --name mysql -p3306:3306` and `find /var/lib/mysql -print` hold no password."""
    return (
        _PORT_OR_OPTION.match(data, match.end()) is not None
        and match[0].strip() != b"-p"
        and (b"-u" not in match[0] or b":" in data[match.end() : match.end() + 6])
    )


def _login_rule(programs: tuple[str, ...], flag: str) -> Rule:
    def read(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
        if match.end() > _command_end(data, match.start()):
            return 0
        if match[0].rstrip(b" ,\"'\\").endswith(b"-b"):
            read_cookies(data, match.end(), found)
        elif user := _USER.match(data, match.end()):
            count = len(found)
            end = read_argument(data, user.end(), found, user[1] or b"")
            is_key = end - user.end() < 2 and len(user[2]) >= 16 and not is_stand_in(user[2])
            if is_key and len(found) == count:  # `-u API_KEY:`
                found.append((*user.span(2), "command-password", user[2]))
        return 0

    flag = rf"(?:{flag}(?={_USER.pattern.decode()})|-b{_NEXT_ARGUMENT})"
    return Rule(tuple(map(str.encode, programs)), _up_to(flag), read)


def _read_following(data: bytes, start: int, match: re.Match[bytes], found: list[Finding]) -> int:
    if starts_word(data, start):
        read_argument(data, match.end(), found)
    return 0


RULES = (
    *(_password_rule(programs, flag) for programs, flag in _PASSWORD_FLAGS.items()),
    *(_login_rule(programs, flag) for programs, flag in _LOGIN_FLAGS.items()),
    Rule(
        (b"identified",),
        pattern(rf"(?: (?i:with) \w+)?(?: BY (?!PASSWORD|RANDOM)| (?i:by|as) (?=\\*['\"]))"),
        _read_following,
    ),
    Rule((b"convertto-securestring",), pattern(rf" (?:-\w+ )*+(?={QUOTE})"), _read_following),
)
