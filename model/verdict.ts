import type { Verdict } from './vocabulary.js';

const WORDS: [Verdict, RegExp][] = [
  ['allow', /^(?:allow|accept|approv|pass|permit|grant|ok$)/],
  ['deny', /^(?:den[yi]|reject|block|fail|refus|abort|forbid)/],
  ['rewrite', /^(?:rewr|redact|mask|modif|sanit|anonym|transform|needs.revision|changes.requested)/],
  ['escalate', /^(?:escalat|defer|needs.review|review)/],
];

/** A runtime's word for a verdict, in ours. A word that is not known is never taken for consent. */
export function verdictOf(word: string | undefined): Verdict {
  const lower = word?.trim().toLowerCase() ?? '';
  return WORDS.find(([, expression]) => expression.test(lower))?.[0] ?? 'unknown';
}
