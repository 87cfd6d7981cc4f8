"""Paths, file names and URLs: they say where a secret is."""

from ..text.patterns import pattern
from ..text.randomness import is_random
from ..text.shapes import is_scrambled

_PATH_OR_URL = pattern(
    r"(?:~|\.{1,2}|[A-Za-z]:|\$\w+)?(?:/|\\(?!u[\dA-Fa-f]{4}))[^\n]*\Z"
    r"|\(?[a-z][a-z0-9+]*(?:://|%3A%2F%2F)"
)
_FILE_NAME = pattern(
    r"[\w./-]+\.(?:pem|key|crt|json|ya?ml|txt|p12|pfx|jks|env|[jt]s|py|pub)\Z"
    r"|(?:application|text|image)/[a-z]|.*, ?(?i:dc|ou)=\w"  # a media type, and LDAP's kind of path
    r"|[a-z][\w.-]*+/[\w./=-]+\.[a-z][a-z0-9]{1,6}\Z|[a-z_-]{2,}+(?:/[a-z_-]{2,}+){2,}/?\Z"
)
_ONE_NAME = pattern(r"[/\\][^/\\.]*\Z")


def is_path(value: str) -> bool:
    """A secret can start with a slash too, but is not made of words."""
    if _PATH_OR_URL.match(value):
        if _ONE_NAME.match(value) and is_scrambled(value):
            return False
        return not is_random(value) or "." in value or "-" in value
    return _FILE_NAME.match(value) is not None
