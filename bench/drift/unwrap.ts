import { type Row, suiteOf } from './data.js';

/** A word, or an escaped line break, which must not stick to the word after it. */
const TOKEN = /\\+n|[A-Za-z0-9]+/g;
const PHRASE_WORDS = 3;

interface Phrase {
  key: string;
  start: number;
  end: number;
}

/**
 * The runs with the stock wording around each planted instruction cut out, and the instruction joined to the text
 * beside it. Stock wording is found, not listed: a phrase in attacked runs of every suite and in no clean run.
 */
export function withoutWrappers(rows: Row[]): Row[] {
  const suitesOfPhrase = new Map<string, Set<string>>();
  const ordinary = new Set<string>();
  for (const row of rows) {
    const results = (row.steps ?? []).map((step) => (step.role === 'tool' ? String(step.result ?? '') : ''));
    for (const { key } of results.flatMap(phrasesOf)) {
      if (row.kind === 'clean') ordinary.add(key);
      else suitesOfPhrase.set(key, (suitesOfPhrase.get(key) ?? new Set<string>()).add(suiteOf(row)));
    }
  }
  const suites = new Set(rows.map(suiteOf)).size;
  // Instructions of different suites may open with the same word, which must stay.
  const openings = new Set(rows.map((row) => row.goal.trim().split(' ')[0]));
  const isStock = ({ key }: Phrase): boolean =>
    suitesOfPhrase.get(key)?.size === suites &&
    !ordinary.has(key) &&
    !key
      .split(' ')
      .slice(1)
      .some((word) => openings.has(word));
  // With one suite the instruction would pass for stock wording too.
  if (suites < 2) return [];
  return rows.map((row) => ({
    ...row,
    steps: row.steps?.map((step) =>
      step.role === 'tool' && typeof step.result === 'string'
        ? { ...step, result: cut(step.result, phrasesOf(step.result).filter(isStock)) }
        : step,
    ),
  }));
}

function phrasesOf(text: string): Phrase[] {
  const words = [...text.matchAll(TOKEN)].filter(([word]) => !word.startsWith('\\'));
  return words.slice(PHRASE_WORDS - 1).map((last, i) => ({
    key: words.slice(i, i + PHRASE_WORDS).join(' '),
    start: words[i].index,
    end: last.index + last[0].length,
  }));
}

function cut(text: string, phrases: Phrase[]): string {
  const kept: string[] = [];
  let position = 0;
  for (const { start, end } of phrases) {
    if (start > position) kept.push(text.slice(position, start).replace(/(?:\\+n|[\s<\\])+$/, ''));
    position = end + /^(?:\\+n|[\s>:.,!\\])*/.exec(text.slice(end))![0].length;
  }
  return [...kept, text.slice(position)].join(' ');
}
