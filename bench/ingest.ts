import { Command } from 'commander';
import {
  batchesOf,
  CORPUS_SPANS,
  spansIn,
  takeRequests,
  TRANSPORTS,
  type CorpusName,
  type Request,
  type Transport,
} from './corpora/corpus.js';
import { insertLimit } from './insert-limit.js';
import { Sender } from './load.js';
import { printTable, timeMs } from './report.js';
import { startOtelCollector } from './targets/otel-collector.js';
import { startPhoenix } from './targets/phoenix.js';
import { startSpanwake } from './targets/spanwake.js';
import { cpuSeconds, mergedBytes, peakMebibytes, type Target } from './targets/target.js';

interface Options {
  collector?: string;
  phoenix?: string;
  recordings?: string;
  corpus?: CorpusName[];
  transport: Transport[];
  scale: string;
  seed: string;
  limit?: boolean;
  json?: boolean;
}

/** Rates are in spans per CPU-second. */
interface Measurement {
  total: number;
  collector: number;
  /** For Spanwake, the thread that receives, decodes, processes and spools. */
  mainThread: number;
  engine: number;
  spansPerSecond: number;
  peakMebibytes: number;
  bytesPerSpan?: number;
  /** The engine's CPU for merging each table into one part, after the clock has stopped. */
  mergeMicroseconds?: number;
}

interface Result {
  corpus: CorpusName;
  transport: Transport;
  spans: number;
  wireBytesPerSpan: number;
  spanwake: Measurement;
  otelCollector?: Measurement;
  phoenix?: Measurement;
  limit?: number;
}

/** Sent first and not counted, so that compilers and caches are warm on every side. */
const WARM_UP_SHARE = 0.4;
/** Phoenix would take many minutes over a whole corpus. */
const PHOENIX_REQUESTS = 3;

export default async function run(args: string[]): Promise<void> {
  const options = new Command('npm run bench -- ingest')
    .description('Spans per CPU-second, from the request until every span can be queried and every run is rolled up.')
    .option(
      '--collector <PATH>',
      "the OpenTelemetry Collector's binary, with the ClickHouse exporter",
      process.env.OTELCOL,
    )
    .option('--phoenix <PATH>', 'a Python that has arize-phoenix')
    .option('--recordings <DIR>', 'a folder of OTLP/JSON traces, for the third corpus')
    .option('--corpus <NAME...>', 'lean, prose or recordings')
    .option('--transport <NAME...>', 'grpc, protobuf or json', [...TRANSPORTS])
    .option('--scale <FACTOR>', 'more or fewer spans', '1')
    .option('--seed <NUMBER>', 'other data', '1')
    .option('--limit', 'also time ClickHouse alone on ready-made rows')
    .option('--json', 'end with one line of JSON')
    .parse(args, { from: 'user' })
    .opts<Options>();

  const results: Result[] = [];
  for (const corpus of options.corpus ??
    (['lean', 'prose', ...(options.recordings ? ['recordings'] : [])] as CorpusName[])) {
    for (const json of [false, true]) {
      const transports = options.transport.filter((transport) => (transport === 'json') === json);
      if (transports.length === 0) continue;
      const batches = batchesOf(corpus, Number(options.seed), options.recordings);
      const spans = CORPUS_SPANS[corpus] * Number(options.scale);
      const load = {
        warmUp: takeRequests(batches, spans * WARM_UP_SHARE, json),
        timed: takeRequests(batches, spans, json),
      };
      for (const transport of transports) results.push(await compare(corpus, transport, load, options));
    }
  }
  report(results, options);
}

interface Load {
  warmUp: Request[];
  timed: Request[];
}

async function compare(corpus: CorpusName, transport: Transport, load: Load, options: Options): Promise<Result> {
  console.error(`${corpus} over ${transport}`);
  const { collector: binary, phoenix: python } = options;
  const spans = spansIn(load.timed);
  const few = {
    warmUp: load.warmUp.slice(0, 1),
    timed: load.timed.filter((_, index) => index % 5 === 0).slice(0, PHOENIX_REQUESTS),
  };
  return {
    corpus,
    transport,
    spans,
    wireBytesPerSpan: load.timed.reduce((sum, { body }) => sum + body.length, 0) / spans,
    spanwake: await measure(await startSpanwake(), transport, load),
    otelCollector: binary ? await measure(await startOtelCollector({ binary }), transport, load) : undefined,
    // Phoenix does not take JSON.
    phoenix: python && transport !== 'json' ? await measure(await startPhoenix(python), transport, few) : undefined,
    limit: options.limit && transport === 'protobuf' ? await insertLimit(load.timed) : undefined,
  };
}

async function measure(target: Target, transport: Transport, { warmUp, timed }: Load): Promise<Measurement> {
  const sender = new Sender(target, transport);
  const { collectorPid, enginePid, database } = target;
  const clocks = (): number[] => [cpuSeconds(collectorPid), cpuSeconds(collectorPid, true), cpuSeconds(enginePid)];
  try {
    const [spans, all] = [spansIn(timed), spansIn(warmUp) + spansIn(timed)];
    await sender.sendAll(warmUp);
    await target.settle(spansIn(warmUp));
    const before = clocks();
    const wallMs = await timeMs(() => sender.sendAll(timed).then(() => target.settle(all)));
    const [collector, mainThread, engine] = clocks().map((after, index) => after - before[index]);

    const stored = await target.storedSpans();
    if (stored !== all) throw new Error(`${all} spans were sent, and ${stored} are stored.`);
    const merging = cpuSeconds(enginePid);
    const bytes = database && transport === 'protobuf' ? await mergedBytes(database) : undefined;
    return {
      total: spans / (collector + engine),
      collector: spans / collector,
      mainThread: spans / mainThread,
      engine: spans / engine,
      spansPerSecond: spans / (wallMs / 1000),
      peakMebibytes: peakMebibytes(collectorPid),
      bytesPerSpan: bytes && bytes / all,
      mergeMicroseconds: bytes && ((cpuSeconds(enginePid) - merging) * 1e6) / all,
    };
  } finally {
    sender.close();
    await target.stop();
  }
}

function report(results: Result[], { json }: Options): void {
  console.log('\nSpans per CPU-second. "Whole" is the collector with its roll-up, and the engine, together.');
  printTable(
    results.map(({ corpus, transport, spanwake, otelCollector, phoenix }) => ({
      Corpus: corpus,
      Transport: transport,
      'Ingest thread': spanwake.mainThread,
      Collector: spanwake.collector,
      Engine: spanwake.engine,
      Whole: spanwake.total,
      'OTel: collector': otelCollector?.collector,
      'OTel: engine': otelCollector?.engine,
      'OTel: whole': otelCollector?.total,
      Ratio: otelCollector && spanwake.total / otelCollector.total,
      Phoenix: phoenix?.total,
      'Ratio to Phoenix': phoenix && spanwake.total / phoenix.total,
    })),
  );
  printTable(
    results
      .filter(({ transport }) => transport === 'protobuf')
      .map(({ corpus, wireBytesPerSpan, spanwake, otelCollector, limit }) => ({
        Corpus: corpus,
        'Wire bytes a span': wireBytesPerSpan,
        'Disk bytes': spanwake.bytesPerSpan,
        'OTel: disk bytes': otelCollector?.bytesPerSpan,
        'Merging, µs': spanwake.mergeMicroseconds,
        'OTel: merging, µs': otelCollector?.mergeMicroseconds,
        'Spans a second': spanwake.spansPerSecond,
        'OTel: spans a second': otelCollector?.spansPerSecond,
        'Peak MiB': spanwake.peakMebibytes,
        'OTel: peak MiB': otelCollector?.peakMebibytes,
        'Insert alone': limit,
        'Share of that': limit && `${Math.round((100 * spanwake.total) / limit)}%`,
      })),
  );
  if (!json) return;
  const ratios: Record<string, Record<string, number>> = {};
  for (const { corpus, transport, spanwake, otelCollector } of results) {
    if (otelCollector) (ratios[corpus] ??= {})[transport] = spanwake.total / otelCollector.total;
  }
  console.log(JSON.stringify({ ratios, results }));
}
