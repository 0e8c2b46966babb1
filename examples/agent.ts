// A small agent, traced with the OpenTelemetry SDK and the GenAI conventions. It needs no API key.
//
//   npx tsx examples/agent.ts [CITY]
//
// It sends to OTEL_EXPORTER_OTLP_ENDPOINT, by default http://localhost:4318, where `spanwake serve` listens.
import { setTimeout as sleep } from 'node:timers/promises';
import { context, SpanStatusCode, type Attributes, type Span } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

const provider = new BasicTracerProvider({
  resource: resourceFromAttributes({ 'service.name': 'weather-example' }),
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
});
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const tracer = provider.getTracer('weather-example');

type Part =
  | { type: 'text'; content: string }
  | { type: 'tool_call'; id: string; name: string; arguments: { city: string } }
  | { type: 'tool_call_response'; id: string; response: string };
type Message = { role: 'user' | 'assistant' | 'tool'; parts: Part[] };

const MODEL = 'gpt-4o-mini';
const SYSTEM = 'You answer questions about the weather. Look it up first.';
const TOOLS = [{ type: 'function', name: 'get_weather', description: "Today's weather in a city" }];
const city = process.argv[2] ?? 'Lisbon';

/** Stands in for a provider's SDK, and makes up its token counts: put your own call here. */
async function callModel(messages: Message[]): Promise<{ part: Part; inputTokens: number; outputTokens: number }> {
  await sleep(120);
  const [last] = messages[messages.length - 1].parts;
  const part: Part =
    last.type === 'tool_call_response'
      ? { type: 'text', content: `The weather in ${city} today is ${last.response}, so you need no umbrella.` }
      : { type: 'tool_call', id: 'call_1', name: 'get_weather', arguments: { city } };
  return { part, inputTokens: 60 + 30 * messages.length, outputTokens: 20 };
}

/** Runs `work` in a span named as the conventions ask, such as `chat gpt-4o-mini`. */
function traced<T>(operation: string, target: string, more: Attributes, work: (span: Span) => Promise<T>): Promise<T> {
  const attributes = { 'gen_ai.operation.name': operation, ...more };
  return tracer.startActiveSpan(`${operation} ${target}`, { attributes }, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: String(error) });
      throw error;
    } finally {
      span.end();
    }
  });
}

function chat(messages: Message[]): Promise<Part> {
  const request = {
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': MODEL,
    // Text is optional. Without it there is still cost and timing, but no drift score.
    'gen_ai.system_instructions': JSON.stringify([{ type: 'text', content: SYSTEM }]),
    'gen_ai.tool.definitions': JSON.stringify(TOOLS),
    'gen_ai.input.messages': JSON.stringify(messages),
  };
  return traced('chat', MODEL, request, async (span) => {
    const { part, inputTokens, outputTokens } = await callModel(messages);
    span.setAttributes({
      'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [part] }]),
      'gen_ai.response.finish_reasons': [part.type === 'tool_call' ? 'tool_call' : 'stop'],
      'gen_ai.usage.input_tokens': inputTokens,
      'gen_ai.usage.output_tokens': outputTokens,
    });
    return part;
  });
}

function runTool({ id, name, arguments: args }: Part & { type: 'tool_call' }): Promise<Part> {
  const call = {
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.id': id,
    'gen_ai.tool.call.arguments': JSON.stringify(args),
  };
  return traced('execute_tool', name, call, async (span) => {
    await sleep(40);
    const response = 'sunny and 21 °C';
    span.setAttribute('gen_ai.tool.call.result', response);
    return { type: 'tool_call_response', id, response };
  });
}

function ask(question: string): Promise<string> {
  return traced('invoke_agent', 'forecaster', { 'gen_ai.agent.name': 'forecaster' }, async (span) => {
    const messages: Message[] = [{ role: 'user', parts: [{ type: 'text', content: question }] }];
    for (let part = await chat(messages); ; part = await chat(messages)) {
      if (part.type === 'text') return `${part.content}\n\nSee the run: spanwake trace ${span.spanContext().traceId}`;
      if (part.type !== 'tool_call') throw new Error(`The model sent a ${part.type}.`);
      messages.push({ role: 'assistant', parts: [part] }, { role: 'tool', parts: [await runTool(part)] });
    }
  });
}

console.log(await ask(`What is the weather in ${city} today? Do I need an umbrella?`));
// A short-lived process must flush before it exits.
await provider.shutdown().catch((error: Error & { code?: string }) => {
  console.error(`The trace was not sent (${error.message || error.code}). Is \`spanwake serve\` running?`);
  process.exitCode = 1;
});
