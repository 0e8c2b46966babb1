import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Command } from 'commander';
import type { DashboardInfo } from '../model/dashboard.js';
import { spansIn, takeRequests, type Request } from './corpora/corpus.js';
import { Random } from './corpora/random.js';
import { runBatches } from './corpora/runs.js';
import { Sender } from './load.js';
import { logRequests, metricRequests, oneRun, oneSpanRequests } from './paths/signals.js';
import { SOURCES } from './paths/sources.js';
import { medianMs, printTable, quantile, timeMs } from './report.js';
import { CLI, getJson, getText, startSpanwake, type SpanwakeTarget } from './targets/spanwake.js';
import { scratchFolder } from './targets/target.js';

/** Milliseconds by path. It shows progress, as a whole run takes minutes. */
class Times extends Map<string, number> {
  override set(path: string, ms: number): this {
    console.error(`${path}: ${Math.round(ms)} ms`);
    return super.set(path, ms);
  }
}

const DAY_MS = 86_400_000;
const SENDERS_OF_ONE_SPAN = 32;

export default async function run(args: string[]): Promise<void> {
  const { scale } = new Command('npm run bench -- paths')
    .description('Every other path, in milliseconds, on a small input and on one ten times as large.')
    .option('--scale <FACTOR>', 'more or less data', '1')
    .parse(args, { from: 'user' })
    .opts<{ scale: string }>();
  const [small, large] = [await timeAll(Number(scale)), await timeAll(Number(scale) * 10)];
  printTable(
    [...small].map(([path, ms]) => {
      const later = large.get(path) as number;
      return { Path: path, 'Small, ms': ms, 'Ten times, ms': later, Growth: later / ms };
    }),
  );
}

async function timeAll(size: number): Promise<Times> {
  const times = new Times();
  let target = await startSpanwake();
  try {
    const runs = await timeIngest(target, size, times);
    await timeImports(target, size, times);
    await timeReads(target, runs, times);
    times.set('tail: delay of a span, one a second', await tailDelayMs(target, 5, 1000));
    times.set('tail: delay of a span, with no pause', await tailDelayMs(target, 21, 0));
    await target.pause();
    times.set('serve: start on that data', await timeMs(async () => (target = await startSpanwake(target.folder))));
  } finally {
    await target.stop();
  }
  return times;
}

async function timeIngest(target: SpanwakeTarget, size: number, times: Times): Promise<string[]> {
  const random = new Random(size);
  const startMs = Date.now() - DAY_MS / 2;
  const send = async (name: string, signal: string, requests: Request[], senders?: number): Promise<void> => {
    const sender = new Sender(target, 'protobuf', signal);
    times.set(name, await timeMs(() => sender.sendAll(requests, senders).then(() => target.settle(spansIn(requests)))));
    sender.close();
  };
  const batches = runBatches(random, { withText: true, startMs, gapMs: DAY_MS / 4 / (2000 * size) });
  await send('ingest: 20,000 spans with text', 'traces', takeRequests(batches, 20_000 * size));
  await send('ingest: 100,000 metric points', 'metrics', metricRequests(random, 100_000 * size, startMs));
  await send('ingest: 50,000 log records', 'logs', logRequests(random, 50_000 * size, startMs));
  await send(
    'ingest: 5,000 one-span requests',
    'traces',
    oneSpanRequests(random, 5000 * size, startMs),
    SENDERS_OF_ONE_SPAN,
  );
  const long = [0, 1].map(() => oneRun(random, 10_000 * size, startMs - 7 * DAY_MS));
  for (const { requests } of long) await send('ingest: one run of 10,000 spans', 'traces', requests);
  return long.map(({ traceId }) => traceId);
}

async function timeImports(target: SpanwakeTarget, size: number, times: Times): Promise<void> {
  for (const [name, write] of Object.entries(SOURCES)) {
    const folder = scratchFolder();
    write(folder, 300 * size);
    times.set(
      `import: 300 runs of ${name}`,
      await timeMs(() => command(target, 'import', folder).then(() => target.settle(0))),
    );
    rmSync(folder, { recursive: true });
  }
}

async function timeReads(target: SpanwakeTarget, [long, other]: string[], times: Times): Promise<void> {
  const [{ usual, session, span }] = await target.database.rows<Record<string, string>>(
    "SELECT run_id AS usual, session_id AS session, span_id AS span FROM model_calls WHERE service = 'support' AND run_start_time > now() - INTERVAL 1 DAY LIMIT 1",
  );
  const fill = (text: string): string =>
    text.replace(
      /RUN|LONG|OTHER|SESSION|SPAN/g,
      (word) => ({ RUN: usual, LONG: long, OTHER: other, SESSION: session })[word] ?? span,
    );
  const ofRun = ['', '/log', '/why', '/prompts', '/export'].flatMap((part) => [`runs/RUN${part}`, `runs/LONG${part}`]);
  const lists = [
    'runs',
    'runs?text=buffer',
    'totals',
    'filters',
    'sessions',
    'sessions/SESSION',
    'audit',
    'drift/calibration',
  ];
  for (const route of [...lists, ...ofRun, 'runs/RUN/steps/SPAN', 'steps/SPAN', 'diff?a=LONG&b=OTHER', 'status'])
    times.set(`GET /api/${route}`, await medianMs(() => getText(target, `/api/${fill(route)}`), 3));

  for (const { id, panels } of await getJson<DashboardInfo[]>(target, '/api/dashboards')) {
    const spent = [];
    for (const panel of panels)
      spent.push(await medianMs(() => getJson(target, `/api/dashboards/${id}/panels/${panel.id}`), 3));
    times.set(`panels: ${id}, the slowest`, Math.max(...spent));
  }

  const commands = [
    'status',
    'status --sessions',
    'logs RUN',
    'trace RUN',
    'trace LONG',
    'why RUN',
    'debug --run-id RUN',
  ];
  for (const line of [
    ...commands,
    'diff RUN RUN',
    'export RUN',
    'audit',
    'config',
    'flush',
    'sql SELECT(1)',
    '--version',
  ])
    times.set(`spanwake ${line}`, await medianMs(() => command(target, ...fill(line).split(' ')), 3));
}

async function tailDelayMs(target: SpanwakeTarget, spans: number, pauseMs: number): Promise<number> {
  const events = ((await fetch(`${target.http}/api/tail`)).body as ReadableStream<Uint8Array>)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  const sender = new Sender(target, 'protobuf');
  const delays = [];
  for (const { body } of oneSpanRequests(new Random(spans), spans, Date.now())) {
    await sleep(pauseMs);
    const arrives = async (): Promise<void> => {
      await sender.send(body);
      while (!(await events.read()).value?.includes('"spanId"'));
    };
    delays.push(await timeMs(arrives));
  }
  await events.cancel();
  sender.close();
  return quantile(delays, 0.5);
}

function command({ http }: SpanwakeTarget, ...args: string[]): Promise<unknown> {
  return promisify(execFile)(process.execPath, [CLI, ...args], {
    env: { ...process.env, SPANWAKE_URL: http },
    maxBuffer: 2 ** 30,
  });
}
