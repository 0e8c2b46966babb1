import { Command } from 'commander';
import type { PanelData } from '../model/dashboard.js';
import type { Database } from '../storage/database.js';
import { takeRequests } from './corpora/corpus.js';
import { Random } from './corpora/random.js';
import { runBatches } from './corpora/runs.js';
import { Sender } from './load.js';
import { QUESTIONS } from './queries/questions.js';
import { medianMs, printTable, quantile, timeMs } from './report.js';
import { startOtelCollector } from './targets/otel-collector.js';
import { getJson, startSpanwake, type SpanwakeTarget } from './targets/spanwake.js';
import { countOf, peakMebibytes, until } from './targets/target.js';

const WEEK_MS = 7 * 86_400_000;
const START_MS = Date.UTC(2026, 9, 5);
const SPANS_IN_RUN = 10;
const SPANS_AT_ONCE = 100_000;
const RUNS_OPENED = 21;

export default async function run(args: string[]): Promise<void> {
  const options = new Command('npm run bench -- queries')
    .description("Dashboard panels over a week of lean spans, beside SQL on the Collector's table; and opening a run.")
    .option('--collector <PATH>', "the OpenTelemetry Collector's binary", process.env.OTELCOL)
    .option('--spans <NUMBER>', 'how many', '10000000')
    .option('--keep', "leave both data folders, and print Spanwake's")
    .parse(args, { from: 'user' })
    .opts<{ collector?: string; spans: string; keep?: boolean }>();
  const total = Number(options.spans);
  const spanwake = await startSpanwake();
  const peer = options.collector ? await startOtelCollector({ binary: options.collector }) : undefined;
  const targets = peer ? [spanwake, peer] : [spanwake];
  const senders = targets.map((target) => new Sender(target, 'protobuf'));
  const batches = runBatches(new Random(3), {
    withText: false,
    startMs: START_MS,
    gapMs: (WEEK_MS * SPANS_IN_RUN) / total,
  });

  try {
    const growth = [];
    let [sent, ingestMs] = [0, 0];
    for (const size of [total / 100, total / 10, total]) {
      while (sent < size) {
        const requests = takeRequests(batches, Math.min(SPANS_AT_ONCE, size - sent));
        for (const { spans } of requests) sent += spans;
        ingestMs += await timeMs(() => senders[0].sendAll(requests).then(() => spanwake.settle(sent)));
        await senders[1]?.sendAll(requests);
      }
      await peer?.settle(sent);
      for (const { database } of targets) await mergesEnded(database);
      if ((await spanwake.storedSpans()) !== sent) throw new Error(`Not all of ${sent} spans are stored.`);
      growth.push({
        Spans: sent,
        'Ingest, s': ingestMs / 1000,
        'Peak MiB': peakMebibytes(spanwake.collectorPid),
        'Open a run, ms': await openingMs(spanwake),
        'List runs, ms': await medianMs(() => getJson(spanwake, '/api/runs')),
      });
    }
    printTable(growth);
    await comparePanels(spanwake, peer?.database);
  } finally {
    for (const sender of senders) sender.close();
    if (options.keep) console.log(spanwake.folder);
    await Promise.all([options.keep ? spanwake.pause() : spanwake.stop(), peer?.stop()]);
  }
}

/** Parts are left as ClickHouse's own merges leave them, as they are on a live system. */
function mergesEnded(database: Database): Promise<void> {
  return until(async () => (await countOf(database, 'system.merges')) === 0, 1000);
}

/** A different run each time, from anywhere in the data. */
async function openingMs(spanwake: SpanwakeTarget): Promise<number> {
  const query = `SELECT run_id AS id FROM run_totals ORDER BY run_id LIMIT ${RUNS_OPENED + 1}`;
  const ids = (await spanwake.database.rows<{ id: string }>(query)).map(({ id }) => id);
  return medianMs(() => getJson(spanwake, `/api/runs/${ids.pop()}`), RUNS_OPENED);
}

async function comparePanels(spanwake: SpanwakeTarget, peer?: Database): Promise<void> {
  const range = { from: START_MS, to: START_MS + WEEK_MS * 1.1 };
  const rows = [];
  for (const { panel, sql, check } of QUESTIONS) {
    const path = `/api/dashboards/${panel.replace('/', '/panels/')}?from=${range.from}&to=${range.to}`;
    const ours = await getJson<PanelData>(spanwake, path);
    const ms = await medianMs(() => getJson(spanwake, path));
    const ask = peer && (() => peer.rows<Record<string, number>>(sql, { ...range, step: ours.stepMs / 1000 }));
    const column = ours.columns.findIndex(({ name }) => name === check);
    const sum = ours.rows.reduce((total, row) => total + Number(row[column]), 0);
    const theirSum = (await ask?.())?.reduce((total, row) => total + Number(row[check]), 0) ?? sum;
    // The one side files a call under its run's start, and the other under its own.
    if (!(Math.abs(theirSum - sum) <= sum * 0.01))
      throw new Error(`${panel}: ${check} is ${sum}, and ${theirSum} there.`);
    const peerMs = ask && (await medianMs(ask));
    rows.push({ Panel: panel, 'Spanwake, ms': ms, "Collector's table, ms": peerMs, Ratio: peerMs && peerMs / ms });
  }
  printTable(rows);
  const ratios = rows.flatMap(({ Ratio }) => Ratio ?? []);
  const median = (quantile(ratios, 0.499) + quantile(ratios, 0.5)) / 2;
  if (peer) console.log(`Median ratio ${median.toFixed(1)}, least ${Math.min(...ratios).toFixed(2)}`);
}
