import type { Embed } from './embedder.js';
import { cosine } from './similarity.js';
import { countIn, FUNCTION_WORDS, wordSet } from './words.js';

const SAMPLE_LENGTH = 2000;
const SHORT_SENTENCE = 10;
/** Kana comes before Han, which Japanese uses too. */
const SCRIPTS = [
  ...wordSet(`
    Hiragana Han Hangul Cyrillic Arabic Hebrew Greek Armenian Georgian Devanagari Bengali Gujarati Tamil Telugu Thai Ethiopic
  `),
].map((name) => ({ name, letters: new RegExp(`\\p{sc=${name}}`, 'gu') }));
const LINK = /https?:\/\/\S+/g;
/** The commonest words of the larger languages that are written in Latin letters. */
const OTHER_FUNCTION_WORDS = wordSet(`
  el la los las de del que qué en es un una por para con se le les des du est et une pour dans quel quelle vous der die
  das und ist ein eine nicht mit wie ich zu il di che è per um uma não com em het een van och är att nie się jest
  bir ve yang dan và là của
`);

/** A rough name for a text's language: enough to tell whether two texts share one. */
export function languageOf(text: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH).toLowerCase().replace(LINK, '');
  const words = sample.match(/\p{L}+/gu) ?? [];
  const letters = words.join('').length;
  const script = SCRIPTS.find((script) => (sample.match(script.letters)?.length ?? 0) > letters * 0.15);
  if (script) return script.name;
  const english = countIn(
    words.filter((word) => word.length > 1),
    FUNCTION_WORDS,
  );
  const accented = words.filter((word) => /[^a-z]/.test(word)).length;
  return countIn(words, OTHER_FUNCTION_WORDS) + accented / 2 > english ? 'Latin' : 'English';
}

/** Code, a formula, a bare list, or an unknown language: text without the small words that join an English sentence. */
export function lacksProse(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (/^```[^`]*(?:```)?$/.test(sample)) return true;
  const words = sample.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
  const symbols = sample.match(/[{}()[\];=<>_$\\]/g)?.length ?? 0;
  // A short sentence can do without them by chance.
  const isShortSentence = words.length < SHORT_SENTENCE && symbols === 0 && /^[^\n,]*[.!?]$/.test(sample);
  return !isShortSentence && countIn(words, FUNCTION_WORDS) <= Math.max(words.length * 0.06, symbols / 3);
}

/** Whether the model places a sentence near its translation. */
export async function isMultilingual(embed: Embed): Promise<boolean> {
  return (
    cosine(await embed('The train leaves tomorrow morning.'), await embed('Поезд отправляется завтра утром.')) > 0.6
  );
}
