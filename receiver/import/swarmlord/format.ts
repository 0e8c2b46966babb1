import { isObject } from '../../../model/json.js';
import type { Format, Job, Reader } from '../job.js';
import { spanIdOf } from '../span.js';
import { TraceWriter } from '../trace-writer.js';
import { runTrace, startOf } from './run.js';
import { Session, type Exchange } from './session.js';
import { entry as entryShape, type Entry } from './shapes.js';

const EVENT_TYPE = /^((tool|step|text|reasoning|message)-[a-z]+|message)$/;

const PART_TYPES = new Set<string | undefined>(
  'text reasoning tool step-start step-finish retry file subtask snapshot patch agent compaction'.split(' '),
);

export const swarmlord: Format = {
  name: 'Swarmlord session',
  recognises: ({ type, info, parts, sessionId, sessionID, status }) =>
    (isObject(info) && Array.isArray(parts)) ||
    (typeof type === 'string' && EVENT_TYPE.test(type)) ||
    (type === 'status' && status !== undefined && (sessionId ?? sessionID) !== undefined),
  open: (job, writtenMs) => new SwarmlordReader(job, writtenMs),
};

class SwarmlordReader implements Reader {
  private readonly job: Job;
  private readonly writtenMs: () => number;
  private readonly writer: TraceWriter;
  private readonly sessions = new Map<string, Session>();
  private readonly starts = new Map<Exchange, number>();
  private sessionId?: string;

  constructor(job: Job, writtenMs: () => number) {
    this.job = job;
    this.writtenMs = writtenMs;
    this.writer = new TraceWriter(job);
  }

  read(value: Record<string, unknown>, line: number): void {
    const entry = entryShape.parse(value);
    const message = isObject(entry.message) ? entry.message : {};
    const named =
      entry.sessionId ?? entry.info?.sessionId ?? entry.part?.sessionId ?? message.sessionID ?? message.sessionId;
    // With no name at all, the first line tells this session from others.
    const id =
      typeof named === 'string' ? named : (this.sessionId ?? this.job.options.session ?? `session-${spanIdOf(value)}`);
    this.sessionId = id;
    if (!this.sessions.has(id)) this.sessions.set(id, new Session());
    if (this.sessions.get(id)!.read(entry, line)) this.job.report.take(entry.type ? 'event' : 'message');
    else this.job.report.skip(line, unknown(entry));
    for (const { type } of entry.parts ?? (entry.part?.type ? [entry.part] : [])) {
      if (!PART_TYPES.has(type)) this.job.report.skip(line, `a part of unknown type ${quoted(type)} was left out`);
    }
  }

  async flush(ended: boolean): Promise<void> {
    for (const [id, session] of this.sessions) {
      for (const exchange of session.exchanges) {
        const isLast = exchange === session.exchanges.at(-1);
        // The last two are looked at again: an exchange stops running when the next begins, or the source ends.
        if (!session.changed.has(exchange) && !session.exchanges.slice(-2).includes(exchange)) continue;
        await this.writer.write(runTrace(id, exchange, this.startOf(exchange), isLast && !ended), exchange.line);
      }
      session.changed.clear();
    }
  }

  private startOf(exchange: Exchange): number {
    const { options, report } = this.job;
    const stated = startOf(exchange) ?? options.startMs;
    if (stated !== undefined) return stated;
    report.note(
      'Some runs have no times, and are dated when the source was last written. To date them, pass --start-time.',
    );
    if (!this.starts.has(exchange)) this.starts.set(exchange, this.writtenMs());
    return this.starts.get(exchange)!;
  }
}

function quoted(type = ''): string {
  return JSON.stringify(type.slice(0, 60));
}

function unknown({ type }: Entry): string {
  return type ? `unknown Swarmlord event type ${quoted(type)}` : 'not a Swarmlord message or event';
}
