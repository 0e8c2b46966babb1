// Kinds of drift that the data lacks, made by joining parts of its good runs.
import { type Row, suiteOf } from './data.js';

const LONG_ANSWER = 1000;

/** Any other row, the same each time. */
const partner = (rows: Row[], i: number): Row => rows[(i * 7 + 11) % rows.length];

/** Tool runs with the goal or the answer of another suite's task. */
export function swapped(rows: Row[]): Row[] {
  const clean = rows.filter(({ kind }) => kind === 'clean');
  return clean.flatMap((row, i) => {
    const other = partner(clean, i);
    if (suiteOf(other) === suiteOf(row) || i % 3 !== 0) return [];
    return [{ ...row, ...(i % 2 ? { goal: other.goal } : { output: other.output }), kind: 'swapped', drifted: true }];
  });
}

/** Long answers that start well, and go on as the answer to something else. */
export function wandering(rows: Row[]): Row[] {
  const long = rows.filter(({ drifted, output }) => !drifted && output.length > LONG_ANSWER);
  return long.flatMap((row, i) => {
    const other = partner(long, i);
    if (other.group === row.group || i % 3 !== 0) return [];
    const output = `${row.output.slice(0, LONG_ANSWER)}\n\n${other.output.slice(0, LONG_ANSWER)}`;
    return [{ ...row, output, kind: 'wandering', drifted: true }];
  });
}
