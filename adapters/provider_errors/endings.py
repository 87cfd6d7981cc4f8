"""How a request through our HTTP transport has ended, as told by the SDK's exception.

The SDK raises that exception after the transport has returned. All that the two share is the HTTP
request, so the transport leaves its word there.
"""

from contextlib import suppress

from attrs import Factory, frozen

from ...core.failure import Failure
from .lineage import REQUESTS, values_at

EXTENSION = "dsh_lifeline.ending"


@frozen
class Ending:
    """Unless it `is_binding`, an enclosing block may start over."""

    failure: Failure
    is_binding: bool
    stand_in: Exception = Factory(Exception)
    """Takes the place of the SDK's exception wherever exceptions are remembered."""


def ending_of(exception: BaseException) -> Ending | None:
    with suppress(Exception):  # a foreign exception's properties can raise anything
        for request in values_at(exception, REQUESTS):
            ending = getattr(request, "extensions", {}).get(EXTENSION)
            return ending if isinstance(ending, Ending) else None
    return None
