"""Classifies errors that came with no reply: timeouts, resets and cut streams."""

import errno

from ...core.classify.text import shortened
from ...core.failure import Failure
from .lineage import class_names, underlying


def _names(**classes_by_package: str) -> frozenset[str]:
    return frozenset(
        f"{package}.{name}"
        for package, names in classes_by_package.items()
        for name in names.split()
    )


# Mistakes in the calling program, which no retry mends, even when a client wraps them.
MISTAKES = _names(
    builtins="AssertionError AttributeError FileNotFoundError ImportError IsADirectoryError "
    "LookupError MemoryError NameError NotImplementedError RecursionError TypeError "
    "UnicodeEncodeError ZeroDivisionError",
    concurrent="CancelledError",
    aiohttp="InvalidURL NonHttpUrlClientError TooManyRedirects",
    http="InvalidURL",
    httpx="InvalidURL LocalProtocolError StreamError TooManyRedirects UnsupportedProtocol",
    urllib3="LocationValueError",
)
_UNTRUSTED = _names(
    ssl="SSLCertVerificationError",
    aiohttp="ClientConnectorCertificateError ServerFingerprintMismatch",
)
_CODES = {
    "TIMEOUT": _names(
        builtins="TimeoutError",
        httpx="TimeoutException",
        requests="Timeout",
        urllib3="ReadTimeoutError",
    ),
    "STREAM_CLOSED": _names(
        aiohttp="ClientPayloadError",
        google="UnknownApiResponseError",
        http="IncompleteRead",
        asyncio="IncompleteReadError",
        requests="ChunkedEncodingError",
    ),
    "TRANSPORT": _names(
        builtins="ConnectionError",
        aiohttp="ClientConnectionError",
        google="TransportError",
        http="BadStatusLine",
        httpx="DecodingError NetworkError ProtocolError ProxyError TransportError",
        requests="ConnectionError ContentDecodingError RetryError",
        socket="gaierror herror",
        ssl="SSLError",
        urllib3="ConnectTimeoutError MaxRetryError ProtocolError ProxyError SSLError",
    ),
}
# Every client that is generated like openai's has classes of these names.
_CLIENT_CODES = {"APITimeoutError": "TIMEOUT", "APIConnectionError": "TRANSPORT"}
_UNREACHABLE = frozenset(
    {errno.ENETDOWN, errno.ENETUNREACH, errno.ENETRESET, errno.EHOSTDOWN, errno.EHOSTUNREACH}
    | {errno.ENOTCONN, errno.EADDRNOTAVAIL}
)
_CUT_BODY = "without sending complete message body"  # httpx has no class for it


def is_network_error(exception: BaseException) -> bool:
    return _code(exception) is not None


def network_failure(exception: BaseException) -> Failure | None:
    """Judge a network error by all that it wraps: clients call nearly anything a connection
    error."""
    chain = list(underlying(exception))
    names = {name for link in chain for name in class_names(link)}
    codes = {_code(link) for link in chain}
    if _code(exception) != "TIMEOUT" and not names.isdisjoint(MISTAKES):
        return None
    reason = f"{type(exception).__name__} was raised"
    if names.isdisjoint(_UNTRUSTED):
        code = next(code for code in _CODES if code in codes)
    else:
        code, reason = "AUTH", "the server's TLS certificate is not trusted"
    # The outermost text is often just "Connection error."
    texts = [text for link in chain if (text := shortened(str(link)))]
    message = " | ".join(dict.fromkeys(texts[:1] + texts[-1:]))
    return Failure(code, shortened(message) or type(exception).__name__, reason=reason)


def _code(exception: BaseException) -> str | None:
    names = class_names(exception)
    if "httpx.RemoteProtocolError" in names and _CUT_BODY in str(exception):
        return "STREAM_CLOSED"
    for code, classes in _CODES.items():
        if not classes.isdisjoint(names):
            return code
    for name in names:
        if client_code := _CLIENT_CODES.get(name.partition(".")[2]):
            return client_code
    if isinstance(exception, OSError) and exception.errno in _UNREACHABLE:
        return "TRANSPORT"
    reason = getattr(exception, "reason", None) if "urllib.URLError" in names else None
    return "TRANSPORT" if isinstance(reason, OSError) else None
