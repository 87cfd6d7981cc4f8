import pytest
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from dsh_lifeline import ModelFailure, Reconnect
from dsh_lifeline.adapters.otel import OpenTelemetryListener
from support.embedding import KEY, Capsules, Model, outage


def test_waits_recoveries_and_capsules_become_span_events_and_counters(monkeypatch):
    monkeypatch.delenv("OTEL_SDK_DISABLED", raising=False)  # other tests set it
    exporter, reader, tracers = InMemorySpanExporter(), InMemoryMetricReader(), TracerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(exporter))
    listener = OpenTelemetryListener(
        tracer_provider=tracers, meter_provider=MeterProvider([reader])
    )
    packed = Capsules(on_capsule=listener)
    route = Reconnect(on_event=listener, clock=packed.clock).route("main")

    with tracers.get_tracer("host").start_as_current_span("run"):
        route(Model(*outage(2)).ask)()
        with pytest.raises(ModelFailure), packed.session.turn():
            route(Model(ModelFailure("AUTH", f"bad key {KEY}")).ask)()
    packed.capsules.close()

    spans = {span.name: span for span in exporter.get_finished_spans()}
    run, capsule = spans["run"], spans["dsh_lifeline.capsule"]
    names = [event.name.removeprefix("dsh_lifeline.") for event in (*run.events, *capsule.events)]
    assert names == ["wait", "wait", "recovery", "abandonment", "capsule"]
    assert (run.events[1].attributes["delay_ms"], run.events[1].attributes["route"]) == (
        2000,
        "main",
    )
    assert capsule.parent.span_id == run.context.span_id
    assert KEY not in run.to_json() + capsule.to_json()
    [scope] = reader.get_metrics_data().resource_metrics[0].scope_metrics
    counted = {each.name: each.data.data_points[0].value for each in scope.metrics}
    expected = {"waits": 2, "wait_time": 3, "recoveries": 1, "abandonments": 1, "capsules": 1}
    assert counted == {f"dsh_lifeline.{name}": count for name, count in expected.items()}
