import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '../../storage/database.js';
import { Engine } from '../../storage/engine/engine.js';
import { countOf, freePort, LOOPBACK, scratchFolder, startServer, stopServer, until, type Target } from './target.js';

/** Its documentation advises 5,000 or more. This cost it less CPU than 5,000 or 100,000, on each corpus tried. */
const BATCH_SPANS = 20_000;

export interface CollectorOptions {
  binary: string;
  /** Acknowledge only what is synced to disk, as Spanwake does. */
  diskQueue?: boolean;
}

/**
 * The OpenTelemetry Collector with its ClickHouse exporter, writing over the native protocol to the engine that
 * Spanwake uses.
 */
export async function startOtelCollector({
  binary,
  diskQueue,
}: CollectorOptions): Promise<Target & { database: Database }> {
  const folder = scratchFolder();
  const owner = { username: 'otel', password: 'otel' };
  const engine = new Engine({
    directory: folder,
    host: LOOPBACK,
    httpPort: 0,
    nativePort: 0,
    owner,
    readers: [],
    readable: [],
  });
  await engine.start();
  const [httpPort, grpcPort] = [await freePort(), await freePort()];
  const queue = diskQueue
    ? {
        storage: 'file_storage',
        queue_size: 100_000,
        batch: { min_size: BATCH_SPANS, sizer: 'items', flush_timeout: '1s' },
      }
    : { queue_size: 4, num_consumers: 2 };
  const config = {
    receivers: {
      otlp: {
        protocols: {
          http: { endpoint: `${LOOPBACK}:${httpPort}`, max_request_body_size: 2 ** 26 },
          grpc: { endpoint: `${LOOPBACK}:${grpcPort}`, max_recv_msg_size_mib: 64 },
        },
      },
    },
    processors: { batch: { send_batch_size: BATCH_SPANS, timeout: '1s' } },
    extensions: diskQueue ? { file_storage: { directory: folder, fsync: true } } : {},
    exporters: {
      clickhouse: {
        endpoint: `tcp://${LOOPBACK}:${engine.settings.nativePort}`,
        ...owner,
        database: 'otel',
        async_insert: false,
        timeout: '120s',
        sending_queue: { block_on_overflow: true, ...queue },
      },
    },
    service: {
      telemetry: { metrics: { level: 'none' }, logs: { level: 'warn' } },
      extensions: diskQueue ? ['file_storage'] : [],
      // A batch processor would acknowledge before the disk queue has the data.
      pipelines: { traces: { receivers: ['otlp'], processors: diskQueue ? [] : ['batch'], exporters: ['clickhouse'] } },
    },
  };
  const configFile = join(folder, 'collector.yaml');
  writeFileSync(configFile, JSON.stringify(config));
  const child = await startServer(binary, ['--config', configFile], httpPort);
  const database = new Database({ url: engine.url, ...owner, database: 'otel' });
  const storedSpans = (): Promise<number> => countOf(database, 'otel_traces');
  return {
    http: `http://${LOOPBACK}:${httpPort}`,
    grpc: `http://${LOOPBACK}:${grpcPort}`,
    collectorPid: child.pid,
    enginePid: engine.pid,
    database,
    settle: (spans) => until(async () => (await storedSpans()) >= spans, 250),
    storedSpans,
    async stop() {
      await stopServer(child);
      await database.close();
      await engine.stop();
      rmSync(folder, { recursive: true });
    },
  };
}
