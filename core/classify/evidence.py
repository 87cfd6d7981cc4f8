"""Turns a reply into the text that the rules may trust."""

from attrs import frozen

from .body import Body
from .hints import hint_in_fields, hint_in_prose
from .phrases import pattern
from .text import both_ends
from .wording import BAD_REQUEST_LABEL

_MAX_SEARCHED_CHARS = 1200

# Statuses that blame the request, whose messages therefore tend to quote it.
_REJECTIONS = frozenset({400, 404, 405, 406, 410, 413, 414, 415, 422})

_STATUS_IN_PROSE = (
    r"(?:^|\bhttp(?:/[\d.]+)?\s|\b(?:status|status[ _]code|error code|api error)[\s:=(]{1,3})"
    r"([45]\d\d)(?![\w%]|[.,]\d|\s(?:tokens|ms|bytes|char))"
)
_QUOTATION = r"""(?<![a-z0-9])(?:'[^']*+'|"[^"]*+"|`[^`]*+`)|“[^“”]*+”|「[^「」]*+」"""
_COMPLAINT = (
    r"\b(?:invalid(?![ _]?request)|unknown(?! error)|unrecogni[sz]ed|unexpected(?! error)"
    r"|unsupported|malformed|pars(?:e|ing)|deserialize|validation error|expected|must be"
    r"|not (?:a )?valid|not allowed|messages[\[.]|offending|echo|you (?:sent|said|wrote))"
    r"|参数|格式|解析"
)
_ECHO_START = r"[:：=]|\b(?:got|received|near)\b"


@frozen
class Evidence:
    """All text is in lower case."""

    status: int | None
    labels: str
    text: str  # labels and messages, without quotations if the request was rejected
    own_words: str  # `text` up to where it may begin to repeat the request
    blames_request: bool  # the message names something that is wrong in the request
    is_rejection: bool
    vendor_codes: tuple[tuple[str, str], ...]
    body_hint_ms: int | None
    header_hint_ms: int | None


def gather(status: int | None, body: Body, header_hint_ms: int | None = None) -> Evidence:
    messages = (both_ends(message, _MAX_SEARCHED_CHARS) for message in body.messages)
    prose = both_ends(" | ".join(messages), _MAX_SEARCHED_CHARS).lower()
    labels = " | ".join(label for _, label in body.labels)[:_MAX_SEARCHED_CHARS].lower()
    status = _telling_status(status, body, prose)
    is_rejection = status in _REJECTIONS or (not status and bool(BAD_REQUEST_LABEL.find(labels)))
    if body.is_web_page and status:
        prose = ""  # a proxy wrote it, and knows no more than its status says
    own_words, complaint = prose, None
    if is_rejection:
        own_words = prose = pattern(_QUOTATION).sub("…", prose)
        complaint = pattern(_COMPLAINT).search(prose)
        if complaint and (echo := pattern(_ECHO_START).search(prose, complaint.end())):
            own_words = prose[: echo.start()]
    return Evidence(
        status=status,
        labels=labels,
        text=f"{prose} | {labels}",
        own_words=f"{own_words} | {labels}",
        blames_request=complaint is not None,
        is_rejection=is_rejection,
        vendor_codes=tuple(body.labels),
        body_hint_ms=hint_in_fields(body.facts) or hint_in_prose(own_words),
        header_hint_ms=header_hint_ms,
    )


def _telling_status(status: int | None, body: Body, prose: str) -> int | None:
    """The error status that says most. A stream has none, and a gateway hides the upstream's
    behind its own 400 or 500."""
    if status is not None and status < 300:
        status = None
    if status not in (None, 400, 500):
        return status
    for _, label in reversed(body.labels):
        if inner := pattern(r"(?:^|\.)([45]\d\d)$").search(label):
            return int(inner[1])
    if status is None and (stated := pattern(_STATUS_IN_PROSE).search(prose)):
        return int(stated[1])
    return status
