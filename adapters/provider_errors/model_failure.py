"""The exception with which an integrator reports a failure that no client raises."""

from ...core.classify.hints import whole_ms
from ...core.classify.text import shortened
from ...core.failure import Failure


class ModelFailure(Exception):  # noqa: N818 - named after the `Failure` that it carries
    """A failed model request with a code of your choice, such as `EMPTY_RESPONSE`."""

    def __init__(
        self,
        code: str,
        message: str = "",
        *,
        status: int | None = None,
        retry_after_ms: float | None = None,
        request_id: str | None = None,
    ) -> None:
        if not isinstance(code, str) or not code:
            raise ValueError(f"code must be a non-empty string, such as 'SERVER', not {code!r}")
        super().__init__(code, message)  # pickle rebuilds from these, then restores `failure`
        self.failure = Failure(
            code=code,
            message=shortened(str(message)) or code,
            status=status,
            retry_after_ms=whole_ms(retry_after_ms),
            request_id=request_id,
            reason=f"the caller reported {code}",
        )

    def __str__(self) -> str:
        code, message = self.args[:2]
        return f"{code}: {message}" if message else str(code)


def error_for(failure: Failure) -> ModelFailure:
    """For a failure that no client has raised."""
    error = ModelFailure(failure.code, failure.message)
    error.failure = failure
    return error
