import { EventEmitter, once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import { Refusal } from '../../model/errors.js';
import type { ProcessorOptions } from '../../processors/options.js';
import type { Segment } from '../../storage/spool/segment.js';
import type { Spool } from '../../storage/spool/spool.js';
import type { FromWorker, Stage, ToWorker, WorkerSetup } from './messages.js';

const WORKER = createRequire(import.meta.url).resolve('#dist/server/pipeline/worker.js');
/** Long enough for an engine to restart. */
const FLUSH_PATIENCE_MS = 5000;

interface Events {
  /** These segments' records can be queried. */
  stored: [segmentIds: number[]];
  analysed: [{ runs: number; scorable: number }];
  /** Anything that a flush may be waiting for. */
  change: [];
}

/** The collector's handle on the worker that drains the spool. */
export class Pipeline extends EventEmitter<Events> {
  /** Why a stage is failing, while it is. */
  readonly faults: Partial<Record<Stage, string>> = {};
  private readonly spool: Spool;
  private readonly setup: WorkerSetup;
  private readonly log: Logger;
  /** Segments that are not done yet, oldest first. */
  private readonly held = new Map<number, Segment & { sealedAt: number }>();
  private worker: Worker;
  private lastSegmentId = 0;

  constructor(spool: Spool, setup: WorkerSetup, log: Logger) {
    super();
    this.setMaxListeners(0);
    this.spool = spool;
    this.setup = setup;
    this.log = log;
    this.worker = this.startWorker();
    spool.on('sealed', (segment) => this.add(segment));
  }

  add(segment: Segment): void {
    this.held.set(segment.id, { ...segment, sealedAt: Date.now() });
    this.lastSegmentId = segment.id;
    this.send({ type: 'segment', segment });
  }

  /** How long the oldest record that is not yet stored and analysed has waited. */
  get lagMs(): number {
    const oldest = this.held.values().next().value;
    return oldest ? Date.now() - oldest.sealedAt : 0;
  }

  reconfigure(options: ProcessorOptions): void {
    this.setup.options = options;
    this.send({ type: 'options', options });
  }

  /** Resolves once all that was acknowledged before the call is stored and analysed. */
  async flush(): Promise<void> {
    await this.spool.seal();
    const through = this.lastSegmentId;
    this.send({ type: 'hurry', through });
    let failingSince: number | undefined;
    while ((this.held.keys().next().value ?? Infinity) <= through) {
      await once(this, 'change');
      const fault = this.faults.storage ?? this.faults.analysis;
      failingSince = fault === undefined ? undefined : (failingSince ?? Date.now());
      if (failingSince !== undefined && Date.now() - failingSince > FLUSH_PATIENCE_MS) {
        throw new Refusal(
          'unavailable',
          `ClickHouse is failing: ${fault}\nWhat was acknowledged is safe in the spool.`,
        );
      }
    }
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private startWorker(): Worker {
    // A batch's steps then die young, and are never copied to the old generation.
    const worker = new Worker(WORKER, { workerData: this.setup, resourceLimits: { maxYoungGenerationSizeMb: 96 } });
    return worker.on('message', (message: FromWorker) => this.receive(message));
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (message.type === 'stored') this.emit('stored', message.segmentIds);
    else if (message.type === 'analysed') this.emit('analysed', message);
    else if (message.type === 'done') void this.release(message.segmentIds);
    else if (message.type === 'log') this.log[message.level](message.details, message.message);
    else this.noteHealth(message.stage, message.fault);
  }

  private async release(segmentIds: number[]): Promise<void> {
    for (const id of segmentIds) {
      const segment = this.held.get(id) as Segment;
      await this.spool
        .release(segment)
        .catch((err: unknown) => this.log.error({ err }, 'cannot delete a spool segment'));
      this.held.delete(id);
    }
    this.emit('change');
  }

  private noteHealth(stage: Stage, fault: string | undefined): void {
    if (fault === undefined) this.log.info({ stage }, 'ClickHouse works again');
    else if (this.faults[stage] === undefined)
      this.log.warn({ stage, fault }, 'ClickHouse is failing; records wait in the spool');
    this.faults[stage] = fault;
    this.emit('change');
  }
}
