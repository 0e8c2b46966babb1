import type { Command } from 'commander';
import type { ConfigReport } from '../../model/api/config.js';
import { loadConfiguration } from '../../server/config/load.js';
import { reportConfiguration } from '../../server/config/report.js';
import { SETTING_NAMES } from '../../server/config/settings.js';
import { adminCommand, findAdminClient } from '../admin.js';
import { printJson, type ClientOptions } from '../client.js';
import { bold, dim, plain } from '../terminal/style.js';
import { table } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';

const HELP = `
It asks the collector at --url, else the one that is running on the data folder. If there is none, or with --local or
any other option of serve, it shows what serve would use if it were started here with these options.`;

export function register(program: Command): void {
  adminCommand(program, 'config', 'show each setting, its value and where it came from', SETTING_NAMES)
    .option('--local', 'ask no collector')
    .addHelpText('after', HELP)
    .action(config);
}

async function config(options: ClientOptions & Record<string, unknown>, command: Command): Promise<void> {
  const local = options.local || SETTING_NAMES.some((name) => name !== 'data' && options[name] !== undefined);
  const client = local ? undefined : await findAdminClient(command);
  const report = client
    ? await client.get<ConfigReport>('/api/admin/config')
    : reportConfiguration(loadConfiguration(options));
  if (options.json) return printJson({ collector: client?.url.origin, ...report });

  const whose = client
    ? `The collector at ${client.url.origin} runs with these.`
    : `${local ? '' : 'No collector is running on the data folder. '}\`spanwake serve\` would use these.`;
  console.log(`${wrap(dim(oneLine(`${whose}${report.file ? ` The file is ${report.file}.` : ''}`)))}\n`);
  console.log(
    table<ConfigReport['settings'][number]>(
      [
        { title: 'SETTING', cell: ({ name, source }) => ({ text: name, paint: source === 'default' ? plain : bold }) },
        { title: 'FROM', cell: ({ source }) => ({ text: source, paint: source === 'default' ? dim : bold }) },
        {
          title: 'VALUE',
          least: 20,
          cell: ({ value }) =>
            value === null
              ? { text: 'not set', paint: dim }
              : typeof value === 'string'
                ? value
                : JSON.stringify(value),
        },
      ],
      report.settings,
    ),
  );
}
