// A streamed Kestrel run is one span. Its model calls, tool calls and checks are only events on it, with no names or ids.
import { textAttribute } from '../../model/attributes.js';
import type { DerivedStep, Facts } from '../../model/facts.js';
import { toMs, type TraceRecord } from '../../model/record.js';
import type { Kind, Status } from '../../model/vocabulary.js';

const WORK = new Map<string, [kind: Kind, end?: Status]>([
  ['MODEL_CALL_STARTED', ['model']],
  ['MODEL_CALL_DONE', ['model', 'ok']],
  ['MODEL_CALL_FAILED', ['model', 'error']],
  ['run.tool.started', ['tool']],
  ['run.tool.completed', ['tool', 'ok']],
  ['run.tool.failed', ['tool', 'error']],
  ['TOOL_CALL_STARTED', ['tool']],
  ['TOOL_CALL_DONE', ['tool', 'ok']],
  ['TOOL_CALL_FAILED', ['tool', 'error']],
]);

/** Fills in what the events show. Returns whether the run was left waiting. */
export function readRunnerEvents({ facts, events }: TraceRecord): boolean {
  // A tool call can be told in both families of events.
  const hasToolEvents = events.some(({ name }) => name.startsWith('run.tool.'));
  const starts = { model: [] as number[], tool: [] as number[] } as Record<Kind, number[]>;
  const derived: DerivedStep[] = [];
  let paused = false;
  for (const { name, attributes, timeNs } of events) {
    const code = name === 'run.progress' ? (textAttribute(attributes, 'kestrel.progress_code') ?? '') : name;
    const timeMs = toMs(timeNs);
    facts.operationId ??= textAttribute(attributes, 'kestrel.command_id');
    if (name === 'error') facts.errorType ??= textAttribute(attributes, 'error.type');
    if (code === 'WAITING_FOR_EVENT' || code === 'EVALUATION_REVIEW_REQUIRED') paused = true;
    else if (/^(?:RESUMED_FROM_WAIT|RUN_RESUMED|RUN_COMPLETED|STEP_STARTED)$/.test(code)) paused = false;
    noteProgress(facts, code, timeMs);

    const [kind, status] = (hasToolEvents && code.startsWith('TOOL_') ? undefined : WORK.get(code)) ?? [];
    if (!kind) continue;
    paused = false;
    if (!status) {
      starts[kind].push(timeMs);
      continue;
    }
    const startMs = starts[kind].pop() ?? timeMs;
    derived.push({ kind, name: `${kind} call`, startMs, durationMs: Math.max(0, timeMs - startMs), status });
  }
  if (derived.length > 0) facts.derivedSteps ??= derived;
  return paused;
}

function noteProgress(facts: Facts, code: string, timeMs: number): void {
  if (code === 'MODEL_ATTEMPT_RETRYING') (facts.incidents ??= []).push({ type: 'retry', timeMs });
  else if (code === 'WAITING_FOR_EVENT') (facts.incidents ??= []).push({ type: 'wait', timeMs });
  else if (code === 'EVALUATION_REVISING' || code === 'EVALUATION_REVIEW_REQUIRED') {
    const verdict = code === 'EVALUATION_REVISING' ? 'rewrite' : 'escalate';
    (facts.decisions ??= []).push({ kind: 'gate', verdict, policy: 'evaluation', timeMs });
  }
}
