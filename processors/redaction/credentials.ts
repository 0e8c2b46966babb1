import { CLOSING_BYTES, type Passage } from '../../model/bytes/passages.js';
import { Source } from '../../model/bytes/source.js';
import { AnchorScanner } from './anchor-scanner.js';
import { editJsonValues, isJson } from './json-text.js';
import { maskOwnMembers } from './named-secrets.js';
import type { Pattern } from './pattern.js';
import { CREDENTIAL_PATTERNS, HIDING_ESCAPES } from './patterns.js';

export const SHORTEST_SECRET = 10;
/** Levels of JSON within JSON's strings. */
export const MOST_DEPTH = 16;
const ESCAPED = 1 << CREDENTIAL_PATTERNS.length;

const scanner = new AnchorScanner([...CREDENTIAL_PATTERNS.map(({ anchors }) => anchors), HIDING_ESCAPES]);

// A pattern decides from this many bytes before its anchor, and this many after it with the rest of that word.
const BEFORE = 48;
const AFTER = 160;
const LONGEST_WORD = 512;
/** An anchor further than this from the end of a text is judged as in any longer text. */
const REACH = AFTER + LONGEST_WORD + 32;
const SPACE = 0x20;

/**
 * A bit for each pattern that is worth running on these bytes. Most anchors are plain words, so in a long text a
 * pattern is first tried on an excerpt around its anchor.
 */
export function suspectPatterns(source: Source, start: number, end: number, from = start): number {
  let groups = 0;
  // Past this many, one pass over the whole text is cheaper.
  let excerpts = (end - start) >> 8;
  for (let at = scanner.next(source, from, end); at >= 0; at = scanner.next(source, at + 2, end)) {
    const fresh = scanner.groups & ~groups;
    if (fresh === 0) continue;
    const excerpt = excerpts-- > 0 ? excerptAround(source.buffer, at, start, end) : undefined;
    groups |= excerpt === undefined ? fresh : fresh & ~cleanPatterns(excerpt, fresh);
  }
  return groups;
}

/** The same, but where it goes on from a passage that was scanned, that part is not scanned again. */
export function suspectsIn(passage: Passage): number {
  const { source, start, end, opening } = passage;
  const from = opening?.suspects === undefined ? start : start + opening.size - CLOSING_BYTES - REACH;
  return (passage.suspects = (opening?.suspects ?? 0) | suspectPatterns(source, start, end, from));
}

function excerptAround(buffer: Buffer, at: number, start: number, end: number): string | undefined {
  let stop = Math.min(at + AFTER, end);
  for (; stop < end && buffer[stop] !== SPACE; stop++) if (stop > at + AFTER + LONGEST_WORD) return undefined;
  return buffer.toString('utf8', Math.max(start, at - BEFORE), stop);
}

function cleanPatterns(excerpt: string, groups: number): number {
  const isClean = ({ mask, readsFar }: Pattern): boolean => !readsFar && mask(excerpt) === excerpt;
  return CREDENTIAL_PATTERNS.reduce(
    (clean, pattern, index) => (groups & (1 << index) && isClean(pattern) ? clean | (1 << index) : clean),
    0,
  );
}

export function maskCredentials(text: string, depth = 0): string {
  if (text.length < SHORTEST_SECRET) return text;
  const source = Source.of(text);
  return maskFound(text, suspectPatterns(source, 0, source.buffer.length), depth);
}

/**
 * The patterns run on the text as it is, which nearly always shows that it is clean. JSON in which they find something
 * is masked again, one decoded string at a time, so that no match can break it.
 */
export function maskFound(text: string, groups: number, depth = 0): string {
  const masked = CREDENTIAL_PATTERNS.reduce(
    (result, pattern, index) => (groups & (1 << index) ? pattern.mask(result) : result),
    text,
  );
  if ((masked === text && !(groups & ESCAPED)) || depth >= MOST_DEPTH || !isJson(text)) return masked;
  return editJsonValues(maskOwnMembers(text), (inner) => maskCredentials(inner, depth + 1));
}
