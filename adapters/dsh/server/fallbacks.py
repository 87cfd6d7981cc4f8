"""The requests of the host that have fallbacks."""

from collections.abc import Callable, Iterable
from typing import Any

from attrs import Factory, define, evolve

from ....core.events import data_of
from ....core.json_codec import as_integer, as_text
from ....core.retry.machine import Wait
from ....core.retry.notices import (
    describe_request,
    return_notice,
    route_name,
    skip_notice,
    switch_notice,
)
from ....core.retry.route import route_key
from ....core.retry.session_log import POLICY_KEY, ChainAddress
from ....core.settings import RetrySettings, SettingsError
from ....ports.inbound.retries import FallbackChain, Retries
from . import messages
from .messages import ModelChoice


def check_for_dsh(settings: RetrySettings) -> None:
    for number, each in enumerate(settings.fallbacks, 1):
        if each.base_url or each.api_key or each.api_key_env:
            raise SettingsError(
                f"fallbacks, number {number}: inside DSH, name a provider and a model"
            )


def _name(choice: ModelChoice) -> str:
    return route_name(choice.provider, choice.model)


@define
class RoutedRequest:
    """DSH numbers the retries of a step for each provider, and the chain for all of them."""

    id: str
    session: str
    routes: list[ModelChoice]
    chain: FallbackChain
    used: int = 0
    logged: dict[str, tuple[int, str]] = Factory(dict)  # by provider: the last number, and its id

    def was_sent_to(self, route: ModelChoice) -> None:
        if route in self.routes:
            self.used = self.routes.index(route)
            self.chain.is_on(self.used)

    def log_entry(self, failed: messages.RequestFailed, wait: Wait) -> tuple[ChainAddress, Wait]:
        """The place and the number of `wait` in the log, where it also tells of a switch."""
        self._catch_up(failed.logged)
        fresh_id = f"{self.id}-{len(self.logged)}"
        last, retry_id = self.logged.get(failed.provider, (0, fresh_id))
        self.logged[failed.provider] = last + 1, retry_id
        failure = wait.failure
        if self.chain.next_route != self.used:
            note = f"Switching to {_name(self.routes[self.chain.next_route])}"
            failure = evolve(failure, message=f"{note}. {failure.message or failure.code}")
        address = ChainAddress(retry_id, failed.turn, failed.step, failed.provider)
        return address, evolve(wait, retry=last + 1, failure=failure)

    def _catch_up(self, events: Iterable[dict[str, Any]]) -> None:
        for data in map(data_of, events):
            provider, retry = (
                as_text(data.get("provider")) or "",
                as_integer(data.get("retry")) or 0,
            )
            if data.get("policyKey") == POLICY_KEY and retry > self.logged.get(provider, (0,))[0]:
                self.logged[provider] = retry, as_text(data.get("retryId")) or self.id


class RoutedRequests:
    def __init__(self, service: Retries, notify_user: Callable[[str], None]) -> None:
        self.open: dict[str, RoutedRequest] = {}
        self._service, self._notify_user = service, notify_user
        self._passing_by: dict[ModelChoice, ModelChoice] = {}  # what users were last told
        self._reported: set[tuple[ModelChoice, str]] = set()

    def find(
        self, request: str, session: str, chosen: ModelChoice, unusable: dict[str, str]
    ) -> RoutedRequest:
        """`unusable` has the host's objection to a fallback, by its place in the setting."""
        if request not in self.open:
            listed = [
                ModelChoice(each.provider or chosen.provider, each.model)
                for each in self._service.settings.fallbacks
            ]
            routes = list(dict.fromkeys([chosen, *listed]))
            problems = {
                each: unusable.get(str(n)) for n, each in enumerate(listed) if each != chosen
            }
            out = [routes.index(each) for each, why in problems.items() if self._skips(each, why)]
            keys = [route_key(each.provider, each.model) for each in routes]
            chain = self._service.fallback_chain(keys, out)
            self.open[request] = RoutedRequest(request, session, routes, chain)
        return self.open[request]

    def choose(self, asked: messages.ChooseRoute) -> messages.RouteMessage:
        request = self.find(asked.request, asked.session, asked.chosen, asked.unusable)
        before, request.used = request.used, request.chain.route
        chosen, route = request.routes[0], request.routes[request.used]
        if request.used != before and self._passing_by.get(chosen) != route:
            who = describe_request(_name(request.routes[before]), request.session)
            self._notify_user(
                switch_notice(who, _name(route), has_failed=request.chain.request.retries > 0)
            )
            self._passing_by[chosen] = route
        is_down = self._service.is_down(route_key(chosen.provider, chosen.model))
        return messages.RouteMessage(asked.id, route, is_down)

    def ended(self, request_id: str, *, has_succeeded: bool) -> bool:
        """Whether it was one of these."""
        request = self.open.pop(request_id, None)
        if request and has_succeeded:
            request.chain.succeeded()
            if request.chain.has_brought_back:
                self._passing_by.pop(request.routes[0], None)
                self._notify_user(return_notice(_name(request.routes[0])))
        elif request:
            request.chain.abort()
        return request is not None

    def _skips(self, route: ModelChoice, problem: str | None) -> bool:
        if problem is not None and (route, problem) not in self._reported:
            self._reported.add((route, problem))
            self._notify_user(skip_notice(_name(route), problem))
        return problem is not None
