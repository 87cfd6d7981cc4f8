"""The next step for each kind and code of failure."""

import re
from collections.abc import Sequence

from ..failure import Failure
from ..retry.classes import FailureClass, class_of
from .attempts import LAST_ALLOWED, FailedAttempt
from .triggers import SHELL_EXIT_CODE, Kind, Trigger

_BY_KIND = {
    Kind.TURN_INTERRUPTED: (
        "The harness stopped in the middle of this turn: a crash, a kill or a power cut. The last "
        "events show what was running. Check whether a tool call was left half done."
    ),
    Kind.TURN_BLOCKED: (
        "A hook or policy refused the next step. Look for it in the last events and in "
        "`plugins.json`."
    ),
    Kind.TURN_ABORTED: "The turn was stopped on purpose. The last events show what it was doing.",
}

_NOT_ALLOWED = (
    "The user or a policy did not allow this call, so it never ran. If it should have, approve it "
    "or change the approval settings. If not, there is nothing to fix."
)
# DSH gives such a result no code.
_SAYS_NOT_ALLOWED = re.compile(
    r"(?i)\b(?:user|policy|hook|review|guard)(?: has)? (?:rejected|denied|declined|blocked)"
    r"|\b(?:rejected|denied|declined|blocked) by (?:the |a )?(?:\w+ )?(?:user|policy|hook|guard)"
    r"|requires approval|approval for .{0,100} was cancelled"
)
_LIMIT = re.compile(r"(?:has used up|retried past) (maxRetries|maxElapsedMs|unknownMaxRetries)")
_RULE = re.compile(r"of retryRules, (?:which says to stop|and has used up)")

# The first entry with a word that the code contains.
_BY_TOOL_CODE = {
    (SHELL_EXIT_CODE,): "Read the end of the output above, then run the command by hand.",
    ("UNKNOWN_TOOL", "NO_TOOL"): (
        "The model called a tool that is not loaded. Compare the name with `plugins.json`."
    ),
    ("INVALID_ARG",): "The arguments do not fit the tool's schema. Compare them with the error.",
    ("EDIT_NOT_FOUND",): (
        "The file is there, but the text to replace is not in it. Compare the call's old text with "
        "the file, white space too: it may have changed since the model read it."
    ),
    ("AMBIGUOUS_EDIT",): (
        "The text to replace is in the file more than once. The call needs more lines around it."
    ),
    ("NOT_OBSERVED", "STALE_VERSION"): (
        "The model had not read the file as it is now. It must read it before changing it."
    ),
    ("REJECT", "DECLINED", "REVIEW_DENIED"): _NOT_ALLOWED,
    ("NOT_FOUND", "ENOENT"): (
        "Something that the call names does not exist. Check the path against the workspace and "
        "the changed files: it may be misspelt, moved or not yet created."
    ),
    ("DENIED", "EACCES", "EPERM", "SANDBOX"): (
        "The call was refused. Check the permission mode, the sandbox and the file's owner."
    ),
    ("TIMEOUT", "TIMED_OUT"): "The call ran out of time. Run it by hand to see where it waits.",
}
_OTHER_TOOL_ERROR = "Read the error beside the call's arguments, then repeat the call by hand."

_UNTRUSTED = (
    "The server's TLS certificate is not trusted. Check the base URL, and add the certificate of "
    "your proxy or company to those that the client trusts."
)
_BY_MODEL_CODE = {
    ("SIGN_IN", "TOKEN_INVALID"): "The account is signed out. Sign in again, then continue.",
    ("AUTH", "CREDENTIAL"): (
        "The provider did not accept the credentials. Check that the API key is set, is current "
        "and belongs to this endpoint."
    ),
    ("CONTEXT_WINDOW",): (
        "The conversation no longer fits the model. Compact it, start a new session or choose a "
        "model with a larger window."
    ),
    ("RATE_LIMIT",): "The provider is throttling. Run fewer agents at once, or raise the limit.",
    ("NO_ADAPTER",): "No adapter serves this provider. Check its name against `plugins.json`.",
}
_BY_CLASS = {
    FailureClass.TRANSIENT: (
        "The provider or the way to it was failing. Check its status page, the base URL and any "
        "proxy. The attempts show how long it lasted and why retrying stopped, if it did."
    ),
    FailureClass.MODEL_MISSING: (
        "The provider does not serve this model. Check the model's name and the account's access."
    ),
    FailureClass.QUOTA: (
        "The balance or quota is used up. Refill it, or set `retryQuota` to wait for a refill."
    ),
    FailureClass.PERMANENT: (
        "The request itself was refused, so sending it again cannot help. The error names the "
        "part to change."
    ),
    FailureClass.INCONCLUSIVE: (
        "The reply does not show whether the request or the provider is at fault, and a few "
        "retries did not help. Read the error; if it passes in time, add it to `retryRules`."
    ),
    FailureClass.UNKNOWN: (
        "Start from the error and the top frame in your own code, then read the last events."
    ),
}


def is_of_last_attempt(failure: Trigger, attempts: Sequence[FailedAttempt]) -> bool:
    """Whether the failure is that of a model request, even if it came out of a tool."""
    code = failure.error and failure.error.code
    return any(last.retry is None and last.code == code for last in attempts[-1:])


def budget_advice(failure: Trigger, attempts: Sequence[FailedAttempt]) -> str | None:
    """For a failure that was not retried further because a setting said so."""
    if failure.kind is Kind.RETRY_STALLED or not is_of_last_attempt(failure, attempts):
        return None
    last = attempts[-1]
    if limit := _LIMIT.search(last.reason):
        setting = f"`{limit[1]}`"
    elif _RULE.search(last.reason):
        return "One of your `retryRules` ended the retries; the last attempt names it."
    elif any(e.reason.endswith(LAST_ALLOWED) and e.code == last.code for e in attempts[-2:-1]):
        if class_of(Failure(last.code)) is not FailureClass.TRANSIENT:
            return None
        setting = "`maxRetries`, or the `times` of a rule"  # a log does not say which
    else:
        return None
    return (
        f"A retry budget ended this turn while the provider was still failing: {setting}. Run it "
        "again, and raise or remove that limit to outlast such an outage."
    )


def next_step(kind: Kind, code: str | None, message: str) -> str:
    if kind in _BY_KIND:
        return _BY_KIND[kind]
    if kind is Kind.TOOL_ERROR and not code and _SAYS_NOT_ALLOWED.search(message[:500]):
        return _NOT_ALLOWED
    if code == "AUTH" and "CERTIFICATE_VERIFY_FAILED" in message:
        return _UNTRUSTED
    code = code or ""
    if kind is Kind.TOOL_ERROR:
        table, otherwise = _BY_TOOL_CODE, _OTHER_TOOL_ERROR
    else:
        table, otherwise = _BY_MODEL_CODE, _BY_CLASS[class_of(Failure(code))]
    return next((text for words, text in table.items() if any(w in code for w in words)), otherwise)
