// Synthetic agent runs in the OTel GenAI conventions, with or without their text.
import { keyValues, type Export, type Json, type Span } from './otlp.js';
import { prose } from './prose.js';
import type { Random } from './random.js';

const SERVICES = ['support', 'research', 'billing', 'coding', 'travel', 'triage'];
const AGENTS = ['planner', 'researcher', 'writer', 'reviewer', 'router', 'analyst', 'scheduler', 'auditor'];
const TOOLS = [
  'web_search',
  'read_file',
  'query_orders',
  'send_email',
  'run_tests',
  'fetch_page',
  'get_calendar',
  'lookup_customer',
];
export const MODELS = [
  ['openai', 'gpt-4o-mini', 'gpt-4o-mini-2024-07-18'],
  ['openai', 'gpt-4.1', 'gpt-4.1-2025-04-14'],
  ['anthropic', 'claude-sonnet-4-5', 'claude-sonnet-4-5-20250929'],
  ['gcp.gemini', 'gemini-2.5-flash', 'gemini-2.5-flash'],
];
/** What the SDKs' batch processors send at most. */
const BATCH_SPANS = 512;

export interface RunShape {
  withText: boolean;
  /** When the first run starts, and the time from each run to the next. */
  startMs: number;
  gapMs: number;
  /** Model calls in each run, where it should not vary. */
  turns?: number;
}

/** Endless batches, each from one of several services, in which the spans of concurrent runs are interleaved. */
export function* runBatches(random: Random, shape: RunShape): Generator<Export[]> {
  const systemPrompts = new Map(AGENTS.map((agent) => [agent, prose(random, random.between(400, 900))]));
  const senders = SERVICES.map((service) => ({ resource: resourceOf(service, random), queue: [] as Span[] }));
  for (let clock = shape.startMs; ; clock += shape.gapMs) {
    const { resource, queue } = random.pick(senders);
    for (const span of oneRun(random, clock, shape, systemPrompts)) queue.push(span);
    if (queue.length >= BATCH_SPANS) queue.sort((a, b) => (a.endTimeUnixNano < b.endTimeUnixNano ? -1 : 1));
    while (queue.length >= BATCH_SPANS) {
      yield [{ resource, scope: { name: 'agent-runtime', version: '1.4.2' }, spans: queue.splice(0, BATCH_SPANS) }];
    }
  }
}

function resourceOf(service: string, random: Random): Json {
  const attributes = keyValues({
    'service.name': service,
    'service.version': `2.${random.between(0, 9)}.0`,
    'service.instance.id': random.hex(32),
    'deployment.environment.name': random.pick(['production', 'production', 'staging']),
    'telemetry.sdk.language': 'python',
    'telemetry.sdk.name': 'opentelemetry',
    'telemetry.sdk.version': '1.44.0',
  });
  return { attributes };
}

function oneRun(
  random: Random,
  startMs: number,
  { withText, turns }: RunShape,
  systemPrompts: Map<string, string>,
): Span[] {
  const [traceId, rootId, session, agent] = [random.hex(32), random.hex(16), random.hex(24), random.pick(AGENTS)];
  const [provider, requested, answered] = random.pick(MODELS);
  const text = <T>(make: () => T): T | undefined => (withText ? make() : undefined);
  const say = (role: string, part: Json): Json => ({ role, parts: [part] });
  const history = withText ? [say('user', { type: 'text', content: prose(random, random.between(150, 700)) })] : [];
  const spans: Span[] = [];
  let clock = startMs;
  const add = (
    name: string,
    kind: number,
    from: number,
    attributes: Parameters<typeof keyValues>[0],
    failed = false,
  ): void => {
    const isRoot = kind === 1 && name.startsWith('invoke_agent');
    spans.push({
      traceId,
      spanId: isRoot ? rootId : random.hex(16),
      parentSpanId: isRoot ? undefined : rootId,
      flags: 257,
      name,
      kind,
      startTimeUnixNano: nanoseconds(from, random),
      endTimeUnixNano: nanoseconds(clock, random),
      attributes: keyValues({ 'gen_ai.agent.name': agent, 'gen_ai.conversation.id': session, ...attributes }),
      status: failed ? { code: 2, message: 'upstream timed out' } : {},
    });
  };

  for (let left = turns ?? random.between(2, 8), tokens = random.between(300, 2000); left > 0; left--) {
    const call = {
      type: 'tool_call',
      id: `call_${random.hex(22)}`,
      name: random.pick(TOOLS),
      arguments: text(() => ({ query: prose(random, 60) })),
    };
    const reply = text(() =>
      say('assistant', left > 1 ? call : { type: 'text', content: prose(random, random.between(400, 1800)) }),
    );
    const asked = clock + 2;
    clock += random.between(300, 4000);
    add(`chat ${requested}`, 3, asked, {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': provider,
      'gen_ai.request.model': requested,
      'gen_ai.response.model': answered,
      'gen_ai.response.id': `resp_${random.hex(20)}`,
      'gen_ai.response.finish_reasons': [left > 1 ? 'tool_call' : 'stop'],
      'gen_ai.usage.input_tokens': (tokens += random.between(50, 600)),
      'gen_ai.usage.output_tokens': random.between(15, 500),
      'gen_ai.system_instructions': text(() => JSON.stringify([{ type: 'text', content: systemPrompts.get(agent) }])),
      'gen_ai.input.messages': text(() => JSON.stringify(history)),
      'gen_ai.output.messages': text(() => JSON.stringify([reply])),
    });
    if (left === 1) break;

    const result = text(() => prose(random, random.between(500, 2600)));
    if (reply) history.push(reply, say('tool', { type: 'tool_call_response', id: call.id, response: result }));
    const called = clock + 2;
    clock += random.between(20, 900);
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.type': 'function',
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.arguments': text(() => JSON.stringify(call.arguments)),
      'gen_ai.tool.call.result': result,
    };
    add(`execute_tool ${call.name}`, 1, called, attributes, random.next() < 0.02);
  }
  clock += 3;
  add(`invoke_agent ${agent}`, 1, startMs, {
    'gen_ai.operation.name': 'invoke_agent',
    'user.id': `user-${random.between(1, 5000)}`,
  });
  return spans;
}

function nanoseconds(ms: number, random: Random): string {
  return `${Math.floor(ms)}${String(random.between(0, 999_999)).padStart(6, '0')}`;
}
