"""A failed model request, in the terms that the retry policy reads."""

from attrs import frozen


@frozen
class Failure:
    """Why a model request failed. `reason` gives the evidence for `code`."""

    code: str
    message: str = ""
    status: int | None = None
    retry_after_ms: int | None = None
    request_id: str | None = None
    reason: str = ""
