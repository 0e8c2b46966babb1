import { readFileSync } from 'node:fs';
import { calcPrice, findProvider } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { customPriceSchema } from '../../processors/price/custom-price.js';
import { Prices, type Priceable } from '../../processors/price/prices.js';
import { BUNDLED_REGISTRY } from '../../processors/price/registry.js';

const JUNE = Date.UTC(2026, 5, 1, 10);

function priced(call: Priceable, prices = new Prices(), timeMs = JUNE) {
  const copy = { inputTokens: 1e5, ...call };
  prices.apply(copy, () => timeMs);
  return copy;
}

test('the bundled registry is the installed one', () => {
  const manifest = new URL('../../node_modules/@pydantic/genai-prices/package.json', import.meta.url);
  expect(BUNDLED_REGISTRY.version).toBe(JSON.parse(readFileSync(manifest, 'utf8')).version);
});

test("every cost is the library's own, with caches, tiers and dates", () => {
  const providers = [
    'openai',
    'anthropic',
    'google',
    'aws',
    'deepseek',
    'mistral',
    'groq',
    'x-ai',
    'perplexity',
    'openrouter',
  ];
  const models = providers.map((providerId) =>
    fc.constantFrom(...findProvider({ providerId })!.models.map(({ id }) => [providerId, id])),
  );
  const tokens = fc.oneof(fc.constant(0), fc.nat(2000), fc.nat(400_000));
  const time = fc.integer({ min: Date.UTC(2025, 0, 1), max: Date.UTC(2027, 0, 1) });
  const prices = new Prices();
  fc.assert(
    fc.property(
      fc.oneof(...models),
      tokens,
      tokens,
      tokens,
      tokens,
      time,
      ([provider, model], fresh, read, written, output, timeMs) => {
        const usage = {
          input_tokens: fresh + read + written,
          cache_read_tokens: read,
          cache_write_tokens: written,
          output_tokens: output,
        };
        const theirs = calcPrice(usage, model, { providerId: provider, timestamp: new Date(timeMs) });
        fc.pre(theirs?.model_price.input_mtok !== undefined);
        const call = {
          provider,
          model,
          inputTokens: usage.input_tokens,
          cacheReadTokens: read,
          cacheWriteTokens: written,
          outputTokens: output,
        };
        expect(priced(call, prices, timeMs).costUsd).toBeCloseTo(theirs!.total_price, 9);
      },
    ),
    { seed: 6, numRuns: 1500 },
  );
});

test.each([
  [undefined, 'openai/gpt-4o-mini', 0.015],
  [undefined, 'openai:gpt-4o-mini', 0.015],
  ['openai.responses', 'GPT-4o-mini', 0.015],
  ['azure.ai.openai', 'gpt-4o-mini-2024-07-18', 0.015],
  ['langchain', 'gpt-4o-mini', 0.015],
  ['openai', 'anthropic/claude-sonnet-4.5', 0.3],
  ['openrouter', 'anthropic/claude-sonnet-4.5:nitro', 0.3],
  [undefined, 'global.anthropic.claude-haiku-4-5-20251001-v1:0', 0.1],
  [undefined, 'bedrock/global.anthropic.claude-haiku-4-5-20251001-v1:0', 0.1],
  ['gcp.gemini', 'models/gemini-2.5-flash', 0.03],
  [undefined, 'text-embedding-3-small', 0.002],
])('%s and %s are found', (provider, model, cost) => {
  expect(priced({ provider, model })).toMatchObject({ costUsd: expect.closeTo(cost, 9), costSource: 'registry' });
});

test.each<Priceable>([
  { model: 'invented-9' },
  { provider: 'ollama', model: 'gpt-oss-120b' },
  { model: 'ollama/mistral-small' },
  { model: 'gpt-4o', inputTokens: undefined },
  {},
])('%j is unpriced, not free', (call) => expect(priced(call).costUsd).toBeUndefined());

test('a call has the price of its own day', () => {
  const prices = new Prices();
  const costs = [Date.UTC(2025, 4, 1), Date.UTC(2025, 6, 1)].map(
    (time) => priced({ model: 'o3' }, prices, time).costUsd,
  );
  expect(costs).toEqual([1, 0.2]);
});

test('cache writes that last an hour cost more', () => {
  const call = { model: 'claude-sonnet-4-5', cacheWriteTokens: 1e5 };
  expect([priced(call).costUsd, priced({ ...call, cacheWriteHourTokens: 1e5 }).costUsd]).toEqual([0.375, 0.6]);
});

describe("the user's prices", () => {
  const own = [
    { model: 'gpt-4o*', provider: 'azure', input: 1 },
    { model: 'tuned.v1-*', input: 10, output: 20, cache_read: 1 },
    { model: 'llama*', input: 0 },
  ];
  const prices = new Prices(own.map((price) => customPriceSchema.parse(price)));

  test.each<[Priceable, number | undefined, string | undefined]>([
    [{ model: 'gpt-4o', provider: 'azure' }, 0.1, 'custom'],
    [{ model: 'gpt-4o', provider: 'Azure.ai.openai' }, 0.1, 'custom'],
    [{ model: 'gpt-4o', provider: 'openai' }, 0.25, 'registry'],
    [{ model: 'Tuned.v1-a', outputTokens: 1e5, cacheReadTokens: 5e4, cacheWriteTokens: 1e4 }, 2.55, 'custom'],
    [{ model: 'tunedXv1-a' }, undefined, undefined],
    [{ model: 'llama3', provider: 'ollama' }, 0, 'custom'],
    [{ model: 'tuned.v1-a', costUsd: 9 }, 9, 'reported'],
  ])('%j costs %s', (call, cost, source) => {
    const { costUsd, costSource } = priced(call, prices);
    expect([costUsd, costSource]).toEqual([cost, source]);
  });
});
