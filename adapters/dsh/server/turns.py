"""The places of the host's requests in the queues of paced routes."""

from collections.abc import Callable
from concurrent.futures import Future

from ....core.failure import Failure
from ....core.retry.notices import describe_request, queue_notice, route_name
from ....core.retry.route import route_key
from ....core.retry.session_log import failure_fields
from ....ports.inbound.retries import QueuePlace, Retries
from . import messages


class Turns:
    def __init__(
        self,
        service: Retries,
        send: Callable[[messages.Outgoing], None],
        notify_user: Callable[[str], None],
    ) -> None:
        self._service, self._send, self._notify_user = service, send, notify_user
        self._places: dict[str, tuple[str, QueuePlace]] = {}

    def await_turn(self, asked: messages.AwaitTurn) -> None:
        key = route_key(asked.provider, asked.model)

        def answer(refusal: Failure | None) -> None:
            paced = key in self._service.paced
            self._send(messages.Turn(asked.id, paced, failure_fields(refusal) if refusal else None))

        def turn_came(turn: Future[Failure | None]) -> None:
            answer(turn.result())

        queued = self._place(asked.place, key).enter()
        if queued is None:
            return answer(None)
        if queued.is_news:
            route = route_name(asked.provider, asked.model)
            request = describe_request(route, asked.session)
            self._notify_user(queue_notice(request, queued.waiting, queued.ban_ms))
        return queued.turn.add_done_callback(turn_came)

    def failed(self, told: messages.TryFailed, failure: Failure) -> None:
        self._place(told.place, route_key(told.provider, told.model)).failed(failure)

    def leave(self, place: str) -> None:
        if known := self._places.pop(place, None):
            known[1].leave()

    def _place(self, name: str, key: str) -> QueuePlace:
        if self._places.get(name, ("",))[0] != key:
            self.leave(name)
            self._places[name] = (
                key,
                self._service.place(key, can_move=bool(self._service.settings.fallbacks)),
            )
        return self._places[name][1]
