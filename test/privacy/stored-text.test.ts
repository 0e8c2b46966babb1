import { describe, expect, it } from 'vitest';
import { attributeValues } from '../../model/attributes.js';
import type { TraceRecord } from '../../model/record.js';
import type { ProcessorOptions } from '../../processors/options.js';
import { RecordProcessor } from '../../processors/record-processor.js';
import { decode } from '../../receiver/decode.js';
import { loadConfiguration } from '../../server/config/load.js';
import { encodeRequest } from '../../server/ingest/encode-request.js';
import { agent, chat, keyValues, log, logs, metrics, nanos, span, T0, tool, traces } from '../support/otlp.js';
import { SECRET, SECRET_FORMS } from './secrets.js';

const requestOf = (json: object) => ({ body: Buffer.from(JSON.stringify(json)), encoding: 'json' as const });

/** The bytes that go to the spool, and from there to ClickHouse. */
function spooled(json: object, options: ProcessorOptions = {}) {
  const stamp = { tenant: 'default', collector: 1, arrival: 1 };
  const { frame, receipt } = encodeRequest(requestOf(json), stamp, new RecordProcessor(options));
  expect(receipt.rejected).toBe(0);
  return frame!.toString();
}

function processed(attributes: Record<string, unknown>, options: ProcessorOptions) {
  const processor = new RecordProcessor(options);
  let found!: TraceRecord;
  decode(requestOf(traces([span({ trace: 't', id: 's', attributes })])), {
    emitter: (emitter) => processor.emitter(emitter),
    record: (record) => processor.record((found = record)),
    point() {},
  });
  return { facts: found.facts, values: attributeValues(found.attributes) as Record<string, string> };
}

/** A request of each signal, with the text in every field that a sender fills. */
function everywhere(text: string) {
  const attributes = { plain: text, nested: { list: [text] }, [text]: 1, 'session.id': text, 'spanwake.goal': text };
  const base = span({ trace: 't', id: 's', name: text, error: text, attributes, events: [{ name: text, attributes }] });
  const link = { traceId: base.traceId, spanId: base.spanId, traceState: text, attributes: keyValues(attributes) };
  const exemplars = [{ timeUnixNano: nanos(T0), asInt: 1, filteredAttributes: keyValues(attributes) }];
  const dataPoints = [{ timeUnixNano: nanos(T0), asInt: 1, attributes: keyValues(attributes), exemplars }];
  return [
    traces([{ ...base, traceState: text, links: [link] }], attributes, text),
    logs([{ ...log({ name: text, body: text, attributes }), severityText: text }, log({ body: { text } })]),
    metrics([{ name: text, description: text, unit: text, gauge: { dataPoints } }]),
  ];
}

describe('the spool', () => {
  it('gets no credential, from any field of any signal', () => {
    for (const request of everywhere(SECRET)) expect(spooled(request)).toContain(SECRET);
    for (const form of SECRET_FORMS)
      for (const request of everywhere(form)) expect(spooled(request), form).not.toContain(SECRET.slice(4, 12));
  });

  it('gets personal data and the matches of patterns only while that masking is off', () => {
    for (const request of everywhere('ann@example.org ACME-123456')) {
      expect(spooled(request)).toContain('ann@example.org ACME-123456');
      expect(spooled(request, { maskPersonalData: true, maskPatterns: ['ACME-\\d+'] })).not.toMatch(/ann@|123456/);
    }
  });
});

describe('attributes', () => {
  it('are masked by their key, unless they are counts', () => {
    const secret = [
      'http.request.header.authorization',
      'db.password',
      'kestrel.grant',
      'slack_token',
      'continuation.state',
    ];
    const kept = { max_tokens: 5, time_to_first_token: '0.123456789012345', eos_token: '</s>', has_api_key: true };
    const { values } = processed({ ...Object.fromEntries(secret.map((key) => [key, SECRET])), ...kept }, {});
    expect(values).toEqual({ ...Object.fromEntries(secret.map((key) => [key, '[REDACTED]'])), ...kept });
  });

  it('that name users stay apart when masked', () => {
    const userOf = (id: string) => processed(agent('a', { 'user.id': id }), { maskPersonalData: true }).facts.userId;
    expect(userOf('ann@example.org')).toMatch(/^\[REDACTED:[0-9a-f]{16}\]$/);
    expect(userOf('ann@example.org')).toBe(userOf('ann@example.org'));
    expect(userOf('ann@example.org')).not.toBe(userOf('bob@example.org'));
  });
});

describe('drop-reasoning', () => {
  const message = (fields: object) => ({
    'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', ...fields }]),
  });
  const answer = { type: 'text', text: 'ANSWER' };
  const FLAT = 'llm.output_messages.0.message.contents';
  it.each<Record<string, unknown>>([
    message({ parts: [{ type: 'reasoning', content: 'PRIVATE' }, answer] }),
    message({ content: [{ type: 'thinking', thinking: 'PRIVATE' }, answer] }),
    message({ content: JSON.stringify([{ type: 'redacted_thinking', data: 'PRIVATE' }, answer]) }),
    message({ content: [{ reasoningContent: { reasoningText: { text: 'PRIVATE' } } }, answer] }),
    message({ parts: [{ text: 'PRIVATE', thought: true }, answer] }),
    message({ reasoning_content: 'PRIVATE', content: 'ANSWER' }),
    message({ reasoning: 'PRIVATE', content: 'ANSWER' }),
    message({ content: '<think>PRIVATE</think>ANSWER' }),
    {
      'gen_ai.output.messages':
        '[{"role":"assistant","content":"ANSWER"},{"parts":[{"type":"reasoning","content":"PRIVATE an',
    },
    { 'ai.response.reasoning': 'PRIVATE', 'ai.response.text': 'ANSWER' },
    { 'gen_ai.completion.0.reasoning': 'PRIVATE', 'gen_ai.completion.0.content': 'ANSWER' },
    {
      [`${FLAT}.0.message_content.type`]: 'reasoning',
      [`${FLAT}.0.message_content.text`]: 'PRIVATE',
      [`${FLAT}.1.message_content.text`]: 'ANSWER',
    },
  ])('keeps the answer and the count, and not the reasoning, of %j', (attributes) => {
    const sent = chat(5, 9, { ...attributes, 'gen_ai.usage.reasoning_tokens': 4 });
    const { values, facts } = processed(sent, { dropReasoning: true });
    expect(JSON.stringify(values)).not.toContain('PRIVATE');
    expect(JSON.stringify(values)).toContain('ANSWER');
    expect(facts.reasoningTokens).toBe(4);
    expect(JSON.stringify(processed(sent, {}).values)).toContain('PRIVATE');
  });

  it("leaves a field of the user's own answer", () => {
    const sent = message({ content: '{"reasoning": "I think so", "score": 1}' });
    expect(processed(chat(1, 1, sent), { dropReasoning: true }).values).toMatchObject(sent);
  });
});

describe('max-tool-payload', () => {
  const options = { maxToolPayload: 9 };
  const long = 'é'.repeat(50);
  const cut = 'éééé[92 more bytes not stored]';

  it("cuts a tool's arguments and result, and still tells calls apart", () => {
    const call = (end: string) =>
      processed(tool('read', { 'gen_ai.tool.call.arguments': long + end, 'gen_ai.tool.call.result': long }), options);
    expect(call('a').values['gen_ai.tool.call.result']).toBe(cut);
    expect(call('a').values['gen_ai.tool.call.arguments']).toBe(call('b').values['gen_ai.tool.call.arguments']);
    expect(call('a').facts.inputHash).not.toBe(call('b').facts.inputHash);
  });

  it("cuts them in a model's history too, and nothing else there", () => {
    const history = (payload: string) => [
      { role: 'user', parts: [{ type: 'text', content: long }] },
      {
        role: 'assistant',
        tool_calls: [{ id: '1', type: 'function', function: { name: 'read', arguments: payload } }],
      },
      { role: 'tool', parts: [{ type: 'tool_call_response', id: '1', response: payload }] },
      { role: 'tool', content: payload },
    ];
    const flat = { 'llm.input_messages.0.message.role': 'tool', 'llm.input_messages.0.message.content': long };
    const { values } = processed(
      chat(1, 1, { ...flat, 'gen_ai.input.messages': JSON.stringify(history(long)) }),
      options,
    );
    expect(JSON.parse(values['gen_ai.input.messages'])).toEqual(history(cut));
    expect(values['llm.input_messages.0.message.content']).toBe(cut);
  });
});

it.each([
  [{ retentionDays: '0' }, /--retention-days .* above 0, or forever/],
  [{ maskPatterns: "['(']" }, /--mask-patterns .* regular expression/],
  [{ tenantRetention: '{acme: {weeks: 1}}' }, /--tenant-retention is not valid at acme/],
])('refuses the setting %j', (flags, message) => expect(() => loadConfiguration(flags, {})).toThrow(message));
