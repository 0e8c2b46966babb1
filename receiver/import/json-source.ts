import { isUtf8 } from 'node:buffer';
import { ZodError } from 'zod';
import { Refusal } from '../../model/errors.js';
import { isObject } from '../../model/json.js';
import { agentSwarms } from './agentswarms/format.js';
import { contents, PAUSE, writtenMs } from './input.js';
import type { Format, Job, Reader } from './job.js';
import { JsonSplitter, type Piece } from './json-splitter.js';
import { lloyal } from './lloyal/format.js';
import { resourceLists } from './otlp-request.js';
import { CollectorError } from './sender.js';
import { swarmlord } from './swarmlord/format.js';
import { problemOf } from './values.js';

const FORMATS: Format[] = [lloyal, agentSwarms, swarmlord];
const OTLP = 'OTLP JSON';
const UNKNOWN = `not ${OTLP}, a lloyal event, a Swarmlord message or event, or an AgentSwarms row`;

/** Imports a file or a pipe of JSON. Its first object that a format recognises decides the format. */
export class JsonSource {
  private readonly job: Job;
  private reader?: Reader;

  constructor(job: Job) {
    this.job = job;
  }

  async import(): Promise<void> {
    const { options, report } = this.job;
    const splitter = new JsonSplitter();
    let failure: unknown;
    try {
      for await (const chunk of contents(report.path, options)) {
        if (chunk === PAUSE) await this.flush(false);
        else for (const piece of splitter.push(chunk)) await this.read(piece);
      }
    } catch (error) {
      if (error instanceof CollectorError) throw error;
      // What came before a broken part, such as the end of a gzip file, is still worth having.
      failure = error;
    }
    if (!options.stop.aborted) for (const piece of splitter.end()) await this.read(piece);
    await this.flush(true);
    if (failure) throw failure;
    if (!report.format && report.skippedCount === 0 && !options.follow) report.note('It is empty.');
  }

  private async flush(ended: boolean): Promise<void> {
    await this.reader?.flush?.(ended);
    if (this.job.options.follow) await this.job.outbox.flush();
  }

  private async read(piece: Piece): Promise<void> {
    const { report } = this.job;
    if ('problem' in piece) return report.skip(piece.line, piece.problem);
    const { bytes, line } = piece;
    if (!isUtf8(bytes)) report.note('Some bytes are not UTF-8, and were replaced with U+FFFD.');
    let value: Record<string, unknown>;
    try {
      if (!this.reader && (await this.readOtlp(bytes, line))) return;
      value = JSON.parse(bytes.toString());
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof SyntaxError)) throw error;
      return report.skip(line, `not valid JSON: ${error.message.replace(/^The body is not valid JSON: /, '')}`);
    }
    for (const item of unwrapped(value)) await this.readValue(item, line);
  }

  private async readOtlp(bytes: Buffer, line: number): Promise<boolean> {
    const { outbox, report } = this.job;
    const lists = resourceLists(bytes);
    for (const list of lists) {
      report.format = OTLP;
      if (list.records > 0) await outbox.add({ ...list, report, at: line });
      else if (list.items.includes('{')) report.skip(line, 'its resources hold no spans, log records or metric points');
    }
    return lists.length > 0;
  }

  private async readValue(value: Record<string, unknown>, line: number): Promise<void> {
    const { report } = this.job;
    if (!this.reader) {
      const format = report.format === OTLP ? undefined : formatOf(value);
      if (!format) return report.skip(line, report.format === OTLP ? 'not an OTLP request' : UNKNOWN);
      report.format = format.name;
      this.reader = format.open(this.job, () => writtenMs(report.path));
    }
    try {
      await this.reader.read(value, line);
    } catch (error) {
      if (!(error instanceof ZodError)) throw error;
      report.skip(line, problemOf(error));
    }
  }
}

function formatOf(value: unknown): Format | undefined {
  return isObject(value) ? FORMATS.find((format) => format.recognises(value)) : undefined;
}

/** Exports often wrap their lists, as in `{"swarm_runs": […]}` or `{"messages": […]}`. */
function unwrapped(value: Record<string, unknown>): Record<string, unknown>[] {
  if (formatOf(value)) return [value];
  const lists = Object.values(value).filter((list) => Array.isArray(list) && list.some(formatOf));
  return lists.length > 0 ? lists.flat().filter(isObject) : [value];
}
