import type { Incident } from '../../model/facts.js';
import type { FindingType } from '../../model/finding-types.js';
import { groupBy } from '../../model/group-by.js';
import type { Finding, Run } from '../../model/run.js';
import { actorOf, times } from '../../model/step-names.js';

const REPORTED: Partial<Record<Incident['type'], [FindingType, happened: string]>> = {
  drop: ['agent_dropped', 'was dropped by the runtime'],
  nudge: ['agent_nudged', 'was nudged by the runtime'],
  refusal: ['agent_refused', 'was refused by the runtime'],
  recovery_failed: ['recovery_failed', 'could not be recovered'],
};

/** What a runtime did to an agent, and by which rule. */
export function intervention({ incidents }: Run): Finding[] {
  if (incidents.length === 0) return [];
  const groups = groupBy(incidents, ({ type, rule, step }) => `${type}\0${rule}\0${step.agent}`);
  return [...groups.values()].flatMap(([{ type, rule, step }, ...more]) => {
    const reported = REPORTED[type];
    if (!reported) return [];
    const message = `${actorOf(step)} ${reported[1]}${times(more.length + 1)}${rule ? ` (${rule})` : ''}.`;
    return { type: reported[0], step, message };
  });
}
