"""Runs a traced Pydantic AI agent once, and prints its own totals: MODEL_URL INSTRUCTIONS GOAL."""

import json
import sys

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

model_url, instructions, goal = sys.argv[1:]

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()

model = OpenAIChatModel("gpt-4o-mini", provider=OpenAIProvider(base_url=model_url, api_key="unused"))
agent = Agent(model, name="forecaster", instructions=instructions)


@agent.tool_plain
def forecast(city: str) -> str:
    """Today's weather in a city."""
    return f"Rain in {city}"


usage = agent.run_sync(goal).usage
provider.shutdown()
totals = {
    "model_calls": usage.requests,
    "tool_calls": usage.tool_calls,
    "input_tokens": usage.input_tokens,
    "output_tokens": usage.output_tokens,
}
print(json.dumps(totals))
