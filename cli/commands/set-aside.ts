import { Option, type Command } from 'commander';
import type { SetAsideFile } from '../../model/api.js';
import { formatNumber, plural } from '../../model/format.js';
import { adminClient, adminCommand } from '../admin.js';
import { printJson, type ClientOptions } from '../client.js';
import { harmless } from '../terminal/text.js';

type Options = ClientOptions & { retry?: boolean; discard?: boolean };

const ROUTE = '/api/admin/set-aside';

export function register(program: Command): void {
  adminCommand(program, 'set-aside', 'list acknowledged records that could not be stored or analysed')
    .option('--retry', 'put them through the pipeline again')
    .addOption(new Option('--discard', 'delete them for good').conflicts('retry'))
    .action(setAside);
}

async function setAside({ retry, discard, json }: Options, command: Command): Promise<void> {
  const client = await adminClient(command);
  const print = (reply: object, text: string): void => (json ? printJson(reply) : console.log(text));
  if (retry) {
    const reply = await client.post<{ retried: number; left: SetAsideFile[] }>(`${ROUTE}/retry`);
    if (reply.left.length > 0) process.exitCode = 1;
    print(reply, `Retried ${plural(reply.retried, 'request')}. ${listing(reply.left)}`);
  } else if (discard) {
    const reply = await client.post<{ discarded: SetAsideFile[] }>(`${ROUTE}/discard`);
    print(reply, `Deleted ${plural(reply.discarded.length, 'file')}.`);
  } else {
    const files = await client.get<SetAsideFile[]>(ROUTE);
    print(files, listing(files));
  }
}

function listing(files: SetAsideFile[]): string {
  if (files.length === 0) return 'Nothing is set aside.';
  const lines = files.map(({ path, bytes }) => `  ${harmless(path)}  ${formatNumber(bytes)} bytes`);
  return `Set aside, each file ending in its cause:\n${lines.join('\n')}\nMend the cause and --retry, or --discard.`;
}
