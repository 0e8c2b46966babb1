import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { CollectorStatus } from '../model/api.js';
import { mebibytes } from '../model/limits.js';
import type { ProcessorOptions } from '../processors/options.js';
import { RunAnalyser } from '../processors/run-analyser.js';
import type { Reader } from '../query/reader.js';
import { safeReason } from '../storage/failures.js';
import { claimPort, hostAndPort } from '../storage/ports.js';
import { lowerV8Threads } from '../storage/priority.js';
import { SetAside } from '../storage/spool/set-aside.js';
import { Spool } from '../storage/spool/spool.js';
import { Access } from './access/access.js';
import { createApp } from './api/app.js';
import { Arrivals } from './ingest/arrivals.js';
import type { Configuration } from './config/load.js';
import type { Settings } from './config/settings.js';
import { Counters } from './counters.js';
import { DataFolder } from './data-folder.js';
import { DriftLoop } from './drift/drift-loop.js';
import { problemsOf } from './health.js';
import { Ingest } from './ingest/ingest.js';
import { listen, type Listeners } from './listeners.js';
import { openStorage, type Storage } from './open-storage.js';
import { Pipeline } from './pipeline/pipeline.js';
import { PriceUpdates } from './price-updates.js';
import { primeRuntime } from './prime-runtime.js';
import { Retainer } from './retention/retainer.js';
import { privacyOptions, retentionPolicy } from './retention/settings.js';
import { startSelfMetrics } from './self-metrics.js';
import { StorageWatch } from './storage-watch.js';
import { VERSION } from './version.js';

/** With the engine's own stop, these stay near the 30 s that Kubernetes gives a pod. */
const DRAIN_MS = 18_000;
const LAST_QUERIES_MS = 2000;

/** The running collector: the one place that wires the parts together. */
export class Collector {
  readonly configuration: Configuration;
  readonly settings: Settings;
  readonly log: Logger;
  readonly folder: DataFolder;
  readonly storage: Storage;
  readonly access: Access;
  readonly retainer: Retainer;
  readonly id: number;
  readonly counters = new Counters();
  readonly arrivals = new Arrivals();
  readonly spool: Spool;
  readonly ingest: Ingest;
  readonly pipeline: Pipeline;
  readonly watch: StorageWatch;
  readonly drift: DriftLoop;
  analyser: RunAnalyser;
  private readonly priceUpdates: PriceUpdates;
  private options: ProcessorOptions;
  private listeners?: Listeners;
  private selfMetrics?: NodeJS.Timeout;

  static async start(configuration: Configuration, log: Logger): Promise<Collector> {
    const { settings } = configuration;
    const folder = new DataFolder(settings.data);
    let collector: Collector | undefined;
    try {
      // Before the engine starts, so that a port in use fails at once.
      await claimPort(settings.host, settings.httpPort, '--http-port');
      await claimPort(settings.host, settings.grpcPort, '--grpc-port');
      collector = new Collector(configuration, log, folder, await openStorage(settings, folder));
      await collector.open();
      return collector;
    } catch (error) {
      await (collector ? collector.close() : folder.close());
      throw error;
    }
  }

  private constructor(configuration: Configuration, log: Logger, folder: DataFolder, storage: Storage) {
    const { settings } = configuration;
    const { arrivals, counters } = this;
    const options: ProcessorOptions = {
      ...privacyOptions(settings),
      attributes: settings.attributes,
      prices: settings.prices,
    };
    const retention = retentionPolicy(settings);
    const setAsideFolder = folder.file('set-aside');
    const spool = new Spool(folder.file('spool'), mebibytes(settings.maxSpoolMib), new SetAside(setAsideFolder));
    this.configuration = configuration;
    this.settings = settings;
    this.log = log;
    this.folder = folder;
    this.storage = storage;
    this.access = new Access(settings, folder, storage, log);
    this.retainer = new Retainer(retention, storage.database.connection, log);
    this.id = folder.collectorId();
    this.options = options;
    this.spool = spool;
    this.analyser = new RunAnalyser(options);
    this.priceUpdates = new PriceUpdates(settings, folder, log);
    const mostRequestBytes = Math.floor(mebibytes(settings.maxRequestMib));
    this.ingest = new Ingest({
      collector: this.id,
      mostRequestBytes,
      threads: settings.ingestThreads,
      options,
      retention,
      access: this.access,
      spool,
      arrivals,
      counters,
      log,
    });
    this.pipeline = new Pipeline(
      spool,
      { collector: this.id, connection: storage.database.connection, options, retention, setAsideFolder },
      log,
    );
    this.watch = new StorageWatch(storage, log, (fault) => this.pipeline.noteHealth('connection', fault));
    this.drift = new DriftLoop({ collector: this.id, settings, options, database: storage.database, folder, log });
    this.pipeline.on('analysed', ({ scorable }) => scorable > 0 && this.drift.wake());
    this.pipeline.on('stored', (segmentIds) => segmentIds.forEach((id) => arrivals.stored(id)));
    this.pipeline.on('analysed', ({ runs }) => (counters.analysedRuns += runs));
  }

  /** The read side, for a caller who may see one tenant, or all. */
  reader(tenant?: string): Reader {
    const { database, reader } = this.storage;
    const readOnly = tenant === undefined ? (reader ?? database) : this.access.logins.client(tenant);
    return { database, readOnly, analyser: this.analyser, tenant };
  }

  /** Resolves once all that was acknowledged is stored, analysed and scored. */
  async flush(): Promise<void> {
    await this.pipeline.flush();
    await this.retainer.settled();
    await this.drift.flush();
  }

  status(): CollectorStatus {
    const { settings, counters, spool, pipeline, storage } = this;
    const engine = storage.engine?.settings;
    return {
      version: VERSION,
      addresses: {
        http: this.listeners?.http ?? '',
        grpc: this.listeners?.grpc ?? '',
        sql: storage.database.connection.url,
        native: engine && hostAndPort(engine.host, engine.nativePort),
      },
      database: settings.database,
      demo: settings.demo,
      accepted: counters.accepted,
      rejected: counters.rejected,
      refused: counters.refused,
      spoolBytes: spool.bytes,
      setAsideBytes: spool.setAside.bytes,
      lagMs: pipeline.lagMs,
      problems: [...problemsOf(this), ...this.drift.problems()],
      prices: this.priceUpdates.registry,
      drift: this.drift.status(),
    };
  }

  /** Stops listening, stores what it has acknowledged if it can, and leaves no process behind. */
  async stop(): Promise<void> {
    clearInterval(this.selfMetrics);
    await this.listeners?.close();
    this.listeners = undefined;
    await this.pipeline
      .flush(DRAIN_MS)
      .catch((error: unknown) => this.log.warn({ reason: safeReason(error) }, 'stopping with records in the spool'));
    await this.close();
  }

  private async open(): Promise<void> {
    this.watch.start();
    await this.access.start();
    this.priceUpdates.start((registry) => this.reconfigure({ ...this.options, registry }));
    for (const segment of await this.spool.recover(this.settings.spoolDirectIo)) {
      this.arrivals.end(0, segment.id);
      this.pipeline.add(segment);
    }
    this.retainer.start(() => this.pipeline.flush());
    lowerV8Threads();
    primeRuntime();
    this.listeners = await listen(this.settings, this.ingest, createApp(this));
    this.drift.start(this.settings.publicUrl ?? this.listeners.http);
    this.access.announce(this.listeners.http);
    this.selfMetrics = startSelfMetrics(this);
  }

  private reconfigure(options: ProcessorOptions): void {
    this.options = options;
    this.analyser = new RunAnalyser(options);
    this.ingest.reconfigure(options);
    this.pipeline.reconfigure(options);
  }

  private async close(): Promise<void> {
    this.priceUpdates.stop();
    await this.ingest.close();
    await Promise.all([this.pipeline.stop(), this.watch.stop()]);
    const loops = Promise.all([this.drift.stop(), this.access.stop(), this.retainer.stop()]);
    await Promise.race([loops, sleep(LAST_QUERIES_MS, undefined, { ref: false })]);
    await this.storage.close();
    this.folder.close();
  }
}
