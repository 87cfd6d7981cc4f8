"""What is settled before DSH's own retry policy and compaction see a failure (RETRY-20)."""

from .. import codes
from ..failure import Failure
from ..settings import RetrySettings
from .classes import FailureClass, class_of
from .policy import matching_rule


def code_for_the_harness(failure: Failure) -> str:
    """The better code, where it says that the request cannot succeed or is no overflow after all.

    DSH then wastes no retries, gives the right advice, and compacts when that helps.
    """
    is_final = class_of(failure) in (FailureClass.PERMANENT, FailureClass.QUOTA)
    is_no_overflow = failure.reported_code in codes.NEEDS_SMALLER_REQUEST
    return failure.code if is_final or is_no_overflow else failure.reported_code or failure.code


def outranks_the_harness(failure: Failure, settings: RetrySettings) -> bool:
    """A user's rule would bound nothing if DSH's policy retried beside it.

    Nor could a request move to a fallback in time.
    """
    is_ruled = bool(settings.fallbacks) or matching_rule(failure, settings) is not None
    return is_ruled and failure.code not in codes.NEEDS_SMALLER_REQUEST
