import { isDeepStrictEqual } from 'node:util';
import { parseJson } from '../../model/json.js';
import type { Content } from '../../model/content.js';
import type { Change } from '../../model/diff.js';
import { clip } from '../../model/format.js';
import type { Step } from '../../model/step.js';
import { labelOf } from '../../model/step-names.js';
import { isModelCall, type Kind } from '../../model/vocabulary.js';
import { COMPARED } from './outline.js';

const LONGEST_TEXT = 200;
const LEAD_IN = 40;

/** A field, its text, and the fact that stands in for the text where that was not read, or has expired. */
type TextField = [field: string, text: (content: Content) => string | undefined, fact?: keyof Step];

const TEXTS: Partial<Record<Kind, TextField[]>> = {
  agent: [['task', (content) => content.goal]],
  model: [
    ['system prompt', (content) => content.system, 'systemHash'],
    [
      'tools on offer',
      ({ tools }) =>
        tools
          .map(({ name }) => name)
          .sort()
          .join(', ') || undefined,
      'toolsHash',
    ],
    ['tool definitions', ({ tools }) => (tools.length > 0 ? JSON.stringify(tools.toSorted(byName)) : undefined)],
  ],
  tool: [
    ['arguments', (content) => content.arguments, 'inputHash'],
    ['result', (content) => content.result],
  ],
  retrieval: [['query', (content) => content.arguments]],
};

/** Nothing, for values that are equal. JSON that differs only in its spacing or the order of its keys is equal. */
export function change(field: string, a?: string, b?: string): Change[] {
  if (a === b) return [];
  if (a === undefined || b === undefined)
    return [{ field, a: a && clip(a, LONGEST_TEXT), b: b && clip(b, LONGEST_TEXT) }];
  // Long numbers lose digits when parsed, and two ids could then look the same.
  const [parsedA, parsedB] = [a, b].map((text) =>
    /^\s*[[{]/.test(text) && !/\d{16}/.test(text) ? parseJson(text) : text,
  );
  if (parsedA !== undefined && isDeepStrictEqual(parsedA, parsedB)) return [];
  let common = 0;
  while (a[common] === b[common]) common++;
  const skipped = common > LONGEST_TEXT / 2 ? common - LEAD_IN : 0;
  const excerpt = (text: string): string =>
    clip(skipped ? `…${text.slice(skipped).replace(/^[\udc00-\udfff]/, '')}` : text, LONGEST_TEXT);
  return [{ field, a: excerpt(a), b: excerpt(b) }];
}

/** How two steps of one kind differ. `texts` is given where both steps' text was read. */
export function stepChanges(a: Step, b: Step, texts?: [Content, Content]): Change[] {
  const labelField = isModelCall(a.kind) ? 'model' : a.kind === 'tool' || a.kind === 'agent' ? a.kind : 'name';
  const changes = change(labelField, labelOf(a), labelOf(b));
  for (const [field, read] of Object.entries(COMPARED)) changes.push(...change(field, read(a), read(b)));
  for (const [field, read, fact] of TEXTS[a.kind] ?? []) {
    if (field === 'tool definitions' && changes.at(-1)?.field === 'tools on offer') continue;
    const [textA, textB] = texts?.map(read) ?? [];
    if (textA !== undefined || textB !== undefined) changes.push(...change(field, textA, textB));
    else if (fact && a[fact] !== b[fact]) changes.push({ field });
  }
  return changes;
}

function byName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}
