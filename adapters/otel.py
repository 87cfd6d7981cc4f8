"""A listener that tells OpenTelemetry of waits, recoveries and capsules. It needs only the API."""

from opentelemetry import metrics, trace

from .. import events
from ..core.version import VERSION

_NAME = "dsh_lifeline"

Attributes = dict[str, str | int]


class OpenTelemetryListener:
    """Pass it as `on_event` and as `on_capsule`. The providers default to the global ones."""

    def __init__(
        self,
        *,
        tracer_provider: trace.TracerProvider | None = None,
        meter_provider: metrics.MeterProvider | None = None,
    ) -> None:
        self._tracer = trace.get_tracer(_NAME, VERSION, tracer_provider)
        meter = metrics.get_meter(_NAME, VERSION, meter_provider)
        self._counters = {
            name: meter.create_counter(f"{_NAME}.{name}", unit, description)
            for name, unit, description in (
                ("waits", "{wait}", "Waits before a retry"),
                ("wait_time", "s", "Their planned length"),
                ("queued", "{try}", "Tries that waited their turn under a rate limit"),
                ("switches", "{try}", "Tries that went to another route"),
                ("recoveries", "{request}", "Requests that succeeded after a failure"),
                ("abandonments", "{request}", "Requests that failed and were not sent again"),
                ("capsules", "{capsule}", "Capsules written"),
            )
        }

    def __call__(self, event: events.RetryEvent | events.CapsuleWritten) -> None:
        if isinstance(event, events.CapsuleWritten):
            return self._capsule(event)
        labels: Attributes = {} if event.route is None else {"route": str(event.route)}
        match event:
            case events.RetryScheduled(retry=retry, delay_ms=delay_ms, reason=reason):
                labels["code"] = event.failure.code
                self._counters["wait_time"].add(delay_ms / 1000, labels)
                self._note("wait", "waits", labels, retry=retry, delay_ms=delay_ms, reason=reason)
            case events.RequestQueued(waiting=waiting):
                self._note("queued", "queued", labels, waiting=waiting)
            case events.RouteSwitched(previous=previous):
                self._note("switch", "switches", labels, previous=str(previous))
            case events.RetryRecovered(retries=retries):
                self._note("recovery", "recoveries", labels, retries=retries)
            case events.RetryAbandoned(retries=retries, reason=reason):
                labels["code"] = event.failure.code
                self._note("abandonment", "abandonments", labels, retries=retries, reason=reason)
        return None

    def _capsule(self, event: events.CapsuleWritten) -> None:
        """The failure's own span may have ended by now, so this is a child of it."""
        with self._tracer.start_as_current_span(f"{_NAME}.capsule"):
            details = {"file": event.path.name, "summary": event.summary}  # no local path
            self._note("capsule", "capsules", {"kind": event.kind}, **details)

    def _note(self, name: str, counter: str, labels: Attributes, /, **details: str | int) -> None:
        self._counters[counter].add(1, labels)
        trace.get_current_span().add_event(f"{_NAME}.{name}", labels | details)
