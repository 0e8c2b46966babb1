import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { DriftStatus } from '../../model/drift.js';
import { Refusal } from '../../model/errors.js';
import type { ProcessorOptions } from '../../processors/options.js';
import type { Database } from '../../storage/database.js';
import { safeReason } from '../../storage/failures.js';
import type { Settings } from '../config/settings.js';
import type { DataFolder } from '../data-folder.js';
import { newBreaches } from './breaches.js';
import { DriftModel } from './drift-model.js';
import { judge, type JudgedRun } from './judged-run.js';
import { pendingRuns, type QueuedRun, storageTimeMs } from './queue.js';
import { storeScores } from './score-store.js';
import { ModelUnavailable } from './scorer-pool.js';
import { Webhook } from './webhook.js';

export interface DriftParts {
  collector: number;
  settings: Settings;
  options: ProcessorOptions;
  database: Database;
  folder: DataFolder;
  log: Logger;
}

const RUNS_IN_BATCH = 32;
const SPANS_IN_BATCH = 2000;
const GATHER_MS = 250;
const RETRY_MS = 10_000;
const IDLE_MS = 60_000;
/** An analysis is stamped when its insert begins, and may show this much later. */
const INSERT_DELAY_MS = 150_000;
const ATTEMPTS = 3;

/** Scores the runs that are pending, behind the pipeline and never in its way. */
export class DriftLoop {
  readonly model: DriftModel;
  private readonly parts: DriftParts;
  private readonly stopping = new AbortController();
  private wakeUp = new AbortController();
  private webhook?: Webhook;
  private portal = '';
  /** Rounds take turns, so that no two score one run. */
  private lastRound: Promise<unknown> = Promise.resolve();
  private sinceMs = 0;
  private backlog = { pending: 0, waitingSince: 0 };
  private scoredRuns = 0;
  private fault?: string;
  /** By run id. Such a run stays pending, goes alone, and comes last. */
  private readonly failing = new Map<string, { attempts: number; reason: string }>();

  constructor(parts: DriftParts) {
    this.parts = parts;
    this.model = new DriftModel(parts.settings, parts.log);
  }

  start(portal: string): void {
    const { settings, folder, log } = this.parts;
    if (!settings.drift) return;
    this.portal = portal;
    if (settings.driftWebhook)
      this.webhook = new Webhook(settings.driftWebhook, settings.driftWebhookSecret, folder, log);
    void this.keepScoring();
  }

  wake(): void {
    this.wakeUp.abort();
  }

  /** Resolves once every run that was analysed before the call is scored. */
  async flush(): Promise<void> {
    if (!this.parts.settings.drift) return;
    try {
      const urgentMs = await storageTimeMs(this.parts.database);
      this.failing.clear();
      while (await this.round(urgentMs));
    } catch (error) {
      throw new Refusal(
        'unavailable',
        `All is stored and analysed, but runs wait for their drift score. ${safeReason(error)}`,
      );
    }
  }

  /** Scores these runs again, and takes no action on them. */
  async rescore(runs: QueuedRun[]): Promise<void> {
    for (let rest = runs; rest.length > 0;) {
      const batch = firstBatch(rest);
      await this.inTurn(async () =>
        storeScores(this.parts.database, await this.judge(batch), this.parts.settings.driftModel),
      );
      rest = rest.filter((run) => !batch.includes(run));
    }
  }

  /** Waits for the round under way, then drops the undelivered events of these runs, or of the whole tenant. */
  forget(tenant: string, runIds?: Set<string>): Promise<void> {
    return this.inTurn(async () =>
      this.webhook?.discard((event) => event.tenant === tenant && (runIds?.has(event.runId) ?? true)),
    );
  }

  status(): DriftStatus {
    const { drift: enabled, driftModel: model } = this.parts.settings;
    const { pending, waitingSince } = this.backlog;
    return { enabled, model, pending, lagMs: pending > 0 ? Date.now() - waitingSince : 0, scored: this.scoredRuns };
  }

  problems(): string[] {
    const scoring = this.model.problem ?? this.fault;
    return [scoring && `Drift is not being scored. ${scoring}`, this.webhook?.problem].filter(
      (text) => text !== undefined,
    );
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    this.webhook?.stop();
    await this.model.stop();
    await this.lastRound;
  }

  private async keepScoring(): Promise<void> {
    const { signal } = this.stopping;
    const pause = (ms: number, until: AbortSignal): Promise<void> =>
      sleep(ms, undefined, { signal: until }).catch(() => {});
    this.model.fetch().catch(() => {});
    while (!signal.aborted) {
      this.wakeUp = new AbortController();
      try {
        if (await this.round()) continue;
        await pause(IDLE_MS, this.wakeUp.signal);
        await pause(GATHER_MS, signal);
      } catch {
        await pause(RETRY_MS, signal);
      }
    }
  }

  /** Scores one batch, and says whether there was one. */
  private round(urgentMs = 0): Promise<boolean> {
    return this.inTurn(async () => {
      try {
        const due = await this.nextRuns(urgentMs);
        const size = Math.ceil(due.length / this.parts.settings.driftWorkers);
        const shares = Array.from({ length: due.length && Math.ceil(due.length / size) }, (_, i) =>
          due.slice(i * size, (i + 1) * size),
        );
        const outcomes = await Promise.allSettled(shares.map((share) => this.scoreBatch(firstBatch(share))));
        for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
        this.fault = undefined;
        return due.length > 0;
      } catch (error) {
        const fault = safeReason(error);
        const isNews = this.fault !== fault && !(error instanceof ModelUnavailable) && !this.stopping.signal.aborted;
        if (isNews) this.parts.log.warn({ reason: fault }, 'drift scoring failed; runs wait as pending');
        this.fault = fault;
        throw error;
      }
    });
  }

  private async nextRuns(urgentMs: number): Promise<QueuedRun[]> {
    const { database, collector, settings } = this.parts;
    const nowMs = await storageTimeMs(database);
    const hopeless = [...this.failing].filter(([, { attempts }]) => attempts >= ATTEMPTS).map(([runId]) => runId);
    const limit = RUNS_IN_BATCH * settings.driftWorkers;
    const runs = await pendingRuns(database, { sinceMs: this.sinceMs, urgentMs, failing: hopeless, collector, limit });
    const { waiting = 0, oldestMs = nowMs } = runs.at(0) ?? {};
    this.sinceMs = Math.min(oldestMs, nowMs - INSERT_DELAY_MS);
    this.backlog = { pending: waiting, waitingSince: Date.now() - (nowMs - oldestMs) };

    const due = runs.filter((run) => (urgentMs ? run.analysedMs <= urgentMs : !run.foreign));
    const hopeful = due.filter(({ runId }) => !hopeless.includes(runId));
    if (hopeful.length === 0 && due.length > 0) {
      const failure = new Error(`Run ${due[0].runId} could not be scored: ${this.failing.get(due[0].runId)?.reason}.`);
      this.failing.clear();
      throw failure;
    }
    const suspect = hopeful.find(({ runId }) => this.failing.has(runId));
    return suspect ? [suspect] : hopeful;
  }

  private async scoreBatch(batch: QueuedRun[]): Promise<void> {
    const { database, settings, log } = this.parts;
    const judged = await this.judge(batch).catch((error: unknown) => {
      if (error instanceof ModelUnavailable || this.stopping.signal.aborted) throw error;
      for (const { runId } of batch)
        this.failing.set(runId, { attempts: (this.failing.get(runId)?.attempts ?? 0) + 1, reason: safeReason(error) });
      return [];
    });
    const events = await newBreaches(database, batch[0].tenant, judged, this.portal);
    for (const event of events) this.webhook?.keep(event);
    await storeScores(database, judged, settings.driftModel);
    for (const event of events) {
      const { runId, agent, score, threshold, url } = event;
      log.warn({ runId, agent, score, threshold, url }, 'an agent drifted from its goal');
      this.webhook?.send(event);
    }
    for (const { run } of judged) this.failing.delete(run.runId);
    this.scoredRuns += judged.length;
  }

  private async judge(batch: QueuedRun[]): Promise<JudgedRun[]> {
    const { database, options, settings } = this.parts;
    const request = { connection: database.connection, options, tenant: batch[0].tenant, runs: batch };
    return (await this.model.run('scoreRuns', request)).map((parts, i) => judge(batch[i], parts, settings));
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.lastRound.then(work);
    this.lastRound = result.catch(() => {});
    return result;
  }
}

/** The first run, and those after it of the same tenant that fit in memory with it. */
function firstBatch(runs: QueuedRun[]): QueuedRun[] {
  let spans = 0;
  return runs
    .filter(({ tenant }) => tenant === runs[0].tenant)
    .slice(0, RUNS_IN_BATCH)
    .filter((run, i) => (spans += run.spans) <= SPANS_IN_BATCH || i === 0);
}
