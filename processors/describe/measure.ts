// Sizes and hashes of text, taken at ingest so that a run is analysed without reading it.
import { ValueType, type Attribute } from '../../model/attributes.js';
import type { ContentRole } from '../../model/content.js';
import type { Facts } from '../../model/facts.js';
import { isPlaceholder, LONGEST_PLACEHOLDER } from '../content/values.js';

const EMPTY = /^(?:\{\}|\[\]|""|)$/;

/** Marks a value as text, and notes its size. Returns whether it is input that tells one tool call from another. */
export function measure(attribute: Attribute, role: ContentRole, facts: Facts, stated?: boolean): boolean {
  attribute.isText = true;
  let { size } = attribute;
  if (size <= LONGEST_PLACEHOLDER) {
    const text = attribute.type === ValueType.empty ? '' : attribute.text();
    if (isPlaceholder(text)) return false;
    size = size <= 2 && EMPTY.test(text) ? 0 : size || 1;
  }
  switch (role) {
    case 'goal':
    case 'input':
      facts.inputLength = (facts.inputLength ?? 0) + size;
      if (stated && role === 'goal' && size > 0) facts.statesGoal = true;
      return role === 'input';
    case 'answer':
    case 'output':
    case 'toolCalls':
      facts.outputLength = (facts.outputLength ?? 0) + size;
      if (stated && role === 'answer' && size > 0) facts.statesAnswer = true;
      break;
    case 'system':
      if (size > 0) facts.systemHash = attribute.hash(facts.systemHash);
      break;
    case 'tools':
      if (size > 0) facts.toolsHash = attribute.hash(facts.toolsHash);
  }
  return false;
}

export function hashOf(attributes: Attribute[]): number | undefined {
  let hash: number | undefined;
  for (const attribute of attributes) hash = attribute.hash((hash ?? 0) + Number(attribute.scalar ?? 0));
  return hash;
}
