// Groups of columns that a run's row, and the items of its lists, have in common.
import type { Usage } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { Flags, Labels, Lists, Optionals, SpanIds, Texts, Tuples, Wholes64, type Fields } from './native-columns.js';

export const TIME_TYPE = "DateTime64(6, 'UTC')";

export function microseconds(ms: number): number {
  return Math.max(0, Math.round(ms * 1000));
}

export function listOf(fields: Fields): Lists {
  return new Lists(new Tuples(fields));
}

export class TokenFields {
  readonly fields = {
    input_tokens: new Optionals('UInt64'),
    output_tokens: new Optionals('UInt64'),
    cache_read_tokens: new Optionals('UInt64'),
    cache_write_tokens: new Optionals('UInt64'),
    reasoning_tokens: new Optionals('UInt64'),
  };

  add(usage: Usage): void {
    const { fields } = this;
    fields.input_tokens.add(usage.inputTokens);
    fields.output_tokens.add(usage.outputTokens);
    fields.cache_read_tokens.add(usage.cacheReadTokens);
    fields.cache_write_tokens.add(usage.cacheWriteTokens);
    fields.reasoning_tokens.add(usage.reasoningTokens);
  }
}

/** A call or a turn. */
export class WorkFields {
  readonly fields = { span_id: new SpanIds(), agent: new Labels() };
  readonly figures = { after_us: new Wholes64('Int64'), duration_us: new Wholes64(), failed: new Flags() };

  add(step: Step, agent: string | undefined, runStartMs: number): void {
    const { fields, figures } = this;
    fields.span_id.add(step.spanId);
    fields.agent.add(agent);
    figures.after_us.add(microseconds(step.startMs) - microseconds(runStartMs));
    figures.duration_us.add(microseconds(step.durationMs));
    figures.failed.add(step.status === 'error');
  }
}

/** Where and when something that a step reported took place. */
export class PlaceFields {
  readonly fields = { span_id: new Texts(), time: new Wholes64(TIME_TYPE), agent: new Texts() };

  add({ step, timeMs, agent }: { step: Step; timeMs?: number; agent?: string }): void {
    const { fields } = this;
    fields.span_id.add(step.spanId);
    fields.time.add(microseconds(timeMs ?? step.startMs));
    fields.agent.add(agent ?? step.agent);
  }
}
