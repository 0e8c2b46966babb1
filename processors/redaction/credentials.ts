import { Source } from '../../model/bytes/source.js';
import { AnchorScanner } from './anchor-scanner.js';
import { editJsonValues, isJson } from './json-text.js';
import { maskOwnMembers } from './named-secrets.js';
import { CREDENTIAL_PATTERNS, HIDING_ESCAPES } from './patterns.js';

export const SHORTEST_SECRET = 10;
/** Levels of JSON within JSON's strings. */
export const MOST_DEPTH = 16;
const ESCAPED = 1 << CREDENTIAL_PATTERNS.length;

/** Says which patterns are worth trying on some bytes. */
export const credentialScanner = new AnchorScanner([
  ...CREDENTIAL_PATTERNS.map(({ anchors }) => anchors),
  HIDING_ESCAPES,
]);

export function maskCredentials(text: string, depth = 0): string {
  if (text.length < SHORTEST_SECRET) return text;
  const source = Source.of(text);
  return maskFound(text, credentialScanner.scan(source, 0, source.buffer.length), depth);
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
