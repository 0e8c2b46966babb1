import type { OfferedTool } from '../../model/content.js';
import type { TraceRecord } from '../../model/record.js';
import type { Step } from '../../model/step.js';
import type { Texts } from './rule.js';

/** Each list of tools whose text was read, by its hash, with the step that holds it. */
export function toolLists(steps: Step[], texts: Texts): Map<number, { step: Step; tools: OfferedTool[] }> {
  const lists: ReturnType<typeof toolLists> = new Map();
  for (const step of steps) {
    if (step.toolsHash !== undefined && !lists.has(step.toolsHash))
      lists.set(step.toolsHash, { step, tools: texts.of(step).tools });
  }
  return lists;
}

/** A list that a length limit cut short still parses, but lacks its last tools. */
export function hasCutList({ attributes, facts }: TraceRecord): boolean {
  const isCut = (text: string): boolean => /^[[{]/.test(text) && !/[\]}]$/.test(text.trimEnd());
  return facts.incomplete === true || attributes.some((attribute) => attribute.isText && isCut(attribute.text()));
}
