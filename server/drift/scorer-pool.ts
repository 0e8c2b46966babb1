import { type ChildProcess, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { UserError } from '../../model/errors.js';
import type { ModelFiles } from '../../processors/drift/model-files.js';
import type { TaskInput, TaskReply, Tasks } from './messages.js';

const SCORER = createRequire(import.meta.url).resolve('#dist/server/drift/scorer-process.js');
/** Far above what a batch needs: a process that takes this long is stuck. */
const TASK_TIMEOUT_MS = 600_000;

/** The model cannot be had or loaded, so nothing can be scored. */
export class ModelUnavailable extends UserError {}

export interface PoolOptions {
  files: ModelFiles;
  /** The most processes. Each uses one core. */
  size: number;
  cache?: boolean;
}

/** Processes that hold the model. One is started when all others are busy, and so also in place of one that died. */
export class ScorerPool {
  private readonly options: PoolOptions;
  private scorers: Scorer[] = [];

  constructor(options: PoolOptions) {
    this.options = options;
  }

  async run<Name extends keyof Tasks>(name: Name, input: TaskInput<Name>): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    this.scorers = this.scorers.filter(({ alive }) => alive).sort((a, b) => a.load - b.load);
    const [idlest] = this.scorers;
    if (!idlest || (idlest.load > 0 && this.scorers.length < this.options.size))
      this.scorers.unshift(new Scorer(this.options));
    return (await this.scorers[0].run(name, input)) as Awaited<ReturnType<Tasks[Name]>>;
  }

  close(): void {
    for (const scorer of this.scorers) scorer.end();
  }
}

class Scorer {
  alive = true;
  load = 0;
  private readonly child: ChildProcess;
  private readonly ready: Promise<unknown>;
  private readonly waiting = new Map<number, (reply: Omit<TaskReply, 'id'>) => void>();
  private lastId = 0;

  constructor({ files, cache = true }: PoolOptions) {
    this.child = fork(SCORER, {
      execArgv: ['--max-semi-space-size=4'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const died = (how: unknown): void => {
      this.alive = false;
      for (const settle of this.waiting.values()) settle({ error: `the scorer's process ended (${String(how)})` });
    };
    this.child.on('message', (reply: TaskReply) => this.waiting.get(reply.id)?.(reply));
    this.child.on('exit', (code, signal) => died(signal ?? `exit code ${code}`)).on('error', died);
    this.ready = this.send('load', { files, cache }).catch((error: Error) => {
      this.end();
      throw new ModelUnavailable(
        `Cannot load the drift model ${files.weights}: ${error.message}. Replace or delete its folder.`,
      );
    });
  }

  async run(name: keyof Tasks, input: unknown): Promise<unknown> {
    this.load++;
    try {
      await this.ready;
      return await this.send(name, input);
    } finally {
      this.load--;
    }
  }

  end(): void {
    this.alive = false;
    this.child.kill('SIGKILL');
  }

  private send(name: keyof Tasks, input: unknown): Promise<unknown> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.child.send({ id, name, input });
      const timer = setTimeout(() => this.end(), TASK_TIMEOUT_MS);
      this.waiting.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve(result);
        else reject(new Error(error));
      });
    });
  }
}
