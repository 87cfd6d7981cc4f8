"""Tells the log, the listener and the capsules what happens to one request."""

import logging
from collections.abc import Callable, Hashable

from attrs import evolve

from ... import events
from ...core.failure import Failure
from ...core.printable import one_line
from ...core.retry.machine import Wait
from ...core.retry.notices import (
    describe_request,
    queue_notice,
    return_notice,
    switch_notice,
    wait_notice,
)
from ...ports.inbound.retries import Queued
from .attempt_log import AttemptLog
from .notifier import LOG, Notifier
from .route import Route


class Reporter:
    def __init__(self, route: Route) -> None:
        self._route, self._context = route, route.context
        self._number = 0
        self._attempts: AttemptLog | None = None  # from its first failure
        self._own_notifier: Notifier | None = None

    def switched(self, previous: Hashable, *, has_failed: bool) -> None:
        level = logging.WARNING if has_failed else logging.INFO
        if LOG.isEnabledFor(level):
            request = describe_request(previous, self._session_id)
            line = switch_notice(request, str(self._route.name), has_failed=has_failed)
            LOG.log(level, "%s", self.line(line))
        if self._context.listener:
            self._emit(events.RouteSwitched, previous)

    def is_back(self) -> None:
        LOG.warning("%s", self.line(return_notice(str(self._route.name))))

    def queued(self, queued: Queued) -> None:
        level = logging.WARNING if queued.is_news else logging.INFO
        if LOG.isEnabledFor(level):
            line = queue_notice(self._description, queued.waiting, queued.ban_ms)
            LOG.log(level, "%s", one_line(line))
        if self._context.listener:
            self._emit(events.RequestQueued, queued.waiting, queued.ban_ms)

    def failed(
        self, failure: Failure, error: BaseException | None, reason: str, wait: Wait | None = None
    ) -> None:
        self._attempts = self._attempts or self._route.attempt_log()
        if self._attempts:
            self._attempts.add(failure, error, self._route.target(error), reason, wait)

    def waits(self, wait: Wait, delay_ms: int, error: BaseException | None) -> None:
        failure = self._redacted(wait.failure)
        succeeded = self._context.service.has_succeeded(self._route.key)
        line = wait_notice(self._description, wait, failure.message, route_has_succeeded=succeeded)
        LOG.warning("%s", one_line(line))
        if error is not None:
            self._context.warn_of_client_retries(error)
        reason = self._notifier.redacted(wait.reason)
        self._emit(events.RetryScheduled, wait.retry, delay_ms, failure, reason)

    def retries(self, retry: int) -> None:
        self._emit(events.RetryStarted, retry)

    def recovered(self, retries: int) -> None:
        self._end()
        self._emit(events.RetryRecovered, retries)

    def abandoned(self, retries: int, failure: Failure, reason: str) -> None:
        failure = self._redacted(failure)
        self._end()
        self._emit(events.RetryAbandoned, retries, failure, reason)

    def line(self, text: str) -> str:
        """Redacted, and safe for a terminal."""
        return one_line(self._notifier.redacted(text))

    def _end(self) -> None:
        if self._attempts:
            self._attempts.end()

    @property
    def _description(self) -> str:
        return self._notifier.redacted(describe_request(self._route.name, self._session_id))

    @property
    def _session_id(self) -> str | None:
        session = self._attempts.session if self._attempts else self._route.session()
        return session.id if session else None

    @property
    def _notifier(self) -> Notifier:
        self._own_notifier = self._own_notifier or self._route.notifier()
        return self._own_notifier

    def _redacted(self, failure: Failure) -> Failure:
        redacted = self._notifier.redacted
        return evolve(failure, message=redacted(failure.message), reason=redacted(failure.reason))

    def _emit(self, kind: Callable[..., events.RetryEvent], *fields: object) -> None:
        self._number = self._number or next(self._context.request_numbers)
        event = kind(self._number, self._route.name, *fields, session=self._session_id)
        self._notifier.emit(self._context.listener, event)
