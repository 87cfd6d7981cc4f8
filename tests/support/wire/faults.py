"""Transient faults, as steps for a `WireServer`."""

import json
import time

PAGE = b"<html><head><title>Please wait</title></head><body>One moment</body></html>"
_DELIVERY_S = 0.03  # lets a client read the content before the fault


def status(code, message=None, **headers):
    details = (code,) if message is None else (code, message)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda asked: asked.reply(code, asked.wire.error(*details), named)


def reset(asked):
    asked.reset()


def silence(asked):
    asked.hang()


def error_object(asked):
    asked.reply(200, asked.wire.error())


def web_page(asked):
    asked.reply(200, PAGE, kind="text/html")


def blank_lines(asked):
    asked.reply(200, b"\n\n\n")


def half_a_body(asked):
    asked.reply(200, json.dumps(asked.wire.whole(asked.turn)).encode()[:60])


def cut_body(asked):
    asked.send_stream([json.dumps(asked.wire.whole(asked.turn)).encode()[:60]], end=False)


def endless_blank_lines(asked):
    asked.send_stream([], end=False, kind="application/json")
    asked.hang(b"\n")


def broken_off(asked):
    whole, ending = asked.wire.broken_off(asked.turn)
    return _after_content(asked, ending) if asked.is_streamed else asked.reply(200, whole)


def error_before_content(asked):
    asked.send_stream([*asked.stream.opening, asked.wire.error_frame()])


def error_after_content(asked):
    _after_content(asked, [asked.wire.error_frame()])


def cut_before_content(asked):
    asked.send_stream(asked.stream.opening, end=False)


def cut_after_content(asked):
    _after_content(asked, [], end=False)


def ends_before_content(asked):
    asked.send_stream(asked.stream.opening)


def ends_after_content(asked):
    _after_content(asked, [])


def torn_frame(asked):
    last = asked.stream.content[-1]
    _after_content(asked, [last[:-20] + b"\n\n", *asked.stream.closing])


def stalls_before_content(asked):
    asked.send_stream(asked.stream.opening, end=False)
    asked.hang(b": keep-alive\n\n")


def stalls_after_content(asked):
    _after_content(asked, [], end=False)
    asked.hang(b": keep-alive\n\n")


def silent_after_content(asked):
    _after_content(asked, [], end=False)
    asked.hang()


def _after_content(asked, ending, end=True):
    asked.send_stream(asked.stream.first_half, end=False)
    time.sleep(_DELIVERY_S)
    asked.send_chunks([*ending, b""] if end else ending)
    asked.close_connection = not end


def _named(*steps):
    return {step.__name__: step for step in steps}


_OF_ANY_REQUEST = {
    "status_429": status(429, retry_after_ms="5"),
    "status_500": status(500),
    "status_503": status(503),
    **_named(reset, error_object, web_page, blank_lines),
}
AFTER_CONTENT = _named(
    broken_off,
    error_after_content,
    cut_after_content,
    ends_after_content,
    torn_frame,
    stalls_after_content,
    silent_after_content,
)
STALLS = (
    silence,
    endless_blank_lines,
    stalls_before_content,
    stalls_after_content,
    silent_after_content,
)
"""The faults that only a timeout can end."""
_OF_BODIES = _named(half_a_body, cut_body, endless_blank_lines, broken_off)
_OF_STREAMS = AFTER_CONTENT | _named(
    silence, error_before_content, cut_before_content, ends_before_content, stalls_before_content
)


def faults_of(wire, *, is_streamed):
    faults = _OF_ANY_REQUEST | (_OF_STREAMS if is_streamed else _OF_BODIES)
    return {
        name: each for name, each in faults.items() if wire.broken_off or each is not broken_off
    }
