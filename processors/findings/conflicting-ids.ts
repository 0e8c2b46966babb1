import type { Finding, Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { nearest } from '../../model/step-tree.js';

/** Each id, and the parts of a run that may have one of their own. */
const IDS: [name: string, read: (step: Step) => string | undefined, startsOwn?: (step: Step) => boolean][] = [
  ['tenant', (step) => step.tenantId],
  ['correlation', (step) => step.correlationId],
  // An agent that is called as a tool often has a conversation of its own.
  ['session', (step) => step.sessionId, ({ kind, parent }) => kind !== 'tool' && parent?.kind === 'tool'],
  // A run is resumed by another request.
  ['request', (step) => step.requestId, ({ parentSpanId, kind }) => !parentSpanId || kind === 'run'],
];

/** Spans of one run that disagree on whose run it is. */
export function conflictingIds({ tree: { steps }, ids, sessionId }: Run): Finding[] {
  if (ids.length === 0 && steps.every((step) => (step.sessionId ?? sessionId) === sessionId)) return [];
  return IDS.flatMap(([name, read, startsOwn]): Finding | [] => {
    const naming = steps.filter((step) => read(step) !== undefined);
    if (naming.every((step) => read(step) === read(naming[0]))) return [];
    const parts = startsOwn ? nearest(steps, startsOwn) : [];
    const expected = new Map<Step | undefined, string | undefined>();
    for (const step of naming) {
      const part = parts[step.index];
      if (!expected.has(part)) expected.set(part, read(step));
      if (expected.get(part) === read(step)) continue;
      const message = `Spans of this run disagree on the ${name} id: ${expected.get(part)}, and then ${read(step)}.`;
      return { type: 'broken_correlation', step, message };
    }
    return [];
  });
}
