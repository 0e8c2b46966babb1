import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';

/** The release of @pydantic/genai-prices that is bundled, which does not say its own date. A test holds the two together. */
export const BUNDLED_REGISTRY = { version: '0.1.13', date: '2026-10-15' };

export interface Listing {
  rates: ModelPrice;
  /** The rates depend on the date or on the time of day. */
  varies: boolean;
}

/** Runtimes on the user's own hardware. Their models share names with hosted ones, but not prices. */
const LOCAL_PROVIDERS = /^(?:ollama|llama[._-]?(?:cpp|server)|vllm|lm[._-]?studio|local|mock)/;
const BEDROCK_ID = /^(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|cohere|deepseek|ai21|openai|qwen)\./;

/** Finds a model's rates, trying the other ways in which gateways and frameworks write its name. */
export function findListing(provider: string | undefined, model: string, time: Date): Listing | undefined {
  for (const [providerId, modelId] of spellings(provider?.toLowerCase(), model.trim().toLowerCase())) {
    const found = calcPrice({ input_tokens: 0 }, modelId, { providerId, timestamp: time });
    if (found) return { rates: found.model_price, varies: Array.isArray(found.model.prices) };
  }
  return undefined;
}

function spellings(provider: string | undefined, sent: string): [provider: string | undefined, model: string][] {
  if (LOCAL_PROVIDERS.test(provider ?? '') || LOCAL_PROVIDERS.test(sent)) return [];
  const model = sent.replace(/:(?:nitro|floor|online|exacto)$/, '').replace(/^models\//, '');
  // As in openai/gpt-4o, openai:gpt-4o, openrouter/anthropic/claude-sonnet-4.5 or an ARN.
  const [, prefix, rest] = /^([a-z_-]+)[/:](.+)$/.exec(model) ?? [];
  const bare = model.slice(model.lastIndexOf('/') + 1);
  const candidates: [string | undefined, string | undefined][] = [
    [provider, provider && model],
    [prefix, rest],
    ['aws', BEDROCK_ID.test(bare) ? bare : undefined],
    ['openrouter', model.includes('/') ? model : undefined],
    [undefined, bare],
    [undefined, rest],
    ['openai', bare.startsWith('text-embedding-') ? bare : undefined],
    ['google', bare.startsWith('text-embedding-') ? bare : undefined],
  ];
  return candidates.filter((candidate): candidate is [string | undefined, string] => Boolean(candidate[1]));
}
