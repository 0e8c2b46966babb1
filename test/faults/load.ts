import { setTimeout as sleep } from 'node:timers/promises';
import { expect, vi } from 'vitest';
import { Random } from '../../bench/corpora/random.js';
import type { TestCollector } from '../support/collector.js';
import { agent, chat, span, traces } from '../support/otlp.js';

export const SPANS_IN_RUN = 7;
const SENDERS = 4;

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 100_000, interval: 100 });

export const message = (role: string, content: string) =>
  JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

/** The span's name is its number. A run's last span is its root. */
export function numberedSpan(number: number, padding = '') {
  const run = Math.floor(number / SPANS_IN_RUN);
  const common = { trace: `run ${run}`, name: String(number), at: number % SPANS_IN_RUN };
  if (number % SPANS_IN_RUN < SPANS_IN_RUN - 1)
    return span({ ...common, id: String(number), parent: 'root', attributes: chat(number, 1, { padding }) });
  const text = {
    'gen_ai.input.messages': message('user', `Where is order ${run}?`),
    'gen_ai.output.messages': message('assistant', `Order ${run} has left the warehouse.`),
  };
  return span({ ...common, id: 'root', at: 0, attributes: agent('clerk', text) });
}

/** Senders that never retry, so that nothing but the collector can make up for a loss. Runs straddle requests. */
export class Load {
  readonly acknowledged: number[] = [];
  /** The statuses of the replies that were not 200, with 0 for no reply. */
  readonly failures: number[] = [];
  readonly random: () => number;
  /** Text that does not compress, in each model call. */
  padding = () => '';
  pauseMs = 25;
  private next = 0;

  constructor(
    private readonly collector: TestCollector,
    seed: number,
  ) {
    const random = new Random(seed);
    this.random = () => random.next();
  }

  async sendOne(size = 1 + Math.floor(this.random() * 20)) {
    const numbers = Array.from({ length: size }, () => this.next++);
    const request = traces(numbers.map((number) => numberedSpan(number, this.padding())));
    const status = await this.collector.post('/v1/traces', request).then(
      async (response) => (await response.arrayBuffer().catch(() => {}), response.status),
      () => 0,
    );
    if (status === 200) this.acknowledged.push(...numbers);
    else this.failures.push(status);
  }

  /** Keeps sending for as long as the faults take, and a little longer. */
  async during(faults: () => Promise<void>) {
    let sending = true;
    const senders = Array.from({ length: SENDERS }, async () => {
      for (; sending; await sleep(this.pauseMs)) await this.sendOne();
    });
    try {
      await faults();
      await this.progress();
    } finally {
      sending = false;
      await Promise.all(senders);
    }
  }

  /** Waits for more acknowledgements, and then to a random point in a segment's life. */
  async progress() {
    const before = this.acknowledged.length;
    await eventually(() => expect(this.acknowledged.length).toBeGreaterThan(before + 50));
    await sleep(this.random() * 1200);
  }

  /** Every acknowledged span is stored once, and every run adds up to the spans that are stored. */
  async verify() {
    const { collector } = this;
    await eventually(() => collector.flush());
    const stored = await collector.sql('SELECT toUInt32(name) AS number, trace_id, kind FROM spans');
    const numbers = new Set(stored.map(({ number }) => number));
    expect(stored.length).toBe(numbers.size);
    expect(this.acknowledged.length).toBeGreaterThan(0);
    expect(this.acknowledged.filter((number) => !numbers.has(number))).toEqual([]);

    const expected = new Map<string, { spans: number; tokens: number }>();
    for (const { number, trace_id: traceId, kind } of stored) {
      const { spans, tokens } = expected.get(traceId) ?? { spans: 0, tokens: 0 };
      expected.set(traceId, { spans: spans + 1, tokens: tokens + (kind === 'model' ? number : 0) });
    }
    const runs = await collector.sql('SELECT run_id, span_count, ifNull(input_tokens, 0) AS tokens FROM runs');
    const isWrong = ({ run_id: id, span_count: spans, tokens }: any) =>
      spans !== expected.get(id)?.spans || tokens !== expected.get(id)?.tokens;
    expect(runs.filter(isWrong)).toEqual([]);
    expect(runs.length).toBe(expected.size);
    return stored.length;
  }
}
