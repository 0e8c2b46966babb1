// Edits of JSON as text, which keep its layout and every digit of its numbers.
import { parseJson } from '../../model/json.js';

/** An object, an array or a string. */
export function isJson(text: string): boolean {
  return /^\s*[[{"]/.test(text) && parseJson(text) !== undefined;
}

/** Passes each string of valid JSON through `edit`, decoded, and each number too when asked. The result is valid. */
export function editJsonValues(json: string, edit: (text: string) => string, numbers = false): string {
  const next = numbers ? /"|-?\d[\d.eE+-]*/g : /"/g;
  let edited = '';
  let copied = 0;
  for (let match; (match = next.exec(json));) {
    if (match[0] === '"') next.lastIndex = endOfString(json, match.index, '"');
    const value = match[0] === '"' ? (JSON.parse(json.slice(match.index, next.lastIndex)) as string) : match[0];
    const result = edit(value);
    if (result === value) continue;
    edited += json.slice(copied, match.index) + JSON.stringify(result);
    copied = next.lastIndex;
  }
  return edited + json.slice(copied);
}

/**
 * Just past the quote that closes the string at `start`, or the end of text that was cut short.
 * Inside JSON that is itself inside JSON a quote is written \", so `quote` includes its backslashes.
 */
export function endOfString(text: string, start: number, quote: string): number {
  const mark = quote[quote.length - 1];
  for (let at = text.indexOf(mark, start + quote.length); at >= 0; at = text.indexOf(mark, at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    // At this depth a literal backslash is written with twice as many characters as the quote is.
    if (backslashes % (quote.length * 2) === quote.length - 1) return at + 1;
  }
  return text.length;
}

export function endOfStructure(text: string, start: number, quote: string): number {
  const mark = quote[quote.length - 1];
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    if (text[at] === mark) at = endOfString(text, at + 1 - quote.length, quote) - 1;
    else if (text[at] === '{' || text[at] === '[') depth++;
    else if ((text[at] === '}' || text[at] === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}
