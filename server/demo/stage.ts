import { nativeAttributes, type NativeFields } from '../../model/native-attributes.js';
import { HOUR_MS } from '../../model/time.js';
import { keyValues, nanoseconds, type Attributes, type Deployment } from './otlp.js';
import { Random } from './random.js';

export interface SampleSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  startMs: number;
  endMs: number;
  attributes: Attributes;
  error?: string;
}

export type Scene = (stage: Stage) => void;

const RELEASE_MS = 36 * HOUR_MS;
/** On every span, so that a run has its names before its root arrives. */
const INHERITED = ['gen_ai.workflow.name', 'gen_ai.agent.name', 'gen_ai.conversation.id'];

/** Records the spans of one scene: a run, or a session of several. Time moves only as the scene spends it. */
export class Stage {
  readonly random: Random;
  readonly spans: SampleSpan[] = [];
  readonly deployment: Deployment;
  /** Counts up every day and a half. Agents reword their prompts from one release to the next. */
  readonly release: number;
  nowMs: number;
  private readonly open: SampleSpan[] = [];

  constructor(seed: string, startMs: number, service: string) {
    this.random = new Random(seed);
    this.nowMs = startMs;
    this.release = Math.floor(startMs / RELEASE_MS);
    const environment = this.random.chance(0.8) ? 'production' : 'staging';
    this.deployment = { service, environment, version: `2.${this.release % 100}.0` };
  }

  /** Lets about this long pass. */
  spend(usualMs: number): void {
    this.nowMs += this.random.near(usualMs);
  }

  /** A span around `work`, under the span that is open. With none open, it starts a trace. */
  span<T>(name: string, attributes: Attributes, work: (span: SampleSpan) => T): T {
    const parent = this.open.at(-1);
    const traceId = parent?.traceId ?? this.random.hex(32);
    const spanId = this.random.hex(16);
    const span = { traceId, spanId, parentSpanId: parent?.spanId, name, startMs: this.nowMs, endMs: 0, attributes };
    for (const key of INHERITED) attributes[key] ??= parent?.attributes[key];
    this.spans.push(span);
    this.open.push(span);
    this.spend(3);
    const result = work(span);
    this.open.pop();
    span.endMs = this.nowMs;
    this.spend(3);
    return result;
  }

  /** A span with nothing inside it. */
  step(name: string, fields: NativeFields, usualMs: number, attributes: Attributes = {}): void {
    this.span(name, { ...attributes, ...nativeAttributes(fields) }, () => this.spend(usualMs));
  }

  /** Adds to the span that is open. */
  note(fields: NativeFields, error?: string): void {
    const span = this.open[this.open.length - 1];
    Object.assign(span.attributes, nativeAttributes(fields));
    span.error ??= error;
  }

  /** Starts each job at the same moment, and goes on when the last has ended. */
  together(jobs: (() => void)[]): void {
    const startMs = this.nowMs;
    const ends = jobs.map((job) => {
      this.nowMs = startMs;
      job();
      return this.nowMs;
    });
    this.nowMs = Math.max(...ends);
  }
}

export function toOtlpSpan({ startMs, endMs, attributes, error, ...named }: SampleSpan): object {
  return {
    ...named,
    kind: 1,
    startTimeUnixNano: nanoseconds(startMs),
    endTimeUnixNano: nanoseconds(endMs),
    attributes: keyValues(attributes),
    status: error === undefined ? {} : { code: 2, message: error },
  };
}
