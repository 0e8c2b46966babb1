import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { batchesOf, CORPUS_SPANS, spansIn, takeRequests, type CorpusName, type Request } from './corpora/corpus.js';
import { Sender } from './load.js';
import { printTable, quantile, timeMs } from './report.js';
import { startOtelCollector } from './targets/otel-collector.js';
import { startSpanwake } from './targets/spanwake.js';
import type { Target } from './targets/target.js';

interface Options {
  collector: string;
  corpus: CorpusName[];
  scale: string;
}

interface Load {
  warmUp: Request[];
  timed: Request[];
}

export default async function run(args: string[]): Promise<void> {
  const options = new Command('npm run bench -- latency')
    .description('The time to an acknowledgement at half of the top load, beside the Collector with its disk queue.')
    .requiredOption('--collector <PATH>', "the OpenTelemetry Collector's binary", process.env.OTELCOL)
    .option('--corpus <NAME...>', 'lean or prose', ['lean', 'prose'])
    .option('--scale <FACTOR>', 'more or fewer spans', '1')
    .parse(args, { from: 'user' })
    .opts<Options>();
  const backends = {
    Spanwake: () => startSpanwake(),
    'OTel Collector': () => startOtelCollector({ binary: options.collector, diskQueue: true }),
  };

  const rows = [];
  for (const corpus of options.corpus) {
    const batches = batchesOf(corpus, 2);
    const spans = CORPUS_SPANS[corpus] * Number(options.scale);
    const load = { warmUp: takeRequests(batches, spans / 4), timed: takeRequests(batches, spans) };
    const tops: number[] = [];
    for (const start of Object.values(backends)) tops.push(await warmed(await start(), load, topLoad));
    for (const [index, [backend, start]] of Object.entries(backends).entries()) {
      // Each at half of its own top, and the faster one at the other's rate too.
      for (const rate of new Set([tops[index] / 2, Math.min(...tops) / 2])) {
        const waits = await warmed(await start(), load, (sender) => waitsAt(rate, sender, load.timed));
        const [p50, p99] = [quantile(waits, 0.5), quantile(waits, 0.99)];
        rows.push({
          Corpus: corpus,
          Backend: backend,
          'Top load': tops[index],
          Load: rate,
          Requests: waits.length,
          'p50 ms': p50,
          'p99 ms': p99,
        });
      }
    }
  }
  console.log('\nLoads are in spans a second, in requests of 512 over HTTP with protobuf.');
  printTable(rows);
}

async function warmed<T>(
  target: Target,
  load: Load,
  work: (sender: Sender, target: Target, load: Load) => Promise<T>,
): Promise<T> {
  const sender = new Sender(target, 'protobuf');
  try {
    await sender.sendAll(load.warmUp);
    await target.settle(spansIn(load.warmUp));
    return await work(sender, target, load);
  } finally {
    sender.close();
    await target.stop();
  }
}

/** What it can keep up: the clock runs until everything is stored. */
async function topLoad(sender: Sender, target: Target, { warmUp, timed }: Load): Promise<number> {
  const ms = await timeMs(() => sender.sendAll(timed).then(() => target.settle(spansIn(warmUp) + spansIn(timed))));
  return (spansIn(timed) / ms) * 1000;
}

/** Each wait counts from when the request was due, so a stall delays no later request out of the count. */
async function waitsAt(spansPerSecond: number, sender: Sender, requests: Request[]): Promise<number[]> {
  const waits: Promise<number>[] = [];
  let due = performance.now();
  for (const { body, spans } of requests) {
    const own = (due += (spans / spansPerSecond) * 1000);
    while (performance.now() < own) await sleep(own - performance.now());
    waits.push(sender.send(body).then(() => performance.now() - own));
  }
  return Promise.all(waits);
}
