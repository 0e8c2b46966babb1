import type { Content } from '../../model/content.js';
import type { Change, DiffRow, DiffStep, RunDiff } from '../../model/diff.js';
import { totalTokens } from '../../model/format.js';
import type { Run } from '../../model/run.js';
import type { Step } from '../../model/step.js';
import { labelOf } from '../../model/step-names.js';
import { usageByStep } from '../runs/usage-shares.js';
import { stepChanges } from './changes.js';
import type { Match } from './outline.js';

export const MOST_ROWS = 300;
/** These stay the same from one of an agent's calls to the next, so their text is given once. */
const STANDING = new Set(['system prompt', 'tools on offer', 'tool definitions']);

/** The text of two matched steps, where it was read. */
export type TextsOf = (a: Step, b: Step) => [Content, Content] | undefined;

export function diffRows(
  runs: [Run, Run],
  matches: Match[],
  textsOf: TextsOf,
): Pick<RunDiff, 'counts' | 'rows' | 'omitted'> {
  const [describeA, describeB] = runs.map(describer);
  const counts = { same: 0, changed: 0, removed: 0, added: 0 };
  const rows: DiffRow[] = [];
  const told = new Set<string>();
  const once = (change: Change): Change =>
    STANDING.has(change.field) && told.size === told.add(JSON.stringify(change)).size
      ? { field: change.field }
      : change;
  let skipped = 0;
  for (const { a, b, equal } of matches) {
    const texts = a && b && textsOf(a.step, b.step);
    const changes = a && b && (texts || !equal) ? stepChanges(a.step, b.step, texts) : [];
    const state = !a ? 'added' : !b ? 'removed' : changes.length > 0 ? 'changed' : 'same';
    counts[state]++;
    if (rows.length === MOST_ROWS || (state === 'same' && matches.length > MOST_ROWS)) {
      skipped++;
      continue;
    }
    const sides = { a: a && describeA(a.step), b: b && describeB(b.step) };
    rows.push({
      state,
      depth: (b ?? a)?.depth ?? 0,
      ...sides,
      changes: changes.map(once),
      skipped: skipped || undefined,
    });
    skipped = 0;
  }
  return { counts, rows, omitted: skipped };
}

function describer(run: Run): (step: Step) => DiffStep {
  const usageOf = usageByStep(run);
  return (step) => {
    const { spanId, traceId, kind, durationMs } = step;
    const usage = usageOf.get(step) ?? {};
    return {
      spanId,
      traceId,
      kind,
      label: labelOf(step),
      durationMs,
      tokens: totalTokens(usage),
      costUsd: usage.costUsd,
    };
  };
}
