"""Picks the secrets out of a text that is known to hold some, such as an environment file.

Only values with a secret's name or look are taken. The hosts, ports and modes beside them are
evidence, and removing those everywhere would blank half of a capsule.
"""

import base64
import html
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from ...redaction import find_secrets, looks_secret, secret_env_values

_MAX_DECODINGS = 2
_MOST_BARE_VALUES = 8
_MOST_OWN_CERTIFICATES = 8  # more are a public bundle, in which every line looks random
_RANDOM_CHARS = 16
_SHORTEST_BY_LOOK = 8
_SAMPLE_PASSWORD = "walnut8842"

_LINE_NUMBER = re.compile(r"^ *(?:Line )?\d{1,7}(?:: |\t|→|[:-](?=[A-Za-z_]\w*=))", re.MULTILINE)
_NAME = r"[A-Za-z_][\w.-]{0,63}+"
_QUOTED = r""""((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'"""
_SETTING = re.compile(
    rf"""[\s#;/+-]*+(?:(?:export|set|declare -x|const) +)?["']?({_NAME})["']?"""
    r"""(?:\s*+=(?!=*$)|(?<=[A-Z])=$|:(?:\s|$)|(?<=["']):)\s*+(.*)"""
)
_INLINE_SETTING = re.compile(
    rf"""(?<![\w.-])({_NAME})(?:["']?\s*+(?:=>|[:=])|["'],)\s*+(?:{_QUOTED})"""
)
_QUOTED_VALUE = re.compile(_QUOTED)
_TABLE_ROW = re.compile(rf"\s*+({_NAME})\s++(\S++)\s*+")
_VARIABLE = re.compile(
    r"""(?<![^\s"'])([A-Z][A-Z0-9_]{0,63}+)(?: ?= ?|: )["']?([^\s"'(\[{]++)(?![(\[{])"""
)
_WORD = re.compile(r"""[^\s"'`,;|()\[\]{}<>]++""")
# With no `@`, the password stands where the port should: a parser's error will quote it.
_URL_PASSWORD = re.compile(r"://[^\s:/@]*+:(?:(\S{1,256})@|([^\s/]++))")
_CELL_SEPARATOR = re.compile(r"[,;\t|]")
_LOGIN = re.compile(r"[\w.@-]{1,64}+:(?!//)(\S++)")
# In a connection string, and in a URL's query.
_OPTION_LISTS = (re.compile(r";\s?(\w++)=([^;]++)"), re.compile(r"[?&](\w++)=([^&;]++)"))
_URL_PART = re.compile(r"[\w+-]++")
_PGPASS = re.compile(r"[^\s:]++:(?:\d++|\*):[^\s:]++:[^\s:]++:(.+)")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})++(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_PRINTABLE = re.compile(rb"[\t\n\r -~]{6,}")
# An option, a number, a date, a time or a version.
_MEASURE = re.compile(r"-X.*|-D[a-z]+\..*|v?\d[\d.:TZ+/-]{0,34}+[a-z]{0,2}")
_PASSPHRASE = re.compile(r"[a-z]{3,}+(?:-[a-z]{3,}+){2,}+")
_HOST_OR_VARIABLE = re.compile(r"[a-z0-9-]++(?:\.[a-z0-9-]++)++(?::\d++)?|[A-Z]++(?:_[A-Z]++)++")
# What vaults and cloud tools call the secret in their replies.
_HOLDS_THE_VALUE = re.compile(r"(?i)value|secret_?string|plaintext")
_PUBLIC_NAME = re.compile(
    r"(?i)(?:host|server|user|name|namespace|database|schema|region|zone|bucket|queue|topic|version"
    r"|port|image|tag|model|env|date|time|timestamp|branch|commit|sha|arn|id|type|project|domain"
    r"|email|path|dir|file|cluster|public_?key)$"
)


@lru_cache(maxsize=1024)  # a large file repeats its names, and would take seconds longer
def is_secret_name(name: str) -> bool:
    """Whether the redactor would take a password under this name for one."""
    return name != "PWD" and bool(secret_env_values({name: _SAMPLE_PASSWORD}))


def secret_values(text: str, decodings: int = _MAX_DECODINGS) -> list[str]:
    """From a secret file, or from the output of a command that prints secrets."""
    text = _LINE_NUMBER.sub("", text.replace("\0", "\n"))
    if text.count("-----BEGIN CERTIFICATE") > _MOST_OWN_CERTIFICATES:
        return list(find_secrets(text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    settings = dict.fromkeys(setting for line in lines for setting in _settings(line))
    found = list(find_secrets(text))
    for name, value in settings:
        found += _from_setting(name, value)
    bare = _bare_values(lines)
    found += (secret for value in bare for secret in _as_password(value) + _in_url(value))
    found += (secret for line in dict.fromkeys(lines) for secret in _without_a_name(line))
    if decodings:
        encoded = dict.fromkeys([*(value for _, value in settings), *bare, "".join(lines)])
        for decoded in filter(None, map(_decoded, encoded)):
            found += secret_values(decoded, decodings - 1)
    # `DB_USER=shop` beside `DB_PASSWORD=shop`: that word is all over the evidence.
    public = {value for name, value in settings if _is_public(name) and not looks_secret(value)}
    return [value for value in with_parts(found) if value not in public]


def listed_values(text: str) -> list[str]:
    """From settings that stay in the capsule. Only a variable's value is judged by its look."""
    variables = (_from_setting(name, value) for name, value in _VARIABLE.findall(text))
    return with_parts([*find_secrets(text), *(secret for found in variables for secret in found)])


def values_in_prose(text: str) -> list[str]:
    """From messages that a secret may stand in the middle of."""
    return list(filter(_has_secret_look, _WORD.findall(text)))


def with_parts(secrets: Iterable[str]) -> list[str]:
    """Each secret, and those inside it that a program would print alone."""
    found = dict.fromkeys(secrets)
    for _ in range(_MAX_DECODINGS):
        found |= dict.fromkeys([part for secret in found for part in _parts(secret)])
    return list(found)


def setting_names(lines: Iterable[str]) -> list[str]:
    """The names that `lines` set, as far as they are surely no part of a value."""
    plain = [_LINE_NUMBER.sub("", line).strip() for line in lines]
    bare = _bare_values(plain)
    settings = (_SETTING.fullmatch(line) for line in plain if line not in bare)
    names = [setting[1] for setting in settings if setting]
    names += [setting[1] for line in plain for setting in _INLINE_SETTING.finditer(line)]
    return [name for name in dict.fromkeys(names) if not looks_secret(name)]


def is_data(line: str) -> bool:
    """Whether `line` looks like a part of a secret file, and not like a program's message."""
    words = line.split()
    if len(words) == 1 or _LINE_NUMBER.match(line) or words[0].startswith(("#", '"', "{")):
        return True
    if setting := _SETTING.fullmatch(line):
        is_assignment = "=" in line[: setting.start(2)]
        return is_assignment or " " not in setting[2].strip() or is_secret_name(setting[1])
    return len(words) == 2 and (is_secret_name(words[0]) or looks_secret(words[1]))


def _settings(line: str) -> list[tuple[str, str]]:
    found = [(each[1], each[2] or each[3] or "") for each in _INLINE_SETTING.finditer(line)]
    if setting := _SETTING.fullmatch(line) or _TABLE_ROW.fullmatch(line):
        if quoted := _QUOTED_VALUE.match(setting[2]):
            found.append((setting[1], quoted[1] or quoted[2] or ""))
        elif not found:
            found.append((setting[1], re.split(r"\s#", setting[2])[0].strip()))
    return list(dict.fromkeys(found))


def _from_setting(name: str, value: str) -> list[str]:
    found = [*(secret_env_values({name: value}) if is_secret_name(name) else ()), *_in_url(value)]
    for options in _OPTION_LISTS:
        inner = (each for each in options.findall(value) if is_secret_name(each[0]))
        found += (secret for each in inner for secret in secret_env_values(dict([each])))
    is_login = is_secret_name(name) and (_LOGIN.fullmatch(value) or _PASSPHRASE.fullmatch(value))
    if is_login or (_HOLDS_THE_VALUE.fullmatch(name) and _bare_values([value])):
        found += _as_password(value)
    elif not _is_public(name):
        found += filter(_has_secret_look, [value, *value.split(",")])
    return found


def _without_a_name(line: str) -> list[str]:
    if entry := _PGPASS.fullmatch(line):
        return _as_password(entry[1])
    settings = _settings(line)
    # After `=`, words with hyphens are more often the name of a feature or a resource.
    values = [value for name, value in settings if "=" not in line and not _is_public(name)]
    words = [] if settings or line.startswith(("#", "//")) else _WORD.findall(line)
    phrases = [value for value in (*values, *words) if _PASSPHRASE.fullmatch(value)]
    return phrases if settings else phrases + values_in_prose(line)


def _has_secret_look(value: str) -> bool:
    is_candidate = len(value) >= _SHORTEST_BY_LOOK and value.isascii()
    return is_candidate and not _MEASURE.fullmatch(value) and looks_secret(value)


def _parts(secret: str) -> list[str]:
    """As in `user:password`, a list of keys or words, base64, and the escapes of URLs and XML."""
    if "\n" in secret:
        return []
    login, decoded = _LOGIN.fullmatch(secret), _decoded(secret)
    forms = {login and login[1], html.unescape(secret) if ";" in secret else None, unquote(secret)}
    if decoded and _bare_values(decoded.splitlines()):
        forms.add(decoded.strip())
    found = [part for form in sorted(filter(None, forms - {secret})) for part in _as_password(form)]
    items = [item for item in secret.split(",") if len(item) >= _RANDOM_CHARS] + secret.split()
    return found + [item for item in items if item != secret and _has_secret_look(item)]


def _is_public(name: str) -> bool:
    return _PUBLIC_NAME.search(name) is not None and not is_secret_name(name)


def _bare_values(lines: list[str]) -> list[str]:
    """The lines of a text that holds nothing but a few values with no names."""
    if len(lines) > _MOST_BARE_VALUES or any(len(line.split()) != 1 for line in lines):
        return []
    if lines[1:] and all(map(_CELL_SEPARATOR.search, lines)):  # a table
        return []
    settings = list(filter(None, map(_SETTING.fullmatch, lines)))
    if settings[1:] or any(each[1].isupper() or is_secret_name(each[1]) for each in settings):
        return []
    values = (line.strip("\"'") for line in lines if not line.startswith(("{", "[")))
    return [value for value in values if not _HOST_OR_VARIABLE.fullmatch(value)]


def _as_password(value: str) -> list[str]:
    """Nothing for a placeholder, a path or an everyday word."""
    return list(secret_env_values({"PASSWORD": value}))


def _in_url(value: str) -> list[str]:
    """Its password, and any random part, as in the address of a webhook."""
    if "://" not in value:
        return []
    password = _URL_PASSWORD.search(value)
    text = (password[1] or password[2]) if password else ""
    found = [] if re.match(r"\d{1,5}(?:$|[/?,;#])", text) else _as_password(text)
    parts = (part for part in _URL_PART.findall(value) if len(part) >= _RANDOM_CHARS)
    return found + list(filter(looks_secret, parts))


def _decoded(value: str) -> str | None:
    """The text inside base64, or the JSON inside a string."""
    if _BASE64.fullmatch(value):
        content = base64.b64decode(value)
        return content.decode() if _PRINTABLE.fullmatch(content) else None
    return value.replace('\\"', '"').replace("\\n", "\n") if '\\"' in value else None
