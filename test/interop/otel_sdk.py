"""Sends a fixed span tree, counter and log record with the Python SDK: grpc|http ENDPOINT SERVICE START_SECONDS.

otel-sdk.test.ts sends the same with the JS SDK.
"""

import importlib
import sys

from opentelemetry import trace
from opentelemetry._logs import SeverityNumber
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

transport, endpoint, service, start = sys.argv[1:]
resource = Resource({"service.name": service})


def at(ms):
    return int(start) * 10**9 + ms * 10**6 + 123


def exporter(module, name, signal):
    found = getattr(importlib.import_module(f"opentelemetry.exporter.otlp.proto.{transport}.{module}"), name)
    return found(endpoint=endpoint if transport == "grpc" else f"{endpoint}/v1/{signal}")


traces = TracerProvider(resource=resource)
traces.add_span_processor(BatchSpanProcessor(exporter("trace_exporter", "OTLPSpanExporter", "traces")))
logs = LoggerProvider(resource=resource)
logs.add_log_record_processor(SimpleLogRecordProcessor(exporter("_log_exporter", "OTLPLogExporter", "logs")))
reader = PeriodicExportingMetricReader(exporter("metric_exporter", "OTLPMetricExporter", "metrics"))
metrics = MeterProvider(resource=resource, metric_readers=[reader])

tracer = traces.get_tracer("interop", "1.0")
agent_attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "scout"}
agent = tracer.start_span("invoke_agent scout", start_time=at(0), attributes=agent_attributes)
inside = trace.set_span_in_context(agent)
chat_attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o-mini",
    "gen_ai.usage.input_tokens": 120,
    "gen_ai.usage.output_tokens": 30,
    "gen_ai.request.temperature": 0.25,
    "gen_ai.response.finish_reasons": ["stop"],
    "cached": True,
    "note": "naïve ☂ 🚲",
}
chat = tracer.start_span("chat", inside, trace.SpanKind.CLIENT, chat_attributes, start_time=at(10))
chat.add_event("first token", {"index": 0}, at(20))
chat.set_status(trace.StatusCode.ERROR, "cut short")
chat.end(at(260))
logs.get_logger("interop").emit(
    timestamp=at(30), context=inside, event_name="progress", severity_number=SeverityNumber.INFO, body="halfway"
)
agent.end(at(300))
meter = metrics.get_meter("interop")
meter.create_counter("rides").add(3, {"city": "Bergen"})
meter.create_histogram("distance").record(12.5, {"city": "Bergen"})

for provider in (traces, logs, metrics):
    provider.shutdown()
