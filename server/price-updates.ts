import { existsSync, readFileSync, statSync } from 'node:fs';
import { REMOTE_DATA_JSON_URL, type Provider } from '@pydantic/genai-prices';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { PriceRegistry } from '../model/api.js';
import { messageOf } from '../model/errors.js';
import { DAY_MS, HOUR_MS } from '../model/time.js';
import { Prices } from '../processors/price/prices.js';
import { BUNDLED_REGISTRY } from '../processors/price/registry.js';
import type { Settings } from './config/settings.js';
import type { DataFolder } from './data-folder.js';

const FILE = 'prices.json';
const CHECK_MS = HOUR_MS;
const registrySchema = z
  .array(z.looseObject({ id: z.string(), models: z.array(z.looseObject({ id: z.string() })) }))
  .min(1);

/** Keeps the price registry fresh, when the user has asked for that. Nothing is fetched otherwise. */
export class PriceUpdates {
  readonly registry: PriceRegistry;
  private readonly folder: DataFolder;
  private readonly url: string;
  private readonly log: Logger;
  private timer?: NodeJS.Timeout;

  constructor(settings: Settings, folder: DataFolder, log: Logger) {
    this.registry = {
      date: BUNDLED_REGISTRY.date,
      source: 'bundled',
      updates: settings.updatePrices,
      customPrices: settings.prices.length,
    };
    this.folder = folder;
    this.url = settings.pricesUrl ?? REMOTE_DATA_JSON_URL;
    this.log = log;
  }

  /** Calls `apply` at once with what was fetched before, and later with each update. */
  start(apply: (providers: Provider[]) => void): void {
    if (!this.registry.updates) return;
    const path = this.folder.file(FILE);
    const use = (json: string, fetched: Date): void => {
      const providers = registrySchema.parse(JSON.parse(json)) as unknown as Provider[];
      // The library checks the data as it takes it, so bad data fails here and not in a worker.
      new Prices().update(providers);
      apply(providers);
      Object.assign(this.registry, { date: fetched.toISOString().slice(0, 10), source: 'fetched' });
    };
    const refresh = async (): Promise<void> => {
      if (existsSync(path) && Date.now() - statSync(path).mtimeMs < DAY_MS) return;
      const response = await fetch(this.url, { signal: AbortSignal.timeout(60_000) });
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      const json = await response.text();
      use(json, new Date());
      this.folder.write(FILE, json);
    };
    const warn = (error: unknown): void =>
      this.log.warn({ reason: messageOf(error).slice(0, 300) }, 'prices were not updated');

    try {
      if (existsSync(path)) use(readFileSync(path, 'utf8'), statSync(path).mtime);
    } catch (error) {
      warn(error);
    }
    refresh().catch(warn);
    this.timer = setInterval(() => refresh().catch(warn), CHECK_MS);
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
