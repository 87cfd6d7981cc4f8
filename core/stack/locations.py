"""Which local file a frame or a source map means. Nothing here can name another machine."""

import re
from urllib.parse import unquote

from .trace import UnresolvedError

_NOT_LOCAL = "not a local file"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:")  # one letter is a Windows drive
_FILE_URL = re.compile(r"file://(?:localhost)?(?:/(?=[A-Za-z]:/)|(?=/))")
_PSEUDO_FILE = re.compile(r"<.*>|\[.*\](?:-wrapper)?|native|index \d+|.*<anonymous>")


def frame_path(file: str) -> str:
    """The path in a frame, which is a plain path or a URL."""
    if _PSEUDO_FILE.fullmatch(file):
        raise UnresolvedError(_NOT_LOCAL)
    return url_path(file) if _SCHEME.match(file) else _local(file)


def url_path(url: str) -> str:
    """The path in a relative or `file:` URL."""
    if prefix := _FILE_URL.match(url):
        url = url[prefix.end() :]
    elif _SCHEME.match(url):
        raise UnresolvedError(_NOT_LOCAL)
    return _local(unquote(re.split("[?#]", url, maxsplit=1)[0]))


def _local(path: str) -> str:
    # On Windows, merely resolving `\\host\share` connects to the host.
    if not path or path.replace("\\", "/").startswith(("//", "/??/")):
        raise UnresolvedError(_NOT_LOCAL)
    return path
