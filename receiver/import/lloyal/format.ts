import { basename } from 'node:path';
import type { Format, Job, Reader } from '../job.js';
import { spanIdOf } from '../span.js';
import { TraceWriter } from '../trace-writer.js';
import { parseTime, unquoted } from '../values.js';
import { envelope, isAnswer, isExchange, KNOWN_FAMILY, knownEvent, type LloyalEvent } from './event.js';
import { runTrace, type RunEvents } from './run.js';

const FILE_NAME = /trace-(\d{4}-\d\d-\d\d)T(\d\d)-(\d\d)-(\d\d)-(\d{3})Z(?:-[0-9a-f]{8})?/;
/** After an answer, anything else is the tidying up of the run that gave it. */
const BEGINS_WORK = /^(scope:open|pool:open|prompt:format|agent:(spawn|turn)|\w+:start|source:research)$/;

export const lloyal: Format = {
  name: 'lloyal trace',
  recognises: ({ type, traceId, ts }) =>
    typeof type === 'string' && typeof traceId === 'number' && typeof ts === 'number',
  open: (job, writtenMs) => new LloyalReader(job, writtenMs),
};

/** Cuts a session's file into runs, each ending at a committed answer. */
class LloyalReader implements Reader {
  private readonly job: Job;
  private readonly writtenMs: () => number;
  private readonly writer: TraceWriter;
  private session = '';
  /** The wall-clock time at which `ts` was 0. Runs are held until it is known. */
  private epochMs?: number;
  private lastTs = 0;
  private runs: (RunEvents & { line: number; answered: boolean })[] = [];
  private changed = false;

  constructor(job: Job, writtenMs: () => number) {
    this.job = job;
    this.writtenMs = writtenMs;
    this.writer = new TraceWriter(job);
  }

  async read(value: Record<string, unknown>, line: number): Promise<void> {
    const isTick = value.type === 'pool:tick';
    const schema = KNOWN_FAMILY.test(String(value.type)) && !isTick ? knownEvent : envelope;
    const event = schema.parse(value) as LloyalEvent;
    if (!this.session) this.begin(event);
    this.lastTs = Math.max(this.lastTs, event.ts);
    this.job.report.take('event');
    if (event.type === 'prompt:format' && event.messages && !Array.isArray(unquoted(event.messages))) {
      this.job.report.skip(line, 'its messages are not a JSON list, and were left out');
    }

    let run = this.runs.at(-1);
    if (!run || (run.answered && (BEGINS_WORK.test(event.type) || isExchange(event)))) {
      if (this.epochMs !== undefined) await this.send(false, 0);
      run = { events: [], ticks: new Map(), line, answered: false };
      this.runs.push(run);
    }
    run.answered ||= isAnswer(event);
    this.changed ||= !isTick;
    if (isTick) run.ticks.set(event.parentTraceId, (run.ticks.get(event.parentTraceId) ?? 0) + 1);
    else run.events.push(event);
  }

  async flush(ended: boolean): Promise<void> {
    if (this.session && this.epochMs === undefined) {
      this.epochMs = this.writtenMs() - this.lastTs;
      this.job.report.note(
        'Its name has no time, so it is taken to end when it was last written. To say when it began, pass --start-time.',
      );
    }
    if (this.changed || ended) await this.send(!ended, 1);
  }

  /** The file has no id and no clock. Its name and its first event stand in for them. */
  private begin(first: LloyalEvent): void {
    const [name, date, hours, minutes, seconds, ms] = FILE_NAME.exec(basename(this.job.report.path)) ?? [];
    this.session = name ?? `trace-${spanIdOf(first.type, first.traceId, first.ts, first.name)}`;
    const startMs = this.job.options.startMs ?? parseTime(`${date}T${hours}:${minutes}:${seconds}.${ms}Z`);
    if (startMs > 0) this.epochMs = startMs - first.ts;
  }

  private async send(growing: boolean, kept: number): Promise<void> {
    for (const run of this.runs) {
      if (run.events.length > 0) await this.writer.write(runTrace(run, this.session, this.epochMs!, growing), run.line);
    }
    this.runs = this.runs.slice(this.runs.length - kept);
    this.changed = false;
  }
}
