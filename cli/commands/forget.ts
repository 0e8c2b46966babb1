import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { SUBJECT_KINDS, type Erasure, type ErasureRecord, type ForgetRequest } from '../../model/erasure.js';
import { UserError } from '../../model/errors.js';
import { formatNumber, formatTime, plural } from '../../model/format.js';
import { adminClient, adminCommand } from '../admin.js';
import { printJson, type Client, type ClientOptions } from '../client.js';
import { table } from '../terminal/table.js';
import { oneLine } from '../terminal/text.js';
import { wrap } from '../terminal/width.js';

type Options = ClientOptions & Partial<Record<ForgetRequest['kind'], string>> & { yes?: boolean; history?: boolean };

export function register(program: Command): void {
  adminCommand(program, 'forget', 'erase a run, a session, a user or a tenant, after showing what will go')
    .option('--run <RUN>', 'a run id, a trace id or a unique prefix')
    .option('--session <ID>', "a session's id")
    .option('--user <ID>', "an end user's id")
    .option('--tenant <NAME>', 'the tenant to look in; by itself, the whole tenant')
    .option('--yes', 'erase without asking')
    .option('--history', 'list the erasures made so far')
    .action(forget);
}

async function forget(options: Options, command: Command): Promise<void> {
  if (options.history) return history(await adminClient(command), options);
  const request = requestOf(options);
  const client = await adminClient(command);
  const plan = await client.post<Erasure>('/api/admin/forget', request);
  if (!options.json) console.log(describe(plan));
  if (!options.yes) {
    if (options.json) printJson(plan);
    if (options.json || !process.stdin.isTTY) throw new UserError('Nothing was erased. Add --yes to erase this.');
    if (!(await confirmed())) throw new UserError('Nothing was erased.');
  }
  // By the ids that were shown: a prefix could have come to mean something else.
  const { kind, id, tenant } = plan;
  const done = await client.post<Erasure>('/api/admin/forget', { kind, id, tenant, erase: true });
  if (options.json) return printJson(done);
  const disk = done.offDisk ? 'It is gone from the spool and the disk.' : 'ClickHouse has yet to delete the old files.';
  console.log(`\n${wrap(`Erased ${amounts(done)}. ${disk} Backups keep their copy.`)}`);
  if (kind === 'tenant') console.log("The tenant's keys still work: end them with `spanwake keys revoke`.");
}

function requestOf(options: Options): ForgetRequest {
  const [kind, second] = SUBJECT_KINDS.filter((name) => options[name] !== undefined);
  if (!kind || (second && second !== 'tenant'))
    throw new UserError('Give one of --run, --session, --user and --tenant.');
  return { kind, id: options[kind] as string, tenant: options.tenant };
}

function amounts({ runs, records, points }: Pick<Erasure, 'runs' | 'records' | 'points'>): string {
  return `${plural(runs, 'run')}, ${plural(records, 'record')} and ${plural(points, 'metric point')}`;
}

function describe(plan: Erasure): string {
  const { kind, id, tenant, sample, runs, bystanders } = plan;
  const where = kind === 'tenant' ? '' : ` in the tenant "${oneLine(tenant)}"`;
  const lines = [
    wrap(`Forgetting the ${kind} "${oneLine(id)}"${where} erases ${amounts(plan)}.`),
    ...sample.map(({ runId, name, startMs }) => `  ${formatTime(startMs)}  ${oneLine(runId)}  ${oneLine(name)}`),
  ];
  if (runs > sample.length) lines.push(`  and ${runs - sample.length} more`);
  if (bystanders.length > 0)
    lines.push(`These other runs share a trace with it, and go too: ${oneLine(bystanders.join(', '))}`);
  return lines.join('\n');
}

async function confirmed(): Promise<boolean> {
  const terminal = createInterface(process.stdin, process.stdout);
  const answer = await terminal.question('\nErase this? It cannot be undone. [y/N] ').catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function history(client: Client, options: Options): Promise<void> {
  const erasures = await client.get<(ErasureRecord & { time: string })[]>('/api/admin/erasures');
  if (options.json) return printJson(erasures);
  if (erasures.length === 0) return console.log('Nothing has been erased.');
  console.log(
    table(
      [
        { title: 'TIME', cell: ({ time }) => formatTime(Date.parse(time)) },
        { title: 'BY', cell: ({ by }) => by },
        { title: 'TENANT', cell: ({ tenant }) => tenant },
        { title: 'KIND', cell: ({ kind }) => kind },
        { title: 'SHA-256 OF ID', cell: ({ idSha256 }) => idSha256.slice(0, 16) },
        { title: 'RUNS', right: true, cell: ({ runs }) => formatNumber(runs) },
        { title: 'RECORDS', right: true, cell: ({ records }) => formatNumber(records) },
        { title: 'POINTS', right: true, spare: 1, cell: ({ points }) => formatNumber(points) },
      ],
      erasures,
    ),
  );
}
