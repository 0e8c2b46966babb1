import { OUTCOMES, type Outcome } from '../../model/vocabulary.js';

/** In alphabetical order, so that the column sorts as text would. */
const NUMBERED = OUTCOMES.toSorted();

export function outcomeNumber(outcome: Outcome): number {
  return NUMBERED.indexOf(outcome) + 1;
}

export const OUTCOME_TYPE = `Enum8(${NUMBERED.map((outcome) => `'${outcome}' = ${outcomeNumber(outcome)}`).join(', ')})`;
