import type { RunTree, Step } from '../../model/step.js';
import { labelOf } from '../../model/step-names.js';
import { hasFailed } from '../../model/step-tree.js';
import { align, type Traits } from './align.js';

export interface Entry {
  step: Step;
  /** Among the steps that are compared. */
  depth: number;
}

export interface Match {
  a?: Entry;
  b?: Entry;
  /** Whether their facts are equal. Their text may still differ. */
  equal: boolean;
}

/** The steps worth comparing, without a framework's wrappers. */
export function outline({ steps }: RunTree): Entry[] {
  const depthsBelow = new Uint32Array(steps.length);
  return steps.flatMap((step) => {
    const depth = step.parent ? depthsBelow[step.parent.index] : 0;
    const shown = step.kind !== 'other' || step.decisions !== undefined || (hasFailed(step) && !step.children.length);
    depthsBelow[step.index] = depth + Number(shown);
    return shown ? { step, depth } : [];
  });
}

/** The facts that are compared, by the names that a diff gives them. */
export const COMPARED: Record<string, (step: Step) => string | undefined> = {
  status: (step) => (hasFailed(step) ? 'failed' : 'ok'),
  'finish reason': (step) => step.finishReason,
  verdict: (step) => step.decisions?.map(({ verdict }) => verdict).join(', '),
  admitted: (step) => step.retrieval?.admitted?.toString(),
};

export function matchSteps(a: Entry[], b: Entry[]): Match[] {
  const numbers = new Map<string | undefined, number>();
  const numberOf = (text?: string): number => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  const reads = Object.values(COMPARED);
  const traitsOf = ({ step }: Entry): Traits => {
    const { kind, agent, inputHash, systemHash, toolsHash } = step;
    const facts = [kind, agent, labelOf(step), inputHash, systemHash, toolsHash, ...reads.map((read) => read(step))];
    return {
      kind: numberOf(kind),
      agent: numberOf(agent),
      label: numberOf(labelOf(step)),
      whole: numberOf(facts.join('\0')),
    };
  };
  const [traitsA, traitsB] = [a.map(traitsOf), b.map(traitsOf)];
  return align(traitsA, traitsB).map(([i = -1, j = -1]) => ({
    a: a[i],
    b: b[j],
    equal: traitsA[i]?.whole === traitsB[j]?.whole,
  }));
}
