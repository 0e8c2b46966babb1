import { updatePrices, type ModelPrice, type Provider } from '@pydantic/genai-prices';
import type { Facts } from '../../model/facts.js';
import type { Usage } from '../../model/run.js';
import { tokensByKind, type ByTokenKind } from '../../model/usage.js';
import type { CustomPrice } from './custom-price.js';
import { findListing } from './registry.js';

export type Priceable = Pick<
  Facts,
  | 'provider'
  | 'model'
  | 'inputTokens'
  | 'outputTokens'
  | 'cacheReadTokens'
  | 'cacheWriteTokens'
  | 'cacheWriteHourTokens'
  | 'costUsd'
  | 'costSource'
>;

interface Tariff {
  source: 'custom' | 'registry';
  rates?: ModelPrice;
  /** For rates that vary: the half hour that these are for. */
  period?: number;
}

const PERIOD_MS = 1_800_000;
const MOST_MODELS = 4096;

/** Prices model calls. A look-up in the registry takes 80 µs, so rates are found once for each model. */
export class Prices {
  private readonly custom: { matches: RegExp; price: CustomPrice }[];
  private readonly tariffs = new Map<string, Map<string | undefined, Tariff>>();

  constructor(custom: CustomPrice[] = []) {
    this.custom = custom.map((price) => {
      const pattern = price.model.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*');
      return { matches: new RegExp(`^${pattern}$`, 'i'), price };
    });
  }

  /** Takes newer registry data, for this thread. */
  update(providers: Provider[]): void {
    updatePrices(({ setProviderData }) => setProviderData(providers));
    this.tariffs.clear();
  }

  /** A reported cost stands. Without one, the cost is the user's price, else the registry's, else stays unknown. */
  apply(call: Priceable, timeMs: () => number): void {
    if (call.costUsd !== undefined) {
      call.costSource ??= 'reported';
    } else if (call.model !== undefined && (call.inputTokens ?? call.outputTokens) !== undefined) {
      const { rates, source } = this.tariff(call.provider, call.model, timeMs);
      call.costUsd = rates && costOf(call, rates);
      call.costSource = call.costUsd === undefined ? undefined : source;
    }
  }

  /** Splits a call's cost. Unset unless the parts add up to it: it may have been reported, or priced at other rates. */
  costByKind(call: Priceable & Usage, timeMs: number): ByTokenKind | undefined {
    const rates = call.model === undefined ? undefined : this.tariff(call.provider, call.model, () => timeMs).rates;
    if (!rates || !call.costUsd) return undefined;
    const atTier = Object.entries(rates).map(([name, rate]) => [name, rateAt(rate, call.inputTokens ?? 0)]);
    const cost = (part: Priceable): number => costOf(part, Object.fromEntries(atTier)) ?? 0;
    const { input, cacheRead, cacheWrite, output, reasoning } = tokensByKind(call);
    const parts = {
      input: cost({ inputTokens: input }),
      cacheRead: cost({ cacheReadTokens: cacheRead }),
      cacheWrite: cost({ cacheWriteTokens: cacheWrite, cacheWriteHourTokens: call.cacheWriteHourTokens }),
      output: cost({ outputTokens: output }),
      reasoning: cost({ outputTokens: reasoning }),
    };
    const total = Object.values(parts).reduce((sum, part) => sum + part);
    return Math.abs(total / call.costUsd - 1) < 1e-4 ? parts : undefined;
  }

  private tariff(provider: string | undefined, model: string, timeMs: () => number): Tariff {
    let byProvider = this.tariffs.get(model);
    if (!byProvider || byProvider.size >= MOST_MODELS) {
      if (this.tariffs.size >= MOST_MODELS) this.tariffs.clear();
      this.tariffs.set(model, (byProvider = new Map()));
    }
    let tariff = byProvider.get(provider);
    if (!tariff || (tariff.period !== undefined && tariff.period !== Math.floor(timeMs() / PERIOD_MS))) {
      byProvider.set(provider, (tariff = this.lookUp(provider, model, Math.floor(timeMs() / PERIOD_MS))));
    }
    return tariff;
  }

  private lookUp(provider: string | undefined, model: string, period: number): Tariff {
    const own = this.custom.find(
      ({ matches, price }) =>
        matches.test(model) && (price.provider === undefined || isProvider(provider, price.provider)),
    )?.price;
    if (own) {
      const rates = {
        input_mtok: own.input,
        output_mtok: own.output,
        cache_read_mtok: own.cache_read,
        cache_write_mtok: own.cache_write,
      };
      return { source: 'custom', rates };
    }
    // A second into the period, because the registry's own periods start and end on the half hour.
    const listing = findListing(provider, model, new Date(period * PERIOD_MS + 1000));
    return { source: 'registry', rates: listing?.rates, period: listing?.varies ? period : undefined };
  }
}

/** Runtimes add the API to a provider's name, as in `openai.chat`. */
function isProvider(sent: string | undefined, named: string): boolean {
  return `${sent}.`.toLowerCase().startsWith(`${named.toLowerCase()}.`);
}

function costOf(call: Priceable, rates: ModelPrice): number | undefined {
  const {
    inputTokens: input = 0,
    outputTokens: output = 0,
    cacheReadTokens: read = 0,
    cacheWriteTokens: written = 0,
  } = call;
  // A model that is billed by the hour or by the page has no price for tokens. One with no rates at all is free.
  if (rates.input_mtok === undefined && rates.output_mtok === undefined && Object.keys(rates).length > 0)
    return undefined;
  const hourLong = Math.min(call.cacheWriteHourTokens ?? 0, written);
  const inputRate = rateAt(rates.input_mtok, input) ?? 0;
  const writeRate = rateAt(rates.cache_write_mtok, input) ?? inputRate;
  const millionths =
    Math.max(0, input - read - written) * inputRate +
    read * (rateAt(rates.cache_read_mtok, input) ?? inputRate) +
    (written - hourLong) * writeRate +
    hourLong * (rateAt(rates.cache_write_1h_mtok, input) ?? writeRate) +
    output * (rateAt(rates.output_mtok, input) ?? 0);
  return millionths / 1e6 + (rateAt(rates.requests_kcount, input) ?? 0) / 1000;
}

/** The size of the whole input picks the tier, and the tier's rate applies to every token. */
function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? rate.base;
}
