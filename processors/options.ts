import type { Provider } from '@pydantic/genai-prices';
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

/** Each set of rules leaves a note on every attribute key, so there is one set for each mapping. */
const rulesByMapping = new Map<string, KeyRules>();

export function keyRulesFor({ attributes = {} }: ProcessorOptions): KeyRules {
  const mapping = JSON.stringify(attributes);
  let rules = rulesByMapping.get(mapping);
  if (!rules) rulesByMapping.set(mapping, (rules = new KeyRules([native, mappedDialect(attributes), ...DIALECTS])));
  return rules;
}

export function pricesFor(options: ProcessorOptions): Prices {
  const prices = new Prices(options.prices);
  if (options.registry) prices.update(options.registry);
  return prices;
}
