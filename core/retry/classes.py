"""The five classes of failure, by code (RETRY-1 to RETRY-5)."""

from enum import StrEnum

from ..classify import says_model_is_missing
from ..classify.verdict import PERMANENT_CODES, TRANSIENT
from ..failure import Failure


class FailureClass(StrEnum):
    TRANSIENT = "transient"
    MODEL_MISSING = "model missing"
    QUOTA = "quota"
    PERMANENT = "permanent"
    UNKNOWN = "unknown"


DESCRIPTIONS = {kind: kind.value for kind in FailureClass} | {
    FailureClass.MODEL_MISSING: "a missing model",
    FailureClass.QUOTA: "a used-up balance or quota",
}
"""What follows "CODE is" in a reason."""

OUTAGE_CODES = frozenset({"SERVER", "STREAM_CLOSED", "TIMEOUT", "TRANSPORT"})  # SHARE-3
MODEL_MISSING_CODES = frozenset(
    {
        "MODEL_NOT_AVAILABLE",
        "MODEL_NOT_CONFIGURED",
        "MODEL_NOT_EXIST",
        "MODEL_NOT_EXISTS",
        "MODEL_NOT_FOUND",
        "MODEL_UNAVAILABLE",
        "NO_MODEL",
        "UNKNOWN_MODEL",
    }
)


def class_of(failure: Failure) -> FailureClass:
    code = failure.code
    if code in TRANSIENT:
        return FailureClass.TRANSIENT
    if code in MODEL_MISSING_CODES:
        return FailureClass.MODEL_MISSING
    if code == "PI_AI_ERROR" and says_model_is_missing(failure.message):
        return FailureClass.MODEL_MISSING
    if code == "QUOTA":
        return FailureClass.QUOTA
    if is_permanent(code):
        return FailureClass.PERMANENT
    return FailureClass.UNKNOWN


def is_permanent(code: str) -> bool:
    return (
        code in PERMANENT_CODES
        or code.startswith("UNSUPPORTED_")
        or (code.startswith("TOOL_") and code.endswith("ERROR"))
    )
