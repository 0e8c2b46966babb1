import type { Provider } from '@pydantic/genai-prices';
import type { Dialect } from './dialects/dialect.js';
import { DIALECTS } from './dialects/index.js';
import { KeyRules } from './describe/key-rules.js';
import { mappedDialect, type AttributeMap } from './dialects/mapped.js';
import { native } from './dialects/native.js';
import type { CustomPrice } from './price/custom-price.js';
import { Prices } from './price/prices.js';
import type { PrivacyOptions } from './redaction/options.js';

/** The settings that shape processing. Plain data, so that it can be handed to a worker. */
export interface ProcessorOptions extends PrivacyOptions {
  attributes?: AttributeMap;
  prices?: CustomPrice[];
  /** Newer data than the bundled registry's. */
  registry?: Provider[];
}

function dialectsFor({ attributes = {} }: ProcessorOptions): Dialect[] {
  return [native, mappedDialect(attributes), ...DIALECTS];
}

/** Each set of rules leaves a note on every attribute key, so there is one set for each mapping. */
const rulesByMapping = new Map<string, KeyRules>();

export function keyRulesFor(options: ProcessorOptions): KeyRules {
  const mapping = JSON.stringify(options.attributes ?? {});
  let rules = rulesByMapping.get(mapping);
  if (!rules) rulesByMapping.set(mapping, (rules = new KeyRules(dialectsFor(options))));
  return rules;
}

/** The attributes that can state these ids, the user's own included. */
export function keysFor(
  options: ProcessorOptions,
  ...ids: ('runId' | 'sessionId' | 'userId' | 'tenantId')[]
): string[] {
  return dialectsFor(options).flatMap(({ facts }) => ids.flatMap((id) => facts?.[id] ?? []));
}

export function pricesFor(options: ProcessorOptions): Prices {
  const prices = new Prices(options.prices);
  if (options.registry) prices.update(options.registry);
  return prices;
}
