import { Option, type Command } from 'commander';
import { UserError } from '../../model/errors.js';
import type { ImportOptions } from '../../receiver/import/job.js';
import { Client, clientCommand, printJson, type ClientOptions } from '../client.js';
import { progressBar } from '../terminal/progress-bar.js';
import { harmless } from '../terminal/text.js';
import { reportText } from '../views/import-report.js';

type Options = ClientOptions & Partial<ImportOptions> & { startTime?: string };

const HELP = `
It recognises a SwarmKit workspace, lloyal traces, Swarmlord exports, AgentSwarms rows and OTLP JSON, gzipped or not.
Importing twice changes nothing.

Examples:
  spanwake import ./my-workspace --follow
  spanwake import traces/*.jsonl.gz
  swarmlord tail SESSION --since 0 --raw | spanwake import - --follow`;

export function register(program: Command): void {
  const command = clientCommand(program, 'import <PATH...>', 'import runs from files and folders; - is standard input');
  const add = (flags: string, help: string, variable: string): Command =>
    command.addOption(new Option(flags, help).env(`SPANWAKE_${variable}`));
  command.option('-f, --follow', 'keep up with a growing source, until Ctrl-C');
  command.option('--send-text', "send a SwarmKit workspace's prompts and answers to a collector on another machine");
  add('--service <NAME>', 'the service to file the runs under (not for OTLP files)', 'SERVICE');
  add('--environment <NAME>', 'their environment (not for OTLP files)', 'ENVIRONMENT');
  add('--start-time <TIME>', 'when a source without clock times began, such as 2026-09-30T06:12:32Z', 'START_TIME');
  add('--session <ID>', 'the session of a Swarmlord stream whose lines name none', 'SESSION');
  command.addHelpText('after', HELP).action(importPaths);
}

async function importPaths(paths: string[], options: Options): Promise<void> {
  const { Importer } = await import('../../receiver/import/importer.js');
  const { isoTime } = await import('../../receiver/import/values.js');
  const startMs = isoTime.safeParse(options.startTime).data;
  if (options.startTime !== undefined && startMs === undefined) {
    throw new UserError(`--start-time must be like 2026-09-30T06:12:32Z, not "${options.startTime}".`);
  }
  const client = new Client(options);
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopping.abort());
  if (options.follow) {
    // Else a wrong address would go unnoticed until the source first grows.
    (await client.send('/healthz')).resume();
    console.error('Following. Press Ctrl-C to stop.');
  }
  const bar = process.stderr.isTTY ? await progressBar() : undefined;
  const importer = new Importer(client, { ...options, startMs, stop: stopping.signal, progress: bar?.update });
  try {
    await importer.import(paths);
  } finally {
    bar?.stop();
    const { reports } = importer;
    for (const { skipped } of reports) skipped.sort((a, b) => Number(a.at) - Number(b.at) || 0);
    if (options.json) printJson(reports);
    else for (const report of reports) console.log(harmless(reportText(report)));
    if (reports.some((report) => report.failed)) process.exitCode = 1;
  }
  if (stopping.signal.aborted && !options.follow) throw new UserError('Stopped early. Import again for the rest.');
}
