"""A failed model request, in the terms that the retry policy reads."""

from attrs import frozen


@frozen
class Failure:
    """Why a model request failed. `reason` gives the evidence for `code`.

    `reported_code` is the harness's code, where `code` is a better one. `may_be_billed` says that
    the provider answered with a 200, and may charge for what could not be used.
    """

    code: str
    message: str = ""
    status: int | None = None
    retry_after_ms: int | None = None
    request_id: str | None = None
    reason: str = ""
    reported_code: str | None = None
    may_be_billed: bool = False
