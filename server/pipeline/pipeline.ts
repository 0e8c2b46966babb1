import { EventEmitter, once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { Logger } from 'pino';
import { Refusal } from '../../model/errors.js';
import type { ProcessorOptions } from '../../processors/options.js';
import { safeReason } from '../../storage/failures.js';
import type { Segment } from '../../storage/spool/segment.js';
import type { Spool } from '../../storage/spool/spool.js';
import { restartDelayMs } from '../restart-delay.js';
import type { FromWorker, Stage, ToWorker, WorkerSetup } from './messages.js';

const WORKER = createRequire(import.meta.url).resolve('#dist/server/pipeline/worker.js');
/** Long enough for an engine to restart. */
const FLUSH_PATIENCE_MS = 5000;
const FLUSH_CHECK_MS = 500;
/** A segment that ends the worker this often, with no other to blame, is set aside. */
const MOST_CRASHES_ALONE = 3;

interface Events {
  /** These segments' records can be queried. */
  stored: [segmentIds: number[]];
  analysed: [{ runs: number; scorable: number }];
  /** Anything that a flush may be waiting for. */
  change: [];
}

interface Held extends Segment {
  sealedAt: number;
  crashes: number;
  /** It could not be moved aside. Its file stays, for the next start to try. */
  stranded?: boolean;
}

/** The collector's handle on the worker that drains the spool. It starts another when one dies. */
export class Pipeline extends EventEmitter<Events> {
  restarts = 0;
  /** Workers in a row that ended before they were ready. */
  failedStarts = 0;
  private readonly faults = new Map<Stage | 'connection', string>();
  private readonly spool: Spool;
  private readonly setup: WorkerSetup;
  private readonly log: Logger;
  /** Segments that are not done yet, oldest first. */
  private readonly held = new Map<number, Held>();
  private unsent: Held[] = [];
  /** The segments up to this one were held at a crash, so each goes to the worker alone. */
  private suspectsThrough = 0;
  private lastSegmentId = 0;
  private hurryThrough = 0;
  private worker?: Worker;
  private restart?: NodeJS.Timeout;
  /** The worker's messages and its end are handled in order, and some touch files. */
  private handled: Promise<void> = Promise.resolve();
  private stopped = false;

  constructor(spool: Spool, setup: WorkerSetup, log: Logger) {
    super();
    this.setMaxListeners(0);
    this.spool = spool;
    this.setup = setup;
    this.log = log;
    this.startWorker();
    spool.on('sealed', (segment) => this.add(segment));
  }

  add(segment: Segment): void {
    const held = { ...segment, sealedAt: Date.now(), crashes: 0 };
    this.held.set(segment.id, held);
    this.unsent.push(held);
    this.lastSegmentId = segment.id;
    this.handOver();
  }

  /** How long the oldest record that is not yet stored and analysed has waited. */
  get lagMs(): number {
    return this.oldest ? Date.now() - this.oldest.sealedAt : 0;
  }

  /** Why ClickHouse is failing, while it is. */
  get fault(): string | undefined {
    return this.faults.values().next().value;
  }

  reconfigure(options: ProcessorOptions): void {
    this.setup.options = options;
    this.send({ type: 'options', options });
  }

  /** Resolves once all that was acknowledged before the call is stored and analysed, or set aside. */
  async flush(mostMs = Infinity): Promise<void> {
    const deadline = Date.now() + mostMs;
    await this.spool.seal();
    const through = (this.hurryThrough = this.lastSegmentId);
    this.send({ type: 'hurry', through });
    const checks = setInterval(() => this.emit('change'), FLUSH_CHECK_MS);
    try {
      for (let workedAt = Date.now(); (this.oldest?.id ?? Infinity) <= through; await once(this, 'change')) {
        const failure = this.failure();
        if (failure === undefined) workedAt = Date.now();
        if (this.stopped || Date.now() > Math.min(deadline, workedAt + FLUSH_PATIENCE_MS)) {
          const reason = failure ?? 'There was no time to store everything.';
          throw new Refusal('unavailable', `${reason}\nWhat was acknowledged is safe in the spool.`);
        }
      }
    } finally {
      clearInterval(checks);
    }
  }

  noteHealth(stage: Stage | 'connection', fault: string | undefined): void {
    const before = this.fault;
    if (fault === undefined) this.faults.delete(stage);
    else this.faults.set(stage, fault);
    if (before === undefined && fault !== undefined)
      this.log.warn({ stage, fault }, 'ClickHouse is failing; records wait in the spool');
    if (before !== undefined && this.fault === undefined) this.log.info('ClickHouse works again');
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.restart);
    await this.worker?.terminate();
    await this.handled;
  }

  private get oldest(): Held | undefined {
    return this.held.values().next().value;
  }

  private failure(): string | undefined {
    if (this.fault !== undefined) return `ClickHouse is failing: ${this.fault}`;
    return this.failedStarts > 0 ? "The pipeline's worker does not start." : undefined;
  }

  private startWorker(): void {
    let ready = false;
    let reason: string | undefined;
    // A batch's steps then die young, and are never copied to the old generation.
    this.worker = new Worker(WORKER, { workerData: this.setup, resourceLimits: { maxYoungGenerationSizeMb: 96 } })
      .on('message', (message: FromWorker) => {
        ready ||= message.type === 'ready';
        this.inOrder(() => this.receive(message));
      })
      .on('error', (error) => (reason = safeReason(error)))
      .on('exit', (code) => {
        this.worker = undefined;
        if (!this.stopped) this.inOrder(() => this.replaceWorker(ready, reason ?? `exit code ${code}`));
      });
    this.send({ type: 'hurry', through: this.hurryThrough });
    this.handOver();
  }

  private async replaceWorker(wasReady: boolean, reason: string): Promise<void> {
    this.log.error({ reason }, "the pipeline's worker ended; starting another");
    const { oldest } = this;
    if (!wasReady) this.failedStarts++;
    else if (oldest && oldest.id <= this.suspectsThrough && ++oldest.crashes >= MOST_CRASHES_ALONE) {
      await this.setAsideWhole(oldest.id, 'crashed');
      this.emit('stored', [oldest.id]);
      await this.release([oldest.id]);
    }
    for (const stage of ['storage', 'analysis'] as const) this.faults.delete(stage);
    this.unsent = [...this.held.values()];
    this.suspectsThrough = this.hurryThrough = this.lastSegmentId;
    this.restarts++;
    if (!this.stopped) this.restart = setTimeout(() => this.startWorker(), restartDelayMs(this.failedStarts));
  }

  private handOver(): void {
    const { worker, oldest, unsent } = this;
    if (!worker || !oldest) return;
    const alone = oldest.id <= this.suspectsThrough;
    for (const segment of unsent.splice(0, alone ? Number(unsent[0] === oldest) : unsent.length))
      this.send({ type: 'segment', segment });
  }

  private send(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  private inOrder(work: () => Promise<void>): void {
    this.handled = this.handled.then(work);
  }

  private async receive(message: FromWorker): Promise<void> {
    if (message.type === 'ready') this.failedStarts = 0;
    else if (message.type === 'stored') this.emit('stored', message.segmentIds);
    else if (message.type === 'analysed') this.emit('analysed', message);
    else if (message.type === 'done') await this.release(message.segmentIds);
    else if (message.type === 'unreadable') await this.setAsideWhole(message.segmentId, 'unreadable');
    else if (message.type === 'set-aside') this.noteSetAside(message);
    else if (message.type === 'log') this.log[message.level](message.details, message.message);
    else this.noteHealth(message.stage, message.fault);
  }

  private async release(segmentIds: number[]): Promise<void> {
    for (const id of segmentIds) {
      const segment = this.held.get(id) as Held;
      try {
        if (!segment.stranded) await this.spool.release(segment);
      } catch (error) {
        this.log.error({ reason: safeReason(error) }, 'cannot delete a spool segment');
      }
      this.held.delete(id);
    }
    this.handOver();
    this.emit('change');
  }

  private async setAsideWhole(id: number, cause: string): Promise<void> {
    const segment = this.held.get(id) as Held;
    try {
      this.noteSetAside({ cause, path: await this.spool.setAside.take(segment.path, cause) });
    } catch (error) {
      segment.stranded = (error as NodeJS.ErrnoException).code !== 'ENOENT';
      this.log.error({ cause, reason: safeReason(error) }, 'a spool segment can be neither stored nor set aside');
    }
  }

  private noteSetAside({ cause, path, frames }: { cause: string; path: string; frames?: number }): void {
    this.spool.setAside.refresh();
    this.log.error({ cause, path, requests: frames }, 'acknowledged records were set aside');
  }
}
