import type { Logger } from 'pino';
import { messageOf } from '../../model/errors.js';
import { fetchModel } from '../../processors/drift/model-files.js';
import type { Settings } from '../config/settings.js';
import type { TaskInput, Tasks } from './messages.js';
import { ModelUnavailable, ScorerPool } from './scorer-pool.js';

/** The collector's model. While it cannot be had, each use tries again. */
export class DriftModel {
  /** Why it is not ready, while it is not. */
  problem?: string;
  private readonly settings: Settings;
  private readonly log: Logger;
  private readonly stopping = new AbortController();
  private pool?: Promise<ScorerPool>;

  constructor(settings: Settings, log: Logger) {
    this.settings = settings;
    this.log = log;
  }

  /** Finds or downloads the files. No process starts until there is something to score. */
  fetch(): Promise<ScorerPool> {
    const { driftModel, driftWorkers } = this.settings;
    return (this.pool ??= fetchModel(driftModel, this.noteProgress.bind(this), this.stopping.signal).then(
      (files) => {
        this.problem = undefined;
        return new ScorerPool({ files, size: driftWorkers });
      },
      (error: unknown) => {
        this.pool = undefined;
        throw this.noteProblem(new ModelUnavailable(messageOf(error)));
      },
    ));
  }

  async run<Name extends keyof Tasks>(name: Name, input: TaskInput<Name>): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const pool = await this.fetch();
    this.stopping.signal.throwIfAborted();
    try {
      const result = await pool.run(name, input);
      this.problem = undefined;
      return result;
    } catch (error) {
      if (!(error instanceof ModelUnavailable)) throw error;
      // The files are looked for afresh, since the user may delete them to have them downloaded again.
      this.pool = undefined;
      pool.close();
      throw this.noteProblem(error);
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.pool?.then(
      (pool) => pool.close(),
      () => {},
    );
  }

  private noteProblem(error: Error): Error {
    if (this.problem !== error.message && !this.stopping.signal.aborted)
      this.log.warn({ reason: error.message }, 'no drift model; runs wait as pending');
    this.problem = error.message;
    return error;
  }

  private noteProgress(file: string, percent: number): void {
    this.problem = `The model is being downloaded: ${percent}% of ${file}.`;
    this.log.info({ percent }, 'downloading the drift model');
  }
}
