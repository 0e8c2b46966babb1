import type { Command } from 'commander';
import type { CollectorStatus } from '../../model/api.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';

export function register(program: Command): void {
  clientCommand(program, 'prices', 'show how old the price registry is').action(async (options: ClientOptions) => {
    const { prices } = await new Client(options).get<CollectorStatus>('/api/status');
    if (options.json) return printJson(prices);
    console.log(`Price registry  ${prices.date} (${prices.source})
Daily updates   ${prices.updates ? 'on' : 'off; turn them on with `serve --update-prices`'}
Your prices     ${prices.customPrices}`);
  });
}
