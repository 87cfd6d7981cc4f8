"""What the SDK and the log get of a request that was given up."""

import httpx2
from attrs import frozen

from ...core.printable import one_line
from ...core.retry.notices import ending, give_up_notice
from ...core.wire.verdict import error_reply
from ..embed.capsule_future import CapsuleFuture
from ..embed.notifier import LOG
from ..provider_errors import ModelFailure
from ..provider_errors.endings import Ending
from . import repeats
from .reply import OF_THE_BODY, Reply

_OF_ANOTHER_BODY = ("content-type", "transfer-encoding")


@frozen
class GivenUp:
    ending: Ending
    retries: int
    reason: str

    @property
    def summary(self) -> str:
        return f"{ending(self.retries)}: {self.reason}"

    def response(
        self, error: Exception, request: httpx2.Request, reply: Reply | None
    ) -> httpx2.Response:
        """What makes the SDK raise its usual exception, without a retry of its own."""
        if isinstance(error, httpx2.HTTPStatusError):
            response = error.response
        elif isinstance(error, ModelFailure):
            response = self._made_up_response(reply)
        else:
            if isinstance(error, httpx2.RequestError):
                repeats.remember(request, self.ending, error)
            raise error
        response.headers["x-should-retry"] = "false"
        return response

    def announce(self, request: str, capsule: CapsuleFuture) -> None:
        """The SDK's exception can be given no note, so the reason is logged."""
        line = give_up_notice(request, self.ending.failure, self.retries, self.reason)
        path = capsule.result() if capsule.done() else None
        LOG.warning("%s", one_line(f"{line}; see {path}" if path else line))

    def _made_up_response(self, reply: Reply | None) -> httpx2.Response:
        """For a 200 that was rejected, or a request that was not sent."""
        rejection = reply.check.rejection if reply else None
        status, body = error_reply(self.ending.failure, rejection, self.summary)
        headers = reply.headers_without(*OF_THE_BODY, *_OF_ANOTHER_BODY) if reply else []
        headers.append((b"content-type", b"application/json"))
        return httpx2.Response(status, headers=headers, content=body)
