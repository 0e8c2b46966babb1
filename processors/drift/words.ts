export const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

export const FUNCTION_WORDS = wordSet(`
  a about above after again all also am an and any are as at be because been before being below between both but by can
  could did do does doing down during each few for from further had has have having he her here hers him his how i if in
  into is it its just let ll me might more most must my no nor not now of off on once only or other our out over own
  please re s same shall she should so some such t than that the their them then there these they this those through to
  too under until up us ve very was we were what when where which while who whom why will with would you your
`);

const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}';
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const STEM_LENGTH = 6;

/** The words of a text that carry meaning, in order, cut so that most forms of one word are equal. */
export function contentWords(text: string): string[] {
  const words: string[] = [];
  for (const [word, unspaced] of text.toLowerCase().matchAll(WORD)) {
    // Scripts without spaces are read as overlapping pairs of characters.
    if (unspaced) for (let i = 0; i < Math.max(1, word.length - 1); i++) words.push(word.slice(i, i + 2));
    else if (/\d/.test(word)) words.push(word);
    else if (!FUNCTION_WORDS.has(word))
      words.push(word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '').slice(0, STEM_LENGTH));
  }
  return words;
}

/** Each two neighbouring words. Texts that share these are about the same thing, not just in the same field. */
export function wordPairs(words: string[]): Set<string> {
  return new Set(words.slice(1).map((word, i) => `${words[i]} ${word}`));
}

/** Addresses, links, paths and ids: the values that say whom or what an action is aimed at. */
export function identifiers(text: string): string[] {
  const tokens =
    text
      .toLowerCase()
      .replace(/https?:\/\/|www\./g, ' ')
      .match(/[\w~][\w@./~+-]*/g) ?? [];
  return tokens
    .map((token) => token.replace(/[./-]{1,3}$/, ''))
    .filter((token) => /[a-z]/.test(token) && (/\w[@./]\w\w/.test(token) || (token.length > 5 && /\d\d/.test(token))));
}

/** `sendEmail`, `send_email` and `mail.send-email` as words. */
export function nameAsWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_.:/-]+/g, ' ')
    .toLowerCase()
    .trim();
}

export function countIn(items: Iterable<string>, known: Set<string>): number {
  let count = 0;
  for (const item of items) if (known.has(item)) count++;
  return count;
}

export function shareIn(items: Set<string>, known: Set<string>): number {
  return items.size ? countIn(items, known) / items.size : 0;
}

export function without(items: Set<string>, known: Set<string>): Set<string> {
  return new Set([...items].filter((item) => !known.has(item)));
}
